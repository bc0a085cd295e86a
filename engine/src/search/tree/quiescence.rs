//! Quiescence: past the horizon, play out the captures so that only calm positions are evaluated.

use tabiya_rules::{Move, Position};

use super::node::{Evaluation, Kind, trusts_table};
use super::searcher::Searcher;
use crate::params;
use crate::score::{Bound, Score};
use crate::search::order::histories::{Played, Surroundings};
use crate::search::order::threats::{Threats, gives_check};
use crate::search::order::{exchange, move_picker::MovePicker};
use crate::search::watch::Searched;
use crate::table::Entry;

struct Leaf<'a> {
    position: &'a Position,
    ply: usize,
    alpha: Score,
    beta: Score,
    /// `None` in check, where there is no standing pat.
    eval: Option<Evaluation>,
    best_score: Score,
    best_move: Option<Move>,
}

impl Searcher<'_> {
    #[inline(always)]
    pub(crate) fn quiesce<K: Kind>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Searched {
        self.cpu.run(
            #[inline(always)]
            || self.search_leaf::<K>(position, ply, alpha, beta),
        )
    }

    #[inline(always)]
    fn search_leaf<K: Kind>(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Searched {
        if let Some(score) = self.enter::<K>(position, ply, alpha, beta)? {
            return Ok(score);
        }
        let entry = self.probe_table(position, ply);
        if let Some((score, bound)) = entry.and_then(|entry| entry.result)
            && !K::IS_PV
            && bound.settles(score, beta)
            && trusts_table(position)
        {
            return Ok(score);
        }

        let eval = if position.in_check() { None } else { Some(self.evaluation(position, ply, entry)) };
        let best_score = eval.map_or(Score::mated_in(ply), |eval| eval.refined);
        let mut leaf =
            Leaf { position, ply, alpha: alpha.max(best_score), beta, eval, best_score, best_move: None };
        let stands_pat = best_score >= beta;
        if !stands_pat {
            self.search_leaf_moves::<K>(&mut leaf, entry.and_then(|entry| entry.best_move))?;
        }

        let (score, bound) = match leaf.best_score {
            score if score >= beta => (score.towards(beta, params::quiescence_caution()), Bound::Lower),
            score => (score, Bound::Upper),
        };
        if !stands_pat || entry.is_none() {
            let raw_eval = eval.map(|eval| eval.raw);
            let was_pv = entry.is_some_and(|entry| entry.was_pv);
            let result = Some((score, bound));
            self.store_in_table(
                position,
                ply,
                &Entry { best_move: leaf.best_move, result, raw_eval, depth: 0, was_pv },
            );
        }
        Ok(score)
    }

    /// Tries the sound noisy moves or, in check, the evasions until one avoids mate.
    #[inline(always)]
    fn search_leaf_moves<K: Kind>(&mut self, leaf: &mut Leaf, stored_move: Option<Move>) -> Searched<()> {
        let position = leaf.position;
        let ply = leaf.ply;
        let mut picker =
            MovePicker::new(stored_move.filter(|&mv| position.in_check() || position.is_noisy(mv)));
        let mut threats = Threats::default();
        let mut around = Surroundings::default();
        if position.in_check() {
            threats = Threats::new(position);
            around = self.stack.surroundings(position, ply, &threats);
        } else {
            picker.only_noisy(-params::quiescence_loss());
        }

        let mut moves_seen = 0;
        while let Some(mv) = picker.next(position, self.heuristics.histories, &around, &threats) {
            let played = Played::new(position, mv);
            self.prefetch(position, played);
            moves_seen += 1;
            if !leaf.best_score.is_loss() {
                if picker.is_at_bad_noisy() || !played.is_noisy {
                    break;
                }
                if self.is_pointless(leaf, played, moves_seen) {
                    continue;
                }
            }
            let mut child = position.clone();
            self.play(&mut child, ply, played);
            let score = -self.quiesce::<K>(&child, ply + 1, -leaf.beta, -leaf.alpha)?;
            self.take_back();

            leaf.best_score = leaf.best_score.max(score);
            if score > leaf.alpha {
                leaf.alpha = score;
                leaf.best_move = Some(mv);
                if K::IS_PV {
                    self.variations.extend(ply, mv);
                }
                if score >= leaf.beta {
                    self.heuristics.after_leaf_cutoff(played);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether a capture comes too late or wins too little. Checks, promotions and recaptures never do.
    #[inline(always)]
    fn is_pointless(&self, leaf: &mut Leaf, played: Played, number: i32) -> bool {
        let (position, Some(eval)) = (leaf.position, leaf.eval) else { return false };
        if self.handicap.is_some_and(|handicap| handicap.overlooks(position, played.mv, leaf.ply)) {
            return true;
        }
        let is_recapture = self.stack.before(leaf.ply, 1).played.is_some_and(|last| last.to() == played.to());
        if is_recapture
            || played.mv.promotion().is_some()
            || gives_check(position, played.piece.role(), played.mv)
        {
            return false;
        }
        if number > params::quiescence_moves() {
            return true;
        }
        let ceiling =
            eval.corrected + params::quiescence_victim_futility() + exchange::gain(position, played.mv);
        if ceiling <= leaf.alpha {
            leaf.best_score = leaf.best_score.max(ceiling);
            return true;
        }
        let hope = eval.corrected + params::quiescence_futility();
        let is_futile = hope <= leaf.alpha && !exchange::wins_at_least(position, played.mv, 1);
        if is_futile {
            leaf.best_score = leaf.best_score.max(hope);
        }
        is_futile
    }
}
