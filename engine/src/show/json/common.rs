//! The pieces that several records share.

use serde::Serialize;

use crate::rules::{Claim, Ending, Variant};
use crate::show::text;
use crate::{Game, Mark, Move, Position, Provenance};

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Score {
    Cp(i32),
    Mate(i32),
}

impl From<crate::Score> for Score {
    fn from(score: crate::Score) -> Self {
        score.moves_to_mate().map_or_else(|| Self::Cp(score.centipawns().unwrap_or(0)), Self::Mate)
    }
}

#[derive(Serialize)]
pub(super) struct Standing {
    fen: String,
    status: &'static str,
    claims: Vec<&'static str>,
    proven: bool,
}

impl Standing {
    pub(super) fn new(game: &Game, proven: bool) -> Self {
        Self {
            fen: game.position().to_string(),
            status: game.ending().map_or("ongoing", ending),
            claims: game.claims().into_iter().map(claim).collect(),
            proven,
        }
    }
}

#[derive(Serialize)]
pub(super) struct Variation {
    pv: Vec<String>,
    san: Vec<String>,
}

impl Variation {
    pub(super) fn new(position: &Position, line: &[Move], variant: Variant) -> Self {
        Self { pv: moves(line, variant), san: text::sans(position, line) }
    }
}

#[derive(Serialize)]
pub(super) struct Marks {
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

impl Marks {
    pub(super) fn new(count: impl Fn(Mark) -> usize) -> Self {
        let [inaccuracies, mistakes, blunders] = Mark::ALL.map(count);
        Self { inaccuracies, mistakes, blunders }
    }
}

pub(super) fn moves(moves: &[Move], variant: Variant) -> Vec<String> {
    moves.iter().map(|mv| mv.to_uci(variant)).collect()
}

pub(super) fn claim(claim: Claim) -> &'static str {
    if claim == Claim::FiftyMoves { "fifty_moves" } else { "threefold_repetition" }
}

pub(super) fn ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Checkmate(_) => "checkmate",
        Ending::Stalemate => "stalemate",
        Ending::DeadPosition => "dead_position",
        Ending::SeventyFiveMoves => "seventy_five_moves",
        Ending::FivefoldRepetition => "fivefold_repetition",
        Ending::Claimed(grounds) => claim(grounds),
        Ending::DrawnOutOfTime(_) | Ending::DrawnResignation(_) => "cannot_mate",
        _ => "declared",
    }
}

/// A Chess960 position writes its castling as king-takes-rook even if that was not asked for.
pub(super) fn variant_for(game: &Game, asked: Variant) -> Variant {
    if game.start().variant() == Variant::Chess960 { Variant::Chess960 } else { asked }
}

#[derive(Serialize)]
pub(super) struct Opening {
    eco: &'static str,
    name: &'static str,
    ply: usize,
}

impl From<crate::Opening> for Opening {
    fn from(crate::Opening { eco, name, ply, .. }: crate::Opening) -> Self {
        Self { eco, name, ply }
    }
}

/// To one decimal.
pub(super) fn rounded(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

#[derive(Serialize)]
pub(super) struct Engine {
    version: &'static str,
    network: String,
    depth: Option<u32>,
    nodes: Option<u64>,
    milliseconds: Option<u64>,
    tables: bool,
}

impl From<&Provenance> for Engine {
    fn from(&Provenance { version, network, limits, has_tables, .. }: &Provenance) -> Self {
        Self {
            version,
            network: format!("{network:08x}"),
            depth: limits.depth,
            nodes: limits.nodes,
            milliseconds: limits.time.map(|time| u64::try_from(time.as_millis()).unwrap_or(u64::MAX)),
            tables: has_tables,
        }
    }
}

/// A record that names the file that it is from, where there are several.
#[derive(Serialize)]
pub struct Filed<R> {
    #[serde(flatten)]
    record: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

impl<R> Filed<R> {
    /// Without a file, it is the record as it was.
    pub fn new(record: R, file: Option<String>) -> Self {
        Self { record, file }
    }
}
