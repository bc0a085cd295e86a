//! A reviewed game as the HTML report and the page replay it. `web/replay/types.d.ts` declares the same fields, which
//! change with those two.

use serde::Serialize;

use super::common;
use crate::rules::pgn::Node;
use crate::show::text;
use crate::{Color, Judgement, Mark, Move, Position, Review};

/// A game with its review.
#[derive(Serialize)]
pub struct ReviewedGame {
    players: [Player; 2],
    ruling: Option<String>,
    start: Start,
    moves: Vec<Played>,
}

impl ReviewedGame {
    /// Leaves out the notes of an earlier review.
    pub fn new(review: &Review) -> Self {
        let record = review.without_our_notes();
        let curve = review.curve();
        let start = Start {
            fen: board(&record.start),
            score: review.moves.first().map(|first| first.score_before.to_string()),
            chances: curve.first().map_or(50.0, |chances| chances.round()),
        };
        let moves = review.moves.iter().zip(&record.line.nodes).zip(curve.iter().skip(1));
        Self {
            players: Color::ALL.map(|color| Player::new(review, color)),
            ruling: review.ruling_in_words(),
            start,
            moves: moves.map(|((judgement, node), &chances)| Played::new(judgement, node, chances)).collect(),
        }
    }
}

#[derive(Serialize)]
struct Player {
    name: String,
    accuracy: Option<f64>,
    marks: [MarkCount; 3],
}

#[derive(Serialize)]
struct MarkCount {
    name: &'static str,
    symbol: &'static str,
    count: usize,
}

impl Player {
    fn new(review: &Review, color: Color) -> Self {
        let count = |mark: Mark| MarkCount {
            name: mark.plural(),
            symbol: mark.symbol(),
            count: review.count(color, mark),
        };
        Self { name: review.player(color), accuracy: review.accuracy(color), marks: Mark::ALL.map(count) }
    }
}

#[derive(Serialize)]
struct Start {
    fen: String,
    score: Option<String>,
    chances: f64,
}

#[derive(Serialize)]
struct Played {
    #[serde(flatten)]
    step: Step,
    score: String,
    chances: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Note>,
}

impl Played {
    fn new(judgement: &Judgement, node: &Node, chances: f64) -> Self {
        let position = &judgement.position;
        Self {
            step: Step::new(position, judgement.played, &node.play(position).unwrap_or(position.clone())),
            score: judgement.score_after.to_string(),
            chances: chances.round(),
            comment: (!node.comments.is_empty()).then(|| without_commands(&node.comments.join(" "))),
            note: Note::new(judgement),
        }
    }
}

#[derive(Serialize)]
struct Note {
    kind: &'static str,
    symbol: &'static str,
    remark: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<Lesson>,
}

#[derive(Serialize)]
struct Lesson {
    best: Vec<Step>,
    refutation: Vec<Step>,
    good: Vec<String>,
    legal: Vec<LegalMove>,
}

impl Note {
    fn new(judgement: &Judgement) -> Option<Self> {
        let position = &judgement.position;
        let lesson = |played| Lesson {
            best: steps(position, &judgement.best_line),
            refutation: steps(&position.play_unchecked(played), &judgement.refutation),
            good: common::moves(&judgement.good_moves, position.variant()),
            legal: legal_moves(position),
        };
        Some(Self {
            remark: judgement.remark()?,
            kind: judgement.mark.map(Mark::name).or(judgement.praise.map(|_| "Good")).unwrap_or("Missed"),
            symbol: judgement.symbol(),
            lesson: judgement.played.filter(|_| judgement.has_better_line()).map(lesson),
        })
    }
}

/// A move of a line, with the board after it.
#[derive(Serialize)]
pub struct Step {
    name: String,
    uci: Option<String>,
    fen: String,
}

impl Step {
    fn new(before: &Position, mv: Option<Move>, after: &Position) -> Self {
        let name = mv.map_or("--".to_owned(), |mv| text::numbered(before, &[mv]));
        Self { name, uci: mv.map(|mv| mv.to_uci(before.variant())), fen: board(after) }
    }
}

/// The steps of a line, as far as it is legal.
pub fn steps(start: &Position, moves: &[Move]) -> Vec<Step> {
    let play = |position: &mut Position, &mv: &Move| {
        let after = position.play(mv).ok()?;
        let before = std::mem::replace(position, after);
        Some(Step::new(&before, Some(mv), position))
    };
    moves.iter().scan(start.clone(), play).collect()
}

/// A move in coordinates, and in SAN.
#[derive(Serialize)]
pub struct LegalMove(String, Option<String>);

/// Each legal move of a position.
pub fn legal_moves(position: &Position) -> Vec<LegalMove> {
    let named = |mv: Move| LegalMove(mv.to_uci(position.variant()), position.to_san(mv));
    position.legal_moves().into_iter().map(named).collect()
}

/// The pieces and the side to move.
fn board(position: &Position) -> String {
    position.to_string().split(' ').take(2).collect::<Vec<_>>().join(" ")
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
