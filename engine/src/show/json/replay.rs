//! A reviewed game as the HTML report and the page replay it. `web/replay/types.d.ts` declares the same fields, which
//! change with those two.

use serde::Serialize;

use crate::rules::pgn::Node;
use crate::show::{names, text};
use crate::{Color, Judgement, Mark, Move, Position, Review};

/// A game with its review.
#[derive(Serialize)]
pub struct ReviewedGame {
    players: [Player; 2],
    viewer: Option<&'static str>,
    opening: Option<String>,
    ruling: Option<String>,
    omission: Option<String>,
    start: Start,
    moves: Vec<Played>,
}

impl ReviewedGame {
    /// `viewer` is the side whose errors are studied, if it is only one.
    pub fn new(review: &Review, viewer: Option<Color>) -> Self {
        let start = Start {
            fen: board(&review.record.start),
            score: review.moves.first().map(|first| first.score_before.to_string()),
            chances: review.curve().first().map_or(50.0, |chances| chances.round()),
        };
        Self {
            players: Color::ALL.map(|color| Player::new(review, color)),
            viewer: viewer.map(names::side),
            opening: review.opening.map(|opening| opening.to_string()),
            ruling: review.ruling_in_words(),
            omission: review.omission_in_words(),
            start,
            moves: Played::line(&review.moves, &review.record.line.nodes),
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Vec<Played>>,
}

impl Played {
    fn line(moves: &[Judgement], nodes: &[Node]) -> Vec<Self> {
        moves.iter().zip(nodes).map(|(judgement, node)| Self::new(judgement, node)).collect()
    }

    fn new(judgement: &Judgement, node: &Node) -> Self {
        let position = &judgement.position;
        let variations =
            judgement.variations.iter().zip(&node.variations).filter(|(moves, _)| !moves.is_empty());
        Self {
            step: Step::new(position, judgement.played, &node.play(position).unwrap_or(position.clone())),
            score: judgement.score_after.to_string(),
            chances: judgement.chances_after().round(),
            comment: (!node.comments.is_empty()).then(|| without_commands(&node.comments.join(" "))),
            note: Note::new(judgement),
            variations: variations.map(|(moves, variation)| Self::line(moves, &variation.nodes)).collect(),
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
    #[serde(rename = "bestScore")]
    best_score: String,
    refutation: Vec<Step>,
    tries: Vec<Try>,
}

/// A move in coordinates and in SAN, whether it solves the exercise, and what is said of it.
#[derive(Serialize)]
struct Try(String, Option<String>, bool, String);

impl Try {
    fn new(judgement: &Judgement) -> Option<Self> {
        let LegalMove(uci, san) = LegalMove::new(&judgement.position, judgement.played?);
        Some(Self(uci, san, judgement.is_as_good_as_best(), judgement.answer()))
    }
}

impl Note {
    fn new(judgement: &Judgement) -> Option<Self> {
        let position = &judgement.position;
        let lesson = |played| Lesson {
            best: steps(position, &judgement.best_line),
            refutation: steps(&position.play_unchecked(played), &judgement.refutation),
            best_score: judgement.score_before.to_string(),
            tries: judgement.alternatives.iter().filter_map(Try::new).collect(),
        };
        Some(Self {
            remark: judgement.remark()?,
            kind: judgement.mark.map(Mark::name).or(judgement.praise.map(|_| "Good")).unwrap_or("Missed"),
            symbol: judgement.symbol(),
            lesson: judgement.played.filter(|_| judgement.is_faulty()).map(lesson),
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

impl LegalMove {
    fn new(position: &Position, mv: Move) -> Self {
        Self(mv.to_uci(position.variant()), position.to_san(mv))
    }
}

/// Each legal move of a position.
pub fn legal_moves(position: &Position) -> Vec<LegalMove> {
    position.legal_moves().into_iter().map(|mv| LegalMove::new(position, mv)).collect()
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
