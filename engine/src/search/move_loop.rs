//! Searching the moves of a node.

use arrayvec::ArrayVec;
use tabiya_rules::{Move, Position};

use super::extensions::Singularity;
use super::history::{Played, Surroundings};
use super::node::{Kind, Node, NonPv, Pv, Query};
use super::picker::Picker;
use super::pruning::{self, Verdict};
use super::reductions::{self, Aftermath, PLY};
use super::searcher::{Searched, Searcher};
use super::threats::Threats;
use crate::score::{Bound, Score};

pub(super) const UNREDUCED_ROOT_MOVES: i32 = 2;

/// A move that is up for searching.
pub(super) struct Candidate {
    pub played: Played,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
    pub loses_exchange: bool,
    /// Whether the opponent attacks its origin or its target.
    pub is_exposed: bool,
}

/// What changes as the moves are searched.
pub(super) struct Progress {
    pub alpha: Score,
    pub best_score: Score,
    /// The last move to beat alpha.
    pub best_move: Option<Played>,
    /// The first moves that failed to.
    pub failures: ArrayVec<Played, 32>,
    pub moves_seen: i32,
}

pub(super) enum Outcome {
    /// A score that is to be returned as it is, and not stored.
    Settled(Score),
    Searched {
        score: Score,
        bound: Bound,
        best_move: Option<Move>,
    },
}

impl Searcher<'_> {
    #[inline(always)]
    pub(super) fn search_moves<K: Kind>(&mut self, node: &Node) -> Searched<Outcome> {
        let (position, Query { ply, alpha, beta, excluded, .. }) = (node.position, node.query);
        let stored_move_extension = match self.test_singularity::<K>(node)? {
            Singularity::Extension(plies) => plies,
            Singularity::MultiCut(score) => return Ok(Outcome::Settled(score)),
        };
        let threats = Threats::new(position);
        let around = self.surroundings(position, ply, &threats);
        self.stack[ply].around = around;
        let mut picker = Picker::new(node.stored_move);
        let mut progress = Progress {
            alpha,
            best_score: -Score::INFINITE,
            best_move: None,
            failures: ArrayVec::new(),
            moves_seen: 0,
        };

        while let Some(mv) = picker.next(position, &self.learnt.histories, &around, &threats) {
            if Some(mv) == excluded || (K::IS_ROOT && !self.root_moves.is_open(mv)) {
                continue;
            }
            progress.moves_seen += 1;
            let candidate =
                self.candidate(position, &around, mv, progress.moves_seen, picker.is_at_bad_noisy());
            self.prefetch(position, candidate.played);
            if !K::IS_ROOT && is_pruned(node, &candidate, &mut progress, &mut picker) {
                continue;
            }
            let extension = if Some(mv) == node.stored_move { stored_move_extension } else { 0 };
            let score = if K::IS_ROOT {
                self.search_root_move(node, &candidate, &progress)?
            } else {
                self.search_move::<K>(node, &candidate, &progress, extension)?
            };
            self.record::<K>(ply, candidate.played, score, &mut progress);
            if score >= beta {
                self.stack[ply].cutoffs += 1;
                break;
            }
        }
        Ok(self.sum_up::<K>(node, &around, &progress))
    }

    #[inline(always)]
    pub(super) fn surroundings(&self, position: &Position, ply: usize, threats: &Threats) -> Surroundings {
        Surroundings {
            threats: threats.all,
            pawn_key: position.pawn_key(),
            contexts: self.stack.contexts(ply),
        }
    }

    #[inline(always)]
    fn candidate(
        &self,
        position: &Position,
        around: &Surroundings,
        mv: Move,
        number: i32,
        loses_exchange: bool,
    ) -> Candidate {
        let (played, histories) = (Played::new(position, mv), &self.learnt.histories);
        let history = if played.is_noisy {
            histories.of_noisy(played)
        } else {
            histories.of_quiet(around, played.piece, mv)
        };
        let is_exposed = (around.threats & (mv.from().bitboard() | mv.to())).any();
        Candidate { played, number, history, loses_exchange, is_exposed }
    }

    /// The first move of a PV node gets the full window. Any other must first show, in a null window, that it
    /// beats alpha.
    #[inline(always)]
    pub(super) fn search_move<K: Kind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        progress: &Progress,
        extension: i32,
    ) -> Searched {
        let (Query { ply, beta, .. }, alpha) = (node.query, progress.alpha);
        let mut depth = node.query.depth - 1 + extension;
        self.stack[ply].move_number = candidate.number;
        let child = self.play(node.position, ply, candidate.played);

        let mut score = Score::INFINITE;
        if !K::IS_PV || candidate.number > 1 {
            score = self.scout::<K>(node, candidate, progress, &child, &mut depth)?;
        }
        if K::IS_PV && score > alpha {
            // Quiescence would lose the quiet moves of a mate, or of a line, that has already been seen.
            let is_mating = |score: Score| score.plies_to_mate().is_some();
            let follows_mate =
                is_mating(score) || node.stored_result().is_some_and(|(stored, _)| is_mating(stored));
            let follows_line = node.stored_move == Some(candidate.played.mv)
                && node.stored_depth() > 1
                && (ply as i32) < 2 * self.root_depth;
            let depth = depth.max((follows_mate || follows_line).into());
            let query =
                Query { ply: ply + 1, depth, alpha: -beta, beta: -alpha, is_cut: false, excluded: None };
            score = -self.search::<Pv>(&child, query)?;
        }
        self.take_back();
        Ok(score)
    }

    /// The null-window search of a move: reduced at first if it comes late, and again in full if it surprises.
    #[inline(always)]
    fn scout<K: Kind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        progress: &Progress,
        child: &Position,
        depth: &mut i32,
    ) -> Searched {
        let (Query { ply, is_cut, .. }, alpha) = (node.query, progress.alpha);
        let query = |depth, is_cut| Query::null_window(ply + 1, depth, -alpha, is_cut);
        if node.query.depth < 2 || candidate.number <= if K::IS_ROOT { UNREDUCED_ROOT_MOVES } else { 1 } {
            return Ok(-self.search::<NonPv>(child, query(*depth, !is_cut))?);
        }

        let refuted_siblings = self.stack[ply + 1].cutoffs;
        let after = Aftermath {
            gives_check: child.in_check(),
            refuted_siblings,
            has_raised_alpha: K::IS_PV && progress.best_move.is_some() && !alpha.is_decisive(),
            alpha,
            root_window: self.root_window,
        };
        let reduction = reductions::total::<K>(node, candidate, &after);
        let reduced = (*depth - reduction / PLY).min(*depth + i32::from(K::IS_PV || is_cut)).max(1);
        self.stack[ply].reduction = reduction;
        let mut score = -self.search::<NonPv>(child, query(reduced, true))?;
        self.stack[ply].reduction = 0;

        if score > alpha && reduced < *depth {
            *depth += reductions::research_adjustment(score, progress.best_score, node.query.depth);
            if reduced < *depth {
                score = -self.search::<NonPv>(child, query(*depth, !is_cut))?;
                self.learn_from_research(node, candidate.played, score > alpha);
            }
        }
        Ok(score)
    }

    #[inline(always)]
    fn record<K: Kind>(&mut self, ply: usize, played: Played, score: Score, progress: &mut Progress) {
        progress.best_score = progress.best_score.max(score);
        if score > progress.alpha {
            (progress.alpha, progress.best_move) = (score, Some(played));
            if K::IS_PV {
                self.variations.extend(ply, played.mv);
            }
        } else if !progress.failures.is_full() {
            progress.failures.push(played);
        }
    }

    #[inline(always)]
    fn sum_up<K: Kind>(&mut self, node: &Node, around: &Surroundings, progress: &Progress) -> Outcome {
        let Query { ply, depth, alpha, beta, excluded, .. } = node.query;
        // Stalemate was ruled out on entry, so having no move is checkmate, unless one was left out.
        if progress.moves_seen == 0 {
            return Outcome::Settled(if excluded.is_some() { alpha } else { Score::mated_in(ply) });
        }
        let Some(best) = progress.best_move else {
            return Outcome::Searched { score: progress.best_score, bound: Bound::Upper, best_move: None };
        };
        self.learn_from_best_move(node, around, best, &progress.failures);
        let (score, bound) = match progress.best_score {
            score if score < beta => (score, Bound::Exact),
            score if K::IS_ROOT => (score, Bound::Lower),
            // The shallower the search, the more of a fail-high's excess is luck.
            score => (score.towards(beta, 100 / (depth + 1)), Bound::Lower),
        };
        Outcome::Searched { score, bound, best_move: Some(best.mv) }
    }
}

/// The one gate for move pruning: nothing is skipped until some move is known not to lose by force.
#[inline(always)]
fn is_pruned(node: &Node, candidate: &Candidate, progress: &mut Progress, picker: &mut Picker) -> bool {
    if progress.best_score.is_loss() || !pruning::has_pieces(node.position) {
        return false;
    }
    if pruning::has_tried_enough(node, candidate.number) {
        picker.skip_quiets();
    }
    match pruning::judge_move(node, candidate, progress.alpha) {
        Verdict::Search => false,
        Verdict::Skip => true,
        Verdict::SkipQuiets(ceiling) => {
            progress.best_score = progress.best_score.max(ceiling);
            picker.skip_quiets();
            true
        }
    }
}
