//! A reviewed game as the HTML report and the page replay it. `web/replay/types.d.ts` declares the same fields, which
//! change with those two.

use serde::{Deserialize, Serialize};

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
            fen: review.record.start.to_string(),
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
            score: score_after(judgement),
            chances: judgement.chances_after().round(),
            comment: readable(&node.comments),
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
        let (position, mv) = (&judgement.position, judgement.played?);
        Some(Self(
            mv.to_uci(position.variant()),
            position.to_san(mv),
            judgement.is_as_good_as_best(),
            judgement.answer(),
        ))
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

/// A move of a line, with the position after it.
#[derive(Default, Deserialize, Serialize)]
pub struct Step {
    /// With its number.
    pub name: String,
    /// `None` for a pass.
    pub uci: Option<String>,
    /// After it.
    pub fen: String,
}

impl Step {
    /// For a move or a pass between two positions.
    pub fn new(before: &Position, mv: Option<Move>, after: &Position) -> Self {
        let pass = || format!("{}{} --", before.fullmove_number(), [".", "..."][before.side_to_move()]);
        let name = mv.map_or_else(pass, |mv| text::numbered(before, &[mv]));
        Self { name, uci: mv.map(|mv| mv.to_uci(before.variant())), fen: after.to_string() }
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

/// A checkmate is a result, and no mate in 0.
fn score_after(judgement: &Judgement) -> String {
    match judgement.score_after.moves_to_mate() {
        Some(0) => ["1-0", "0-1"][judgement.mover()].to_owned(),
        _ => judgement.score_after.to_string(),
    }
}

/// Comments as one text for a reader, if they hold any.
pub fn readable(comments: &[String]) -> Option<String> {
    Some(without_commands(&comments.join(" "))).filter(|text| !text.is_empty())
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
