//! The verdict on one move, and its grounds.

use tabiya_rules::{Claim, Color, Ending, Move, Position, Role};

use super::scale::{self, Mark, chances, lead};
use super::survey::Assessment;
use crate::analysis::motifs::{Combination, worth};
use crate::score::Score;
use crate::search::{Line, exchange};

/// A longer mate is no reproach to miss.
const LONGEST_MISSED_MATE: i32 = 7;
/// How much of a line is kept, unless it takes longer to come to its point.
const LINE_PLIES: usize = 8;

/// Why a move deserves a `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Praise {
    /// Every other move is clearly worse, and it is no recapture or answer to a check.
    OnlyMove,
    /// It gives up more than a pawn, and is better than every other move.
    Sacrifice,
}

/// What the review says about one move of the main line.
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
    /// The best line before the move.
    pub best_line: Vec<Move>,
    /// Other moves that were found to be as good as the best, where the move has a mark.
    pub good_moves: Vec<Move>,
    /// Whether the best move holds the position, and every other is clearly worse.
    pub has_clear_answer: bool,
    /// The opponent's best line after a move that has a mark.
    pub refutation: Vec<Move>,
    /// What the refutation achieves, if that is more than taking back what the move took.
    pub allowed: Combination,
    /// What the best line would have achieved beyond what the move took, where it has a mark or misses a mate.
    pub missed: Combination,
    /// The length of a mate that a marked move lets the opponent force.
    pub allowed_mate: Option<i32>,
    /// The draw that a marked move brings about, or lets the opponent reach.
    pub allowed_draw: Option<Ending>,
    /// The length of a mate that the move lets go.
    pub missed_mate: Option<i32>,
    /// The grounds for a draw that the mover should have claimed.
    pub missed_claim: Option<Claim>,
}

impl Judgement {
    /// The side that moved.
    pub fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    pub(super) fn new(
        before: &Assessment,
        played: Option<Move>,
        after: &Assessment,
        ends_in_a_draw: bool,
    ) -> Self {
        let position = &before.position;
        let loss = before.loss(played, after);
        let mark = Mark::for_loss(loss);
        let is_best = played == before.best_move();
        let missed_mate = missed_mate(before, after).filter(|_| played.is_some() && !is_best);
        let is_faulted = mark.is_some() || missed_mate.is_some();
        // Taking back what the move took, or taking the same by another move, is no combination.
        let taken = played.map_or(0, |mv| {
            position.captured_by(mv).map_or(0, worth) + mv.promotion().map_or(0, |role| worth(role) - 1)
        });
        let missed = if is_faulted { combination(before, taken) } else { Combination::default() };
        let allowed = if mark.is_some() { combination(after, taken) } else { Combination::default() };
        let allowed_mate = after.score().moves_to_mate().filter(|&moves| moves > 0 && mark.is_some());
        let is_good = |rival: &&Line| mark.is_some() && lead(before.best.score, rival.score) < scale::NOISE;
        Self {
            position: position.clone(),
            played,
            score_before: before.score().for_white(position.side_to_move()),
            score_after: after.score().for_white(after.position.side_to_move()),
            loss,
            mark,
            praise: praise(before).filter(|_| is_best),
            best_line: shorten(&before.best.moves, &missed, missed_mate),
            good_moves: before
                .rivals
                .iter()
                .filter(is_good)
                .map(|rival| rival.moves[0])
                .filter(|&mv| Some(mv) != played)
                .collect(),
            has_clear_answer: lead_of_best(before).is_some_and(|lead| lead >= scale::CLEAR_LEAD),
            refutation: mark.map_or(Vec::new(), |_| shorten(&after.best.moves, &allowed, allowed_mate)),
            allowed,
            missed,
            allowed_mate,
            allowed_draw: after.drawing_rule.filter(|_| mark.is_some()),
            missed_mate,
            missed_claim: before
                .claim
                .filter(|_| !ends_in_a_draw && chances(-after.best.score) < scale::HOLDING),
        }
    }
}

fn shorten(line: &[Move], combination: &Combination, mate: Option<i32>) -> Vec<Move> {
    let plies = if mate.is_some() { line.len() } else { LINE_PLIES.max(combination.moves.len()) };
    line.iter().copied().take(plies).collect()
}

/// A slower mate is not a missed one, unless the quick one was a single move away.
fn missed_mate(before: &Assessment, after: &Assessment) -> Option<i32> {
    let is_lost = |&moves: &i32| !after.score().is_loss() || (moves == 1 && !after.position.is_checkmate());
    before.score().moves_to_mate().filter(|moves| (1..=LONGEST_MISSED_MATE).contains(moves)).filter(is_lost)
}

/// What the best line achieves, if that is a mate or more material than `least`.
fn combination(assessment: &Assessment, least: i32) -> Combination {
    let combination = Combination::of(&assessment.position, &assessment.best.moves);
    if combination.gain > least || assessment.score().is_win() { combination } else { Combination::default() }
}

/// By how much the best move leads the next, if that is known and the best one holds.
fn lead_of_best(assessment: &Assessment) -> Option<f64> {
    let best = &assessment.best;
    let rival = assessment.rivals.first()?;
    (chances(best.score) >= scale::HOLDING && Some(rival.moves[0]) != assessment.best_move())
        .then(|| lead(best.score, rival.score))
}

fn praise(assessment: &Assessment) -> Option<Praise> {
    let lead = lead_of_best(assessment)?;
    let mv = assessment.best_move()?;
    let after = assessment.position.play_unchecked(mv);
    let can_be_taken = after.legal_moves().iter().any(|reply| reply.to() == mv.to());
    let gives_up_material =
        can_be_taken && !exchange::wins_at_least(&assessment.position, mv, -exchange::value(Role::Pawn));
    if gives_up_material && lead > scale::NOISE {
        return Some(Praise::Sacrifice);
    }
    (lead >= scale::CLEAR_LEAD && chances(assessment.rivals[0].score) < scale::WINNING)
        .then_some(Praise::OnlyMove)
}
