//! The records of `review`.

use indexmap::IndexMap;
use serde::Serialize;

use super::common::{self, Marks, Opening, Score, Variation};
use super::player::Share;
use crate::rules::{Variant, pgn};
use crate::show::text;
use crate::{Color, Judgement, Mark, Motif, Position, Praise};

/// A reviewed game.
#[derive(Serialize)]
pub struct Review {
    game: usize,
    tags: IndexMap<String, String>,
    fen: String,
    result: &'static str,
    white: Side,
    black: Side,
    moves: Vec<JudgedMove>,
    warnings: Vec<Warning>,
    ruling: Option<Ruling>,
    opening: Option<Opening>,
    moves_left_out: usize,
    engine: common::Engine,
    #[serde(skip_serializing_if = "Option::is_none")]
    share: Option<Share>,
}

impl Review {
    /// `number` is the game's place in its file, from 1.
    pub fn new(number: usize, review: &crate::Review) -> Self {
        let record = &review.record;
        let side = |color| Side {
            accuracy: review.accuracy(color),
            centipawn_loss: review.tally(color).centipawn_loss(),
            marks: Marks::new(|mark| review.count(color, mark)),
        };
        let warning =
            |warning: &pgn::Warning| Warning { line: warning.line, warning: warning.fault.to_string() };
        Self {
            game: number,
            tags: record.tags.iter().map(|tag| (tag.name().to_owned(), tag.value())).collect(),
            fen: record.start.to_string(),
            result: record.result,
            white: side(Color::White),
            black: side(Color::Black),
            moves: JudgedMove::line(&review.moves, record.start.variant()),
            warnings: record.warnings.iter().map(warning).collect(),
            ruling: review.ruling.map(|ruling| Ruling {
                result: ruling.ending.result(),
                reason: common::ending(ruling.ending),
                ply: ruling.ply,
            }),
            opening: review.opening.map(Opening::from),
            moves_left_out: review.moves_left_out,
            engine: (&review.provenance).into(),
            share: None,
        }
    }

    /// With the game's share in a player's summary.
    pub fn with_share(self, share: Option<Share>) -> Self {
        Self { share, ..self }
    }
}

/// A game that could not be read.
#[derive(Serialize)]
pub struct BadGame {
    game: usize,
    line: usize,
    error: String,
}

impl BadGame {
    /// `number` is the game's place in its file, from 1.
    pub fn new(number: usize, game: &pgn::FaultyGame) -> Self {
        Self { game: number, line: game.line, error: game.fault.to_string() }
    }
}

#[derive(Serialize)]
struct Side {
    accuracy: Option<f64>,
    centipawn_loss: Option<u32>,
    #[serde(flatten)]
    marks: Marks,
}

#[derive(Serialize)]
struct Warning {
    line: usize,
    warning: String,
}

#[derive(Serialize)]
struct Ruling {
    result: &'static str,
    reason: &'static str,
    ply: usize,
}

#[derive(Serialize)]
pub(super) struct JudgedMove {
    uci: String,
    san: String,
    score: Score,
    loss: f64,
    mark: Option<&'static str>,
    best: Variation,
    missed_mate: Option<i32>,
    missed_claim: Option<&'static str>,
    explanation: Option<String>,
    refutation: Vec<String>,
    allowed_mate: Option<i32>,
    motifs: Vec<&'static str>,
    missed_motifs: Vec<&'static str>,
    praise: Option<&'static str>,
    reasons: Vec<Reason>,
    variations: Vec<Vec<JudgedMove>>,
}

impl JudgedMove {
    fn line(moves: &[Judgement], variant: Variant) -> Vec<Self> {
        moves.iter().map(|judgement| Self::new(judgement, variant)).collect()
    }

    pub(super) fn new(judgement: &Judgement, variant: Variant) -> Self {
        let position = &judgement.position;
        let refutation =
            judgement.played.map(|mv| text::sans(&position.play_unchecked(mv), &judgement.refutation));
        Self {
            uci: judgement.played.map_or("0000".to_owned(), |mv| mv.to_uci(variant)),
            san: judgement.played.and_then(|mv| position.to_san(mv)).unwrap_or("--".to_owned()),
            score: judgement.score_after.into(),
            loss: common::rounded(judgement.loss),
            mark: judgement.mark.map(Mark::symbol),
            best: Variation::new(position, &judgement.best_line, variant),
            missed_mate: judgement.missed_mate,
            missed_claim: judgement.missed_claim.map(common::claim),
            explanation: judgement.explanation(),
            refutation: refutation.unwrap_or_default(),
            allowed_mate: judgement.allowed_mate,
            motifs: judgement.allowed.keys(),
            missed_motifs: judgement.missed.keys(),
            praise: judgement.praise.map(|praise| match praise {
                Praise::Sacrifice => "sacrifice",
                Praise::OnlyMove => "only_move",
            }),
            reasons: judgement.reasons.iter().map(|reason| Reason::new(reason, position)).collect(),
            variations: judgement.variations.iter().map(|line| Self::line(line, variant)).collect(),
        }
    }
}

#[derive(Serialize)]
struct Reason {
    kind: &'static str,
    missed: bool,
    squares: Vec<String>,
    line: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<i32>,
    motif: Option<&'static str>,
    sentence: String,
}

impl Reason {
    fn new(reason: &crate::Reason, position: &Position) -> Self {
        Self {
            kind: reason.kind().key(),
            missed: reason.missed,
            squares: reason.squares.iter().map(ToString::to_string).collect(),
            line: text::sans(position, &reason.line),
            gain: reason.gain(),
            motif: reason.motif().map(Motif::key),
            sentence: reason.sentence(position),
        }
    }
}
