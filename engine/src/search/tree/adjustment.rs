//! From the network's output to the evaluation that the search believes.

use tabiya_rules::{Color, Position, Role};

use super::correction::{Corrections, LastMoves};
use crate::eval::endings::is_known_win;
use crate::params;
use crate::score::Score;
use crate::search::order::exchange;

/// A factor of 1 on the output.
const WHOLE: i32 = 32_768;

/// A leaning towards the side that the root's score favours, so that it keeps the pieces on and the other trades.
/// Its formula, and the scaling by material, follow Stockfish's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Optimism([i32; 2]);

impl Optimism {
    pub(crate) fn new(mover: Color, root_score: Score) -> Self {
        let units = root_score.units();
        let ours = params::optimism() * units / (units.abs() + params::optimism_half_score());
        Self(Color::ALL.map(|color| if color == mover { ours } else { -ours }))
    }
}

/// The adjusted evaluation, with the part of it that the correction history added.
#[inline(always)]
pub(super) fn corrected(
    position: &Position,
    raw_eval: Score,
    optimism: Optimism,
    corrections: &Corrections,
    moves: LastMoves,
) -> (Score, i32) {
    // Any adjustment would drown the small steps that lead a bare king to its corner.
    if is_known_win(position, raw_eval) {
        return (raw_eval, 0);
    }
    let scaled = by_material(position, raw_eval, optimism);
    let correction = corrections.get(position, moves);
    (Score::evaluation(by_clock(position, scaled) + correction), correction)
}

/// An advantage counts for more while there is material left to use it.
#[inline(always)]
fn by_material(position: &Position, raw_eval: Score, optimism: Optimism) -> i32 {
    let mut material = 0;
    for role in Role::ALL {
        material += exchange::value(role) * position.by_role(role).count() as i32;
    }
    let leaning = optimism.0[position.side_to_move()] * (params::optimism_material_base() + material);
    (raw_eval.units() * (params::material_base() + material) + leaning) / WHOLE
}

/// An advantage fades as the fifty-move rule nears.
#[inline(always)]
fn by_clock(position: &Position, eval: i32) -> i32 {
    eval * (params::clock_fade() - position.halfmove_clock().min(100) as i32) / params::clock_fade()
}
