//! A review in brief: as a graph for the terminal, and as a JSON record.

use serde_json::{Map, Value, json};
use tabiya::rules::pgn::Record;
use tabiya::rules::{Color, Variant};

use crate::show::review::{self, JudgementWords, MARKS, MarkWords, player};
use crate::show::{json, motifs, text};
use crate::terminal;
use tabiya::{Judgement, Mark, Praise, Review};

const GRAPH_ROWS: usize = 8;
const GRAPH_COLUMNS: usize = 70;
const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The players, White's winning chances move by move, the remarks, and each side's figures.
pub(super) fn for_terminal(number: usize, record: &Record, review: &Review) -> String {
    let [white, black] = Color::ALL.map(|color| terminal::harmless(&player(record, color)));
    let mut lines = vec![format!("Game {number}: {white} - {black}, {}", record.result)];
    lines.extend(graph(&review.curve()));
    lines.extend(
        review
            .moves
            .iter()
            .filter_map(|judgement| Some(format!("{:<14} {}", judgement.title(), judgement.remark()?))),
    );
    lines.extend(review.ruling.map(|ruling| review::ruling(ruling, record)));
    for color in Color::ALL {
        let marks = MARKS.map(|mark| format!("{} {}", mark.plural(), review.count(color, mark))).join(", ");
        lines.extend(
            review.accuracy(color).map(|accuracy| format!("{color}  accuracy {accuracy:.1}%, {marks}")),
        );
    }
    lines.join("\n") + "\n"
}

fn graph(curve: &[f64]) -> Vec<String> {
    let columns = GRAPH_COLUMNS.min(2 * curve.len());
    let eighths = |column: usize| {
        (curve[column * (curve.len() - 1) / (columns - 1)] / 100.0 * (8 * GRAPH_ROWS) as f64).round() as usize
    };
    let row = |row: usize| {
        let label = match row {
            0 => "Black",
            _ if row == GRAPH_ROWS / 2 - 1 => "level",
            _ if row == GRAPH_ROWS - 1 => "White",
            _ => "",
        };
        let blocks: String =
            (0..columns).map(|column| BLOCKS[eighths(column).saturating_sub(8 * row).min(8)]).collect();
        format!("{label:>5} │{blocks}│")
    };
    (0..GRAPH_ROWS).rev().filter(|_| columns > 0).map(row).collect()
}

pub(super) fn to_json(number: usize, record: &Record, review: &Review) -> Value {
    let tags: Map<_, _> = record.tags.iter().map(|tag| (tag.name().to_owned(), tag.value().into())).collect();
    let side = |color| {
        let mut figures = json!({ "accuracy": review.accuracy(color) });
        MARKS.into_iter().for_each(|mark| figures[mark.plural()] = review.count(color, mark).into());
        figures
    };
    let warnings: Vec<_> = record
        .warnings
        .iter()
        .map(|warning| json!({ "line": warning.line, "warning": warning.fault.to_string() }))
        .collect();
    let moves: Vec<_> =
        review.moves.iter().map(|judgement| move_to_json(judgement, record.start.variant())).collect();
    let ruling = review.ruling.map(|ruling| {
        json!({ "result": ruling.ending.result(), "reason": json::status(Some(ruling.ending)), "ply": ruling.ply })
    });
    json!({
        "game": number,
        "tags": tags,
        "fen": record.start.to_string(),
        "result": record.result,
        "white": side(Color::White),
        "black": side(Color::Black),
        "moves": moves,
        "warnings": warnings,
        "ruling": ruling,
    })
}

fn move_to_json(judgement: &Judgement, variant: Variant) -> Value {
    let position = &judgement.position;
    let refutation =
        judgement.played.map(|mv| text::sans(&position.play_unchecked(mv), &judgement.refutation));
    let praise = |praise| if praise == Praise::Sacrifice { "sacrifice" } else { "only_move" };
    json!({
        "uci": judgement.played.map_or("0000".to_owned(), |mv| mv.to_uci(variant)),
        "san": judgement.played.and_then(|mv| position.to_san(mv)).unwrap_or("--".to_owned()),
        "score": json::score(judgement.score_after),
        "loss": (judgement.loss * 10.0).round() / 10.0,
        "mark": judgement.mark.map(Mark::symbol),
        "best": json::variation(position, &judgement.best_line, variant),
        "missed_mate": judgement.missed_mate,
        "missed_claim": judgement.missed_claim.map(json::claim),
        "explanation": judgement.explanation(),
        "refutation": refutation.unwrap_or_default(),
        "allowed_mate": judgement.allowed_mate,
        "motifs": motifs::keys(&judgement.allowed),
        "missed_motifs": motifs::keys(&judgement.missed),
        "praise": judgement.praise.map(praise),
    })
}
