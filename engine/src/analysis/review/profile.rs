//! One player over many games.

use std::collections::BTreeMap;

use tabiya_rules::pgn::{Node, Record};
use tabiya_rules::{Color, Position, Role};

use super::scale::{ACCURACY_SCALE, Mark};
use super::{Judgement, Review};
use crate::analysis::motifs::Motif;

/// The ending has begun once so few knights, bishops, rooks and queens are left.
const ENDGAME_PIECES: u32 = 6;
const OPENING_MOVES: u32 = 12;
/// No single move may drag the harmonic mean to nothing.
const LEAST_ACCURACY: f64 = 10.0;

/// A part of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// The first twelve moves.
    Opening,
    /// All between.
    Middlegame,
    /// Six pieces or fewer, besides kings and pawns.
    Endgame,
}

impl Phase {
    fn of(position: &Position) -> Self {
        if (position.occupied() & !position.by_role(Role::Pawn)).count() <= ENDGAME_PIECES + 2 {
            Self::Endgame
        } else if position.fullmove_number() <= OPENING_MOVES {
            Self::Opening
        } else {
            Self::Middlegame
        }
    }
}

/// A player's clock after a move, against the most that it showed in that game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TimeLeft {
    /// Over half.
    Plenty,
    /// A tenth to a half.
    Some,
    /// Under a tenth.
    Little,
}

impl TimeLeft {
    fn for_share(share: f64) -> Self {
        if share > 0.5 {
            Self::Plenty
        } else if share >= 0.1 {
            Self::Some
        } else {
            Self::Little
        }
    }
}

/// The figures of some moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    moves: usize,
    marks: [usize; 3],
    accuracies: f64,
    reciprocals: f64,
}

impl Tally {
    pub(super) fn add(&mut self, judgement: &Judgement) {
        if judgement.played.is_some() {
            let accuracy = (100.0 * (-judgement.loss / ACCURACY_SCALE).exp()).max(LEAST_ACCURACY);
            self.moves += 1;
            self.accuracies += accuracy;
            self.reciprocals += accuracy.recip();
            judgement.mark.into_iter().for_each(|mark| self.marks[mark as usize] += 1);
        }
    }

    /// How many moves there are.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// How many of them have this mark.
    pub fn count(&self, mark: Mark) -> usize {
        self.marks[mark as usize]
    }

    /// In percent: the mean of the arithmetic and harmonic means of the moves' accuracies, so that one
    /// blunder is not lost among many easy moves.
    pub fn accuracy(&self) -> Option<f64> {
        let moves = self.moves as f64;
        (self.moves > 0).then(|| ((self.accuracies / moves + moves / self.reciprocals) * 5.0).round() / 10.0)
    }
}

/// How well a player plays, and where it goes wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// The games that were added.
    pub games: usize,
    /// All the player's moves.
    pub overall: Tally,
    /// By the part of the game.
    pub by_phase: BTreeMap<Phase, Tally>,
    /// As White and as Black.
    pub by_color: [Tally; 2],
    /// By the family in the `Opening` tag, else by the `ECO` tag, else by the first two moves.
    pub by_opening: BTreeMap<String, Tally>,
    /// The moves that have a `[%clk]` comment.
    pub by_time_left: BTreeMap<TimeLeft, Tally>,
    /// How often each tactic was there for the player, who played something worse.
    pub missed: BTreeMap<Motif, usize>,
    /// How often a mistake gave the opponent each tactic.
    pub allowed: BTreeMap<Motif, usize>,
}

impl Profile {
    /// The side whose name has all the words of `name`, in any order and case. Of two, the one with fewer other words.
    pub fn side_of(record: &Record, name: &str) -> Option<Color> {
        let words = |name: &str| -> Vec<String> {
            name.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
        };
        let wanted = words(name);
        let length = |color: Color| {
            let found = words(&record.tag(&color.to_string())?);
            (!wanted.is_empty() && wanted.iter().all(|word| found.contains(word)))
                .then_some((found.len(), color))
        };
        Color::ALL.into_iter().filter_map(length).min_by_key(|&(words, _)| words).map(|(_, color)| color)
    }

    /// Adds a game in which the player had `color`.
    pub fn add(&mut self, review: &Review, color: Color) {
        let record = &review.record;
        self.games += 1;
        let moves =
            review.moves.iter().zip(&record.line.nodes).filter(|(judgement, _)| judgement.mover() == color);
        let most_seconds = moves.clone().filter_map(|(_, node)| seconds_left(node)).fold(0.0, f64::max);
        let opening = opening(record, review);
        for (judgement, node) in moves {
            self.overall.add(judgement);
            self.by_color[color].add(judgement);
            self.by_phase.entry(Phase::of(&judgement.position)).or_default().add(judgement);
            if let Some(opening) = &opening {
                self.by_opening.entry(opening.clone()).or_default().add(judgement);
            }
            if let Some(seconds) = seconds_left(node).filter(|_| most_seconds > 0.0) {
                self.by_time_left
                    .entry(TimeLeft::for_share(seconds / most_seconds))
                    .or_default()
                    .add(judgement);
            }
            for (counts, combination) in
                [(&mut self.missed, &judgement.missed), (&mut self.allowed, &judgement.allowed)]
            {
                combination.motifs().into_iter().for_each(|motif| *counts.entry(motif).or_default() += 1);
            }
        }
    }
}

fn seconds_left(node: &Node) -> Option<f64> {
    let (clock, _) =
        node.comments.iter().find_map(|comment| comment.split_once("[%clk")?.1.split_once(']'))?;
    clock.trim().split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))
}

fn opening(record: &Record, review: &Review) -> Option<String> {
    let family = |name: String| Some(name.split([':', ',']).next()?.trim().to_owned());
    let tag = |name| record.tag(name).and_then(family).filter(|value| value.contains(char::is_alphanumeric));
    let san =
        |ply: usize| review.moves.get(ply).and_then(|judgement| judgement.position.to_san(judgement.played?));
    let first_moves =
        || Some(format!("1. {} {}", san(0)?, san(1)?)).filter(|_| record.start == Position::start());
    tag("Opening").or_else(|| tag("ECO")).or_else(first_moves)
}
