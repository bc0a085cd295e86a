//! The verdict on one move, and its grounds.

use tabiya_rules::{Claim, Color, Ending, Game, Move, Position};

use super::assessment::Assessment;
use super::praise::{self, Praise};
use super::scale::{self, Mark, chances};
use crate::analysis::motifs::Combination;
use crate::analysis::openings::Opening;
use crate::analysis::probe::{Probe, Stopped};
use crate::analysis::reasons::{self, Case, Fact, LINE_PLIES, Reason, ReasonKind};
use crate::score::Score;
use crate::search::Line;

/// What a review says about one move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The position before the move.
    pub position: Position,
    /// `None` for a null move.
    pub played: Option<Move>,
    /// For White.
    pub score_before: Score,
    /// For White.
    pub score_after: Score,
    /// In points of the mover's winning chances, out of 100.
    pub loss: f64,
    /// How bad the move is, if it is.
    pub mark: Option<Mark>,
    /// How good it is, if that is worth saying.
    pub praise: Option<Praise>,
    /// Why a move is bad that has a mark or misses a mate, the weightiest first. There is none if it lies deeper.
    pub reasons: Vec<Reason>,
    /// The best line before the move.
    pub best_line: Vec<Move>,
    /// Whether the best move holds the position, and every other is clearly worse.
    pub has_clear_answer: bool,
    /// The opponent's best line after a move that has a mark.
    pub refutation: Vec<Move>,
    /// The refutation's tactics, where a reason says that it mates or wins material.
    pub allowed: Combination,
    /// The best line's tactics, where a reason says the same of it.
    pub missed: Combination,
    /// The length of a mate that a marked move lets the opponent force.
    pub allowed_mate: Option<i32>,
    /// The draw that a marked move brings about, or lets the opponent reach.
    pub allowed_draw: Option<Ending>,
    /// The length of a mate that the move lets go.
    pub missed_mate: Option<i32>,
    /// The grounds for a draw that the mover should have claimed.
    pub missed_claim: Option<Claim>,
    /// The moves of each of the record's variations here. One that lies past
    /// [`Review::MAX_SIDE_MOVES`](crate::Review) has none.
    pub variations: Vec<Vec<Judgement>>,
    /// Every legal move in place of a faulty one of the main line, if [exercises](crate::Request::exercises) were asked for.
    pub alternatives: Vec<Judgement>,
}

/// A move, with what is known of the positions at both its ends.
pub(super) struct Step<'a> {
    pub game: &'a Game,
    pub before: &'a Assessment,
    pub played: Option<Move>,
    pub after: &'a Assessment,
    /// Whether the game ends here in a draw, or may have.
    pub ends_in_a_draw: bool,
    /// Whether the move is part of an opening that has a name.
    pub is_named: bool,
}

impl Step<'_> {
    /// A named opening that is merely second best is a matter of taste.
    fn mark(&self) -> Option<Mark> {
        let mark = Mark::for_loss(self.before.loss(self.played, self.after))?;
        let is_playable = match mark {
            Mark::Inaccuracy => true,
            Mark::Mistake => chances(-self.after.score()) >= scale::HOLDING,
            Mark::Blunder => false,
        };
        (!(self.is_named && is_playable)).then_some(mark)
    }

    /// A slower mate is not a missed one, unless the quick one was a single move away.
    fn missed_mate(&self) -> Option<i32> {
        let moves = self
            .before
            .score()
            .moves_to_mate()
            .filter(|moves| (1..=scale::LONGEST_MISSED_MATE).contains(moves))?;
        let is_let_go = !self.after.score().is_loss() || (moves == 1 && !self.after.position.is_checkmate());
        (is_let_go && self.played? != self.before.best_move()?).then_some(moves)
    }

    fn missed_claim(&self) -> Option<Claim> {
        self.before.claim.filter(|_| !self.ends_in_a_draw && chances(-self.after.best.score) < scale::HOLDING)
    }

    fn reasons(&self, probe: &mut Probe) -> Result<Vec<Reason>, Stopped> {
        let Some(played) = self.played else { return Ok(Vec::new()) };
        let case = Case {
            game: self.game,
            best: &Line { score: self.before.score(), ..self.before.best.clone() },
            played: &self.after.line_through(played),
            missed_draw: self.before.drawing_rule,
            allowed_draw: self.after.drawing_rule,
            missed_claim: self.missed_claim(),
            misses_mate: self.missed_mate().is_some() || !self.after.score().is_loss(),
        };
        reasons::find(probe, &case)
    }
}

pub(super) fn is_named(assessment: &Assessment) -> bool {
    Opening::among([&assessment.position]).is_some()
}

impl Judgement {
    /// The side that moved.
    pub fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    /// White's winning chances after the move, out of 100.
    pub fn chances_after(&self) -> f64 {
        chances(self.score_after)
    }

    /// Whether the move has a mark or misses a mate, and there is a better one to show.
    pub fn is_faulty(&self) -> bool {
        (self.mark.is_some() || self.missed_mate.is_some()) && !self.best_line.is_empty()
    }

    /// Whether the move is the best one, or too near to it for a search to tell them apart.
    pub fn is_as_good_as_best(&self) -> bool {
        self.loss < scale::NOISE && !self.is_faulty()
    }

    pub(super) fn new(probe: &mut Probe, step: &Step) -> Result<Self, Stopped> {
        let &Step { before, played, after, .. } = step;
        let mark = step.mark();
        let missed_mate = step.missed_mate();
        let reasons = if mark.is_some() || missed_mate.is_some() { step.reasons(probe)? } else { Vec::new() };
        let (best_line, missed) = shown_line(before, &reasons, true);
        let (refutation, allowed) = mark.map(|_| shown_line(after, &reasons, false)).unwrap_or_default();
        Ok(Self {
            position: before.position.clone(),
            played,
            score_before: before.score().for_white(before.position.side_to_move()),
            score_after: after.score().for_white(after.position.side_to_move()),
            loss: before.loss(played, after),
            mark,
            praise: praise::find(before).filter(|_| played == before.best_move() && !step.is_named),
            reasons,
            best_line,
            has_clear_answer: praise::lead_of_best(before).is_some_and(|lead| lead >= scale::CLEAR_LEAD),
            refutation,
            allowed,
            missed,
            allowed_mate: after.score().moves_to_mate().filter(|&moves| moves > 0 && mark.is_some()),
            allowed_draw: after.drawing_rule.filter(|_| mark.is_some()),
            missed_mate,
            missed_claim: step.missed_claim(),
            variations: Vec::new(),
            alternatives: Vec::new(),
        })
    }
}

/// The start of a position's best line, as far as the reasons quote it at least, and its tactics. Where the check of a
/// reason has found a better defence, the line has it.
fn shown_line(assessment: &Assessment, reasons: &[Reason], is_missed: bool) -> (Vec<Move>, Combination) {
    let reasons = reasons.iter().filter(|reason| reason.missed == is_missed);
    let quoted = |reason: &Reason| reason.line.get(usize::from(!is_missed)..).unwrap_or_default().to_vec();
    let found = &assessment.best.moves;
    let mut line = found[..found.len().min(LINE_PLIES)].to_vec();
    let mut combination = Combination::default();
    for reason in reasons.rev() {
        let quoted = quoted(reason);
        if matches!(reason.kind(), ReasonKind::Mate | ReasonKind::Material) {
            combination = Combination::of(
                &assessment.position,
                if found.starts_with(&quoted) { found } else { &quoted },
            );
        }
        if !line.starts_with(&quoted) && !matches!(reason.fact, Fact::UnclaimedDraw(_)) {
            line = quoted;
        }
    }
    (line, combination)
}
