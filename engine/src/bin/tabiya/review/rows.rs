//! A reviewed game as rows of CSV, one for each move of its main line.

use tabiya::rules::pgn::Node;
use tabiya::{Judgement, Mark, Motif, Review};

use crate::batch::csv::{self, cell};

const TAGS: [&str; 6] = ["Event", "Date", "White", "Black", "WhiteElo", "BlackElo"];

pub(super) fn header() -> String {
    let game = [
        "file",
        "game",
        "event",
        "date",
        "white",
        "black",
        "white_elo",
        "black_elo",
        "result",
        "eco",
        "opening",
    ];
    let played = ["ply", "fen", "side", "move", "san", "clock", "score", "mate", "best_move", "best_san"];
    let verdict = ["loss", "mark", "reason", "missed", "motif", "explanation"];
    csv::row([&game[..], &played, &verdict].concat())
}

pub(super) fn rows(file: Option<&str>, number: usize, review: &Review) -> String {
    let record = &review.record;
    let mut game = vec![cell(file), number.to_string()];
    game.extend(TAGS.map(|name| cell(record.tag(name))));
    game.extend([
        record.result.to_owned(),
        cell(review.opening.map(|named| named.eco)),
        cell(review.opening.map(|named| named.name)),
    ]);
    let moves = review.moves.iter().zip(&record.line.nodes).zip(1..);
    moves
        .map(|((judgement, node), ply)| csv::row(game.iter().chain(&cells(ply, judgement, node, review))))
        .collect()
}

fn cells(ply: usize, judgement: &Judgement, node: &Node, review: &Review) -> [String; 16] {
    let Judgement { position, played, score_after, .. } = judgement;
    let variant = review.record.start.variant();
    let best = judgement.best_line.first();
    let reason = judgement.reasons.first();
    [
        ply.to_string(),
        position.to_string(),
        judgement.mover().to_string().to_lowercase(),
        cell(played.map(|mv| mv.to_uci(variant))),
        cell(played.and_then(|mv| position.to_san(mv))),
        cell(node.seconds_left()),
        cell(score_after.centipawns()),
        cell(score_after.moves_to_mate()),
        cell(best.map(|mv| mv.to_uci(variant))),
        cell(best.and_then(|&mv| position.to_san(mv))),
        format!("{:.1}", judgement.loss),
        cell(judgement.mark.map(Mark::symbol)),
        cell(reason.map(|reason| reason.kind().key())),
        cell(reason.map(|reason| reason.missed)),
        cell(reason.and_then(|reason| reason.motif()).map(Motif::key)),
        cell(judgement.explanation()),
    ]
}
