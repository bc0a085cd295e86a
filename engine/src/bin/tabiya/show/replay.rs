//! A reviewed game as `web/replay/replay.js` takes it. `types.d.ts` beside that declares the fields.

use serde_json::{Value, json};
use tabiya::rules::pgn::Record;
use tabiya::{Color, Judgement, Move, Position, Review};

use super::review::{self, JudgementWords, MARKS, MarkWords};
use super::{json, text};

pub(crate) fn game(record: &Record, review: &Review) -> Value {
    let curve = review.curve();
    let step = |((judgement, node), chances): ((&Judgement, &tabiya::rules::pgn::Node), &f64)| {
        let position = &judgement.position;
        let mut step = step(position, judgement.played, &node.play(position).unwrap_or(position.clone()));
        (step["score"], step["chances"]) = (json!(judgement.score_after.to_string()), json!(chances.round()));
        if !node.comments.is_empty() {
            step["comment"] = json!(without_commands(&node.comments.join(" ")));
        }
        if let Some(remark) = judgement.remark() {
            step["note"] = note(judgement, &remark);
        }
        step
    };
    let side = |color| {
        let marks = MARKS.map(|mark| json!({ "name": mark.plural(), "symbol": mark.symbol(), "count": review.count(color, mark) }));
        json!({ "name": review::player(record, color), "accuracy": review.accuracy(color), "marks": marks })
    };
    json!({
        "players": Color::ALL.map(side),
        "ruling": review.ruling.map(|ruling| review::ruling(ruling, record)),
        "start": {
            "fen": board(&record.start),
            "score": review.moves.first().map(|first| first.score_before.to_string()),
            "chances": curve.first().map_or(50.0, |chances| chances.round()),
        },
        "moves": review.moves.iter().zip(&record.line.nodes).zip(curve.iter().skip(1)).map(step).collect::<Value>(),
    })
}

/// Each legal move, in coordinates and in SAN.
pub(crate) fn legal_moves(position: &Position) -> Value {
    let pair = |mv: Move| json!([mv.to_uci(position.variant()), position.to_san(mv)]);
    position.legal_moves().into_iter().map(pair).collect()
}

/// The pieces and the side to move.
fn board(position: &Position) -> String {
    position.to_string().split(' ').take(2).collect::<Vec<_>>().join(" ")
}

fn step(before: &Position, mv: Option<Move>, after: &Position) -> Value {
    let name = mv.map_or("--".to_owned(), |mv| text::numbered(before, &[mv]));
    json!({ "name": name, "uci": mv.map(|mv| mv.to_uci(before.variant())), "fen": board(after) })
}

pub(crate) fn line(start: &Position, moves: &[Move]) -> Value {
    let play = |position: &mut Position, &mv: &Move| {
        let before = std::mem::replace(position, position.play_unchecked(mv));
        Some(step(&before, Some(mv), position))
    };
    moves.iter().scan(start.clone(), play).collect()
}

fn note(judgement: &Judgement, remark: &str) -> Value {
    let position = &judgement.position;
    let kind = judgement.mark.map(MarkWords::name).or(judgement.praise.map(|_| "Good")).unwrap_or("Missed");
    let mut note = json!({ "kind": kind, "symbol": judgement.symbol(), "remark": remark });
    if let Some(played) = judgement.played.filter(|_| judgement.has_better_line()) {
        note["lesson"] = json!({
            "best": line(position, &judgement.best_line),
            "refutation": line(&position.play_unchecked(played), &judgement.refutation),
            "good": json::moves(&judgement.good_moves, position.variant()),
            "legal": legal_moves(position),
        });
    }
    note
}

/// A comment without what is meant for programs, such as `[%clk 0:05:00]`.
fn without_commands(comment: &str) -> String {
    let mut parts = comment.split("[%");
    let first = parts.next().into_iter();
    first
        .chain(parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)))
        .collect::<String>()
        .trim()
        .to_owned()
}
