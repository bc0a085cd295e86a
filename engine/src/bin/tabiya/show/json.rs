//! The pieces of JSON that several commands share. `docs/commands.md` lists the fields.

use serde_json::{Value, json};
use tabiya::rules::{Claim, Color, Ending, Game, Move, Position, Variant};

use tabiya::{Line, Score};

use super::text;

pub(crate) fn score(score: Score) -> Value {
    score
        .centipawns()
        .map_or_else(|| json!({ "mate": score.moves_to_mate() }), |centipawns| json!({ "cp": centipawns }))
}

pub(crate) fn moves(moves: &[Move], variant: Variant) -> Value {
    moves.iter().map(|mv| mv.to_uci(variant)).collect()
}

pub(crate) fn claim(claim: Claim) -> &'static str {
    if claim == Claim::FiftyMoves { "fifty_moves" } else { "threefold_repetition" }
}

pub(crate) fn status(ending: Option<Ending>) -> &'static str {
    match ending {
        None => "ongoing",
        Some(Ending::Checkmate(_)) => "checkmate",
        Some(Ending::Stalemate) => "stalemate",
        Some(Ending::DeadPosition) => "dead_position",
        Some(Ending::SeventyFiveMoves) => "seventy_five_moves",
        Some(Ending::FivefoldRepetition) => "fivefold_repetition",
        Some(Ending::Claimed(grounds)) => claim(grounds),
        Some(Ending::DrawnOutOfTime(_) | Ending::DrawnResignation(_)) => "cannot_mate",
        Some(_) => "declared",
    }
}

/// `fen`, `status` and `claims`.
pub(crate) fn standing(game: &Game) -> Value {
    let claims: Vec<_> = game.claims().into_iter().map(claim).collect();
    json!({ "fen": game.position().to_string(), "status": status(game.ending()), "claims": claims })
}

/// The same with `cannot_mate`, which may take some tenths of a second.
pub(crate) fn status_in_full(game: &Game) -> Value {
    let mut object = standing(game);
    object["cannot_mate"] =
        Color::ALL.into_iter().filter(|&color| game.cannot_mate(color)).map(side).collect();
    object
}

pub(crate) fn side(color: Color) -> &'static str {
    ["white", "black"][color]
}

/// `pv` and `san`.
pub(crate) fn variation(position: &Position, line: &[Move], variant: Variant) -> Value {
    json!({ "pv": moves(line, variant), "san": text::sans(position, line) })
}

pub(crate) fn tablebase(line: &Line) -> Value {
    let outcome = |outcome| ["loss", "draw", "win"][outcome as usize];
    json!(
        line.tablebase
            .map(|verdict| json!({ "result": outcome(verdict.outcome), "dtz": verdict.plies_to_zeroing }))
    )
}

pub(crate) fn line(game: &Game, line: &Line, variant: Variant) -> Value {
    json!({
        "score": score(line.score),
        "wdl": [line.chances.wins, line.chances.draws, line.chances.losses],
        "pv": moves(&line.moves, variant),
        "san": text::sans(game.position(), &line.moves),
        "draw": line.drawing_rule(game).map(|rule| status(Some(rule))),
        "tablebase": tablebase(line),
    })
}

/// A Chess960 position writes its castling as king-takes-rook even without the flag.
pub(crate) fn variant_for(game: &Game, asked: Variant) -> Variant {
    if game.start().variant() == Variant::Chess960 { Variant::Chess960 } else { asked }
}
