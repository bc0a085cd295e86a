//! Which good moves deserve a `!`: those that a club player could miss.

use tabiya_rules::{Game, Move, Position, Role};

use super::assessment::Assessment;
use super::scale::{self, chances, lead};
use crate::analysis::glance::{is_in_danger, officers};
use crate::analysis::position::is_due;
use crate::search::exchange;

/// Why a move deserves a `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Praise {
    /// Every other move is clearly worse, and it is no recapture, answer to a check or rescue of an attacked piece.
    OnlyMove,
    /// It gives up more than a pawn, and is better than every other move.
    Sacrifice,
}

/// Whether the best move would deserve praise, if the others turn out to be worse.
pub(super) fn is_in_question(game: &Game, assessment: &Assessment) -> bool {
    let [mv, _, ..] = assessment.best.moves[..] else { return false };
    let position = game.position();
    let is_obvious =
        is_due(game, mv) || position.in_check() || is_rescue(position, mv) || is_queening(position, mv);
    !is_obvious && chances(assessment.best.score) >= scale::HOLDING
}

/// The praise for the best move, once its rival is known.
pub(super) fn find(assessment: &Assessment) -> Option<Praise> {
    let lead = lead_of_best(assessment)?;
    if is_sacrifice(&assessment.position, assessment.best_move()?) && lead > scale::NOISE {
        return Some(Praise::Sacrifice);
    }
    let rival_wins = chances(assessment.rival.as_ref()?.score) >= scale::WINNING;
    (lead >= scale::CLEAR_LEAD && !rival_wins).then_some(Praise::OnlyMove)
}

/// By how much the best move leads the next, if that is known and the best one holds.
pub(super) fn lead_of_best(assessment: &Assessment) -> Option<f64> {
    let best = &assessment.best;
    let rival = assessment.rival.as_ref()?;
    (chances(best.score) >= scale::HOLDING && rival.moves.first() != best.moves.first())
        .then(|| lead(best.score, rival.score))
}

fn is_sacrifice(position: &Position, mv: Move) -> bool {
    let can_be_taken = position.play_unchecked(mv).legal_moves().iter().any(|reply| reply.to() == mv.to());
    can_be_taken && !exchange::wins_at_least(position, mv, -exchange::value(Role::Pawn))
}

/// Whether a piece is in danger, and the move takes it away, trades it, protects it or shields it.
fn is_rescue(position: &Position, mv: Move) -> bool {
    let after = position.play_unchecked(mv);
    let is_saved = |square| square == mv.from() || !is_in_danger(&after, square);
    let mut pieces = officers(position, position.side_to_move()).into_iter();
    let is_counterblow = is_sacrifice(position, mv) || after.in_check();
    !is_counterblow && pieces.any(|square| is_in_danger(position, square) && is_saved(square))
}

fn is_queening(position: &Position, mv: Move) -> bool {
    mv.promotion() == Some(Role::Queen) && exchange::wins_at_least(position, mv, 1)
}
