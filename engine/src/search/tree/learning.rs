//! What the histories learn from the results of a node.

use tabiya_rules::Move;

use super::correction::{Corrections, LastMoves};
use super::node::Node;
use super::stack::Frame;
use crate::eval::endings::is_known_win;
use crate::params;
use crate::score::{Bound, Score};
use crate::search::order::histories::{Histories, Played, Surroundings};

/// The history heuristics: what has been learnt about moves, and about the evaluation.
pub(crate) struct Heuristics<'a> {
    pub histories: &'a mut Histories,
    pub corrections: Corrections<'a>,
}

#[inline(always)]
fn reward(depth: i32) -> i32 {
    (params::reward_per_depth() * depth - params::reward_offset()).min(params::reward_cap())
}

#[inline(always)]
fn penalty(depth: i32) -> i32 {
    -(params::penalty_per_depth() * depth - params::penalty_offset()).min(params::penalty_cap())
}

impl Heuristics<'_> {
    /// Rewards the best move and penalises those that failed before it.
    #[inline(always)]
    pub(crate) fn after_best_move(
        &mut self,
        node: &Node,
        parent: &Frame,
        around: &Surroundings,
        best: Played,
        failures: &[Played],
    ) {
        // A move that holds a position which looked poor has shown more.
        let looked_poor = node.eval.is_some_and(|eval| eval.corrected <= node.query.alpha);
        let depth = node.query.depth + i32::from(looked_poor);
        self.histories.add(
            around,
            best,
            reward(depth) + params::reward_per_failure() * failures.len() as i32,
        );
        // A quiet move is not to blame for losing out to a capture.
        let mut penalty = penalty(depth);
        for &failure in failures.iter().filter(|failure| failure.is_noisy || !best.is_noisy) {
            let percent = if failure.is_noisy { params::noisy_penalty_percent() } else { 100 };
            self.histories.add(around, failure, penalty * percent / 100);
            // A late move's search was reduced, so its failure says less.
            penalty -= penalty * params::penalty_fade() / 100;
        }
        self.blame_early_parent_move(node, parent);
    }

    /// A quiet move that its parent tried first has been refuted.
    #[inline(always)]
    fn blame_early_parent_move(&mut self, node: &Node, parent: &Frame) {
        if let Some(played) = parent.played.filter(|played| !played.is_noisy && parent.move_number <= 1) {
            self.histories.add_to_continuations(
                &parent.around,
                played,
                penalty(node.query.depth) * params::refuted_penalty() / 100,
            );
        }
    }

    #[inline(always)]
    pub(crate) fn after_stored_cutoff(&mut self, node: &Node, around: &Surroundings, quiet_move: Move) {
        self.histories.add(around, Played::new(node.position, quiet_move), reward(node.query.depth));
    }

    #[inline(always)]
    pub(crate) fn after_leaf_cutoff(&mut self, played: Played) {
        if played.is_noisy {
            self.histories.add_to_noisy(played, params::quiescence_reward());
        }
    }

    /// No reply refuted the parent's move, so it is rewarded, and more so if that comes as a surprise.
    #[inline(always)]
    pub(crate) fn after_fail_low(&mut self, node: &Node, parent: &Frame, score: Score) {
        let Some(played) = parent.played else { return };
        if played.is_noisy {
            let bonus = reward(node.query.depth) * params::unrefuted_noisy_reward() / 100;
            return self.histories.add_to_noisy(played, bonus);
        }
        let is_surprise =
            parent.eval.is_some_and(|expected| -score > expected + params::unrefuted_surprise_margin());
        let percent =
            params::unrefuted_reward() + params::unrefuted_surprise_reward() * i32::from(is_surprise);
        let bonus = reward(node.query.depth) * percent / 100;
        self.histories.add_to_squares(
            &parent.around,
            played,
            bonus * params::unrefuted_squares_percent() / 100,
        );
        self.histories.add_to_continuations(
            &parent.around,
            played,
            bonus * params::unrefuted_continuation_percent() / 100,
        );
    }

    /// A quiet move that raised its mover's evaluation is likely to be good elsewhere too.
    #[inline(always)]
    pub(crate) fn after_evaluation(&mut self, node: &Node, parent: &Frame) {
        if let (Some(eval), Some(before), Some(played)) = (node.eval, parent.eval, parent.played)
            && !played.is_noisy
            && node.query.excluded.is_none()
        {
            let bonus = (-eval.corrected - before) * params::eval_gain_reward() / 16;
            let bonus = bonus.clamp(-params::eval_loss_cap(), params::eval_gain_cap());
            self.histories.add_to_squares(&parent.around, played, bonus);
        }
    }

    /// A reduced move beat alpha, and the full search has confirmed that or not.
    #[inline(always)]
    pub(crate) fn after_research(
        &mut self,
        node: &Node,
        around: &Surroundings,
        played: Played,
        is_confirmed: bool,
    ) {
        if !played.is_noisy {
            let bonus = if is_confirmed { reward(node.query.depth) } else { penalty(node.query.depth) };
            self.histories.add_to_continuations(around, played, bonus);
        }
    }

    /// Learns the evaluation's error, when the result shows one that tactics do not explain.
    #[inline(always)]
    pub(crate) fn after_result(
        &mut self,
        node: &Node,
        moves: LastMoves,
        score: Score,
        bound: Bound,
        best_move: Option<Move>,
    ) {
        if let Some(eval) = node.eval
            && bound.settles(score, eval.corrected)
            && !score.is_decisive()
            && !is_known_win(node.position, eval.raw)
            && !best_move.is_some_and(|mv| node.position.is_noisy(mv))
        {
            self.corrections.learn(node.position, moves, score - eval.corrected, node.query.depth);
        }
    }
}
