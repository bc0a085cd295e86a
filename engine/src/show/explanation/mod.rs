//! Why a move is bad. Each sentence is worded from one [`Reason`], and states only what its line shows.

mod material;
mod position;

use super::text;
use crate::rules::{Color, Ending, Move, Position, Role, Square};
use crate::{Fact, Judgement, Motif, Reason};

/// How much of a line is quoted where it has no point to come to.
const QUOTED_PLIES: usize = 4;
const LONGEST_QUOTED_MATE: usize = 9;
const ROLES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

/// A reason with its board.
struct Scene<'a> {
    reason: &'a Reason,
    /// Before the move.
    start: &'a Position,
}

impl Scene<'_> {
    /// The side that the fact tells against.
    fn victim(&self) -> Color {
        let mover = self.start.side_to_move();
        if self.reason.missed { !mover } else { mover }
    }

    /// The moves that the reader has not seen, and where they begin.
    fn sequel(&self) -> (Position, &[Move]) {
        match &self.reason.line[..] {
            [played, sequel @ ..] if !self.reason.missed => (self.start.play_unchecked(*played), sequel),
            line => (self.start.clone(), line),
        }
    }

    fn quoted(&self) -> String {
        let (position, moves) = self.sequel();
        text::numbered(&position, moves)
    }

    fn end(&self) -> Position {
        self.reason.line.iter().fold(self.start.clone(), |position, &mv| position.play_unchecked(mv))
    }
}

impl Reason {
    /// The reason as a sentence. `position` is the one before the move.
    pub fn sentence(&self, position: &Position) -> String {
        let scene = Scene { reason: self, start: position };
        match &self.fact {
            &Fact::Mate { moves, pattern, .. } => mate(&scene, moves, pattern),
            &Fact::Material { ref means, anyway, was_threatened, cornered_knight, .. } => {
                material::sentence(&scene, means.as_ref(), anyway, was_threatened, cornered_knight)
            }
            &Fact::Draw { rule, is_perpetual, .. } => draw(&scene, rule, is_perpetual),
            Fact::UnclaimedDraw(claim) => format!("A draw could have been claimed by {claim}."),
            _ => position::sentence(&scene),
        }
    }
}

/// What is said of a faulty move for which no reason holds.
pub(super) fn deeper(judgement: &Judgement) -> Option<String> {
    let Judgement { position, refutation, score_before, score_after, .. } = judgement;
    let after = position.play_unchecked(judgement.played?);
    let when =
        if refutation.is_empty() { "now".to_owned() } else { format!("after {}", quote(&after, refutation)) };
    Some(format!("The reason lies deeper: {when} the score is {score_after} instead of {score_before}."))
}

pub(super) fn quote(position: &Position, line: &[Move]) -> String {
    text::numbered(position, &line[..line.len().min(QUOTED_PLIES)])
}

fn mate(scene: &Scene, moves: i32, pattern: Option<Motif>) -> String {
    let verb = if scene.reason.missed { "Missed" } else { "Allows" };
    let pattern = pattern.map(|motif| format!(" ({})", motif.name())).unwrap_or_default();
    let (position, line) = scene.sequel();
    if line.len() <= LONGEST_QUOTED_MATE {
        format!("{verb} mate in {moves}{pattern}: {}.", scene.quoted())
    } else {
        format!("{verb} mate in {moves}{pattern}, beginning {}.", quote(&position, line))
    }
}

fn draw(scene: &Scene, rule: Ending, is_perpetual: bool) -> String {
    let verb = if scene.reason.missed { "Misses" } else { "Allows" };
    let line = scene.quoted();
    match rule {
        Ending::Claimed(claim) if line.is_empty() => {
            format!("Lets {} claim a draw by {claim}.", !scene.victim())
        }
        _ if line.is_empty() => format!("The game is {rule}."),
        _ if is_perpetual => format!("{verb} a draw by perpetual check: {line}."),
        _ => format!("{verb} a draw: after {line} the game can be {rule}."),
    }
}

fn piece(role: Role, square: Square) -> String {
    format!("the {} on {square}", ROLES[role])
}

fn worth(pawns: i32) -> String {
    if pawns == 1 { "a pawn's worth".to_owned() } else { format!("{pawns} pawns' worth") }
}
