//! Searching the moves of a node.

use arrayvec::ArrayVec;
use tabiya_rules::{Move, Position};

use super::extensions::{self, Singularity};
use super::node::{Candidate, Kind, Node, NonPv, Pv, Query};
use super::pruning::{self, Verdict};
use super::reductions::{self, AfterMove};
use super::searcher::Searcher;
use crate::params;
use crate::score::{Bound, Score};
use crate::search::order::histories::{Played, Surroundings};
use crate::search::order::{move_picker::MovePicker, threats::Threats};
use crate::search::watch::Searched;

/// What changes as the moves are searched.
pub(crate) struct Standings {
    pub alpha: Score,
    pub best_score: Score,
    /// The last move to beat alpha.
    pub best_move: Option<Played>,
    /// The first moves that failed to.
    pub failures: ArrayVec<Played, 32>,
    pub moves_seen: i32,
    /// How far the singular test has put the stored move ahead of the others.
    pub stored_move_lead: i32,
}

impl Standings {
    #[inline(always)]
    pub(crate) fn new(alpha: Score) -> Self {
        Self {
            alpha,
            best_score: -Score::INFINITE,
            best_move: None,
            failures: ArrayVec::new(),
            moves_seen: 0,
            stored_move_lead: 0,
        }
    }
}

pub(crate) enum Outcome {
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
    pub(crate) fn search_moves<K: Kind>(&mut self, node: &Node) -> Searched<Outcome> {
        let position = node.position;
        let Query { ply, alpha, beta, .. } = node.query;
        let grade = match self.test_singularity::<K>(node)? {
            Singularity::Graded(grade) => grade,
            Singularity::MultiCut(score) => return Ok(Outcome::Settled(score)),
        };
        let threats = Threats::new(position);
        let around = self.stack.surroundings(position, ply, &threats);
        self.stack[ply].around = around;
        let mut picker = MovePicker::new(node.stored_move);
        let mut standings = Standings { stored_move_lead: grade.lead, ..Standings::new(alpha) };

        while let Some(candidate) = self.next_candidate(node, &around, &threats, &mut picker, &mut standings)
        {
            let extension = if Some(candidate.played.mv) == node.stored_move { grade.extension } else { 0 };
            let score = self.search_move::<K>(node, &candidate, &standings, extension)?;
            self.record::<K>(ply, candidate.played, score, &mut standings);
            if score >= beta {
                self.stack[ply].cutoffs += 1;
                break;
            }
        }
        Ok(self.sum_up::<K>(node, &around, &standings))
    }

    /// The next move that is neither left out nor pruned.
    #[inline(always)]
    fn next_candidate(
        &self,
        node: &Node,
        around: &Surroundings,
        threats: &Threats,
        picker: &mut MovePicker,
        standings: &mut Standings,
    ) -> Option<Candidate> {
        let position = node.position;
        let histories = &*self.heuristics.histories;
        loop {
            let mv = picker.next(position, histories, around, threats)?;
            if Some(mv) == node.query.excluded {
                continue;
            }
            standings.moves_seen += 1;
            let candidate = Candidate::new(
                position,
                histories,
                around,
                mv,
                standings.moves_seen,
                picker.is_at_bad_noisy(),
            );
            self.prefetch(position, candidate.played);
            if !is_pruned(node, &candidate, standings, picker) {
                self.prefetch_ahead(position, picker);
                return Some(candidate);
            }
        }
    }

    /// The first move of a PV node gets the full window. Any other must first show, in a null window, that it
    /// beats alpha.
    #[inline(always)]
    pub(crate) fn search_move<K: Kind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        standings: &Standings,
        extension: i32,
    ) -> Searched {
        let Query { ply, beta, .. } = node.query;
        let alpha = standings.alpha;
        let mut depth = node.query.depth - 1 + extension;
        self.stack[ply].move_number = candidate.number;
        let mut child = node.position.clone();
        self.play(&mut child, ply, candidate.played);

        let mut score = Score::INFINITE;
        if !K::IS_PV || candidate.number > 1 {
            score = self.scout::<K>(node, candidate, standings, &child, &mut depth)?;
        }
        if K::IS_PV && score > alpha {
            // Quiescence would lose the quiet moves of a mate, or of a line, that has already been seen.
            let is_mating = |score: Score| score.plies_to_mate().is_some();
            let follows_mate =
                is_mating(score) || node.stored_result().is_some_and(|(stored, _)| is_mating(stored));
            let follows_line = node.stored_move == Some(candidate.played.mv)
                && node.stored_depth() > 1
                && extensions::is_in_reach(ply, self.root_depth);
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
        standings: &Standings,
        child: &Position,
        depth: &mut i32,
    ) -> Searched {
        let Query { ply, is_cut, .. } = node.query;
        let alpha = standings.alpha;
        let query = |depth, is_cut| Query::null_window(ply + 1, depth, -alpha, is_cut);
        if node.query.depth < params::reduction_depth()
            || candidate.number <= if K::IS_ROOT { params::unreduced_root_moves() } else { 1 }
        {
            let is_guess = !K::IS_PV && *depth > 1 && node.stored_move.is_none();
            let loses_ply = is_guess
                && self.reduction::<K>(node, candidate, standings, child) >= params::first_move_reduction();
            return Ok(-self.search::<NonPv>(child, query(*depth - i32::from(loses_ply), !is_cut))?);
        }

        let reduction = self.reduction::<K>(node, candidate, standings, child);
        let reduced = reductions::reduced_depth::<K>(*depth, reduction, is_cut);
        self.stack[ply].reduction = reduction;
        let mut score = -self.search::<NonPv>(child, query(reduced, true))?;
        self.stack[ply].reduction = 0;

        if score > alpha && reduced < *depth {
            *depth += reductions::research_adjustment(score, standings.best_score, node.query.depth);
            if reduced < *depth {
                score = -self.search::<NonPv>(child, query(*depth, !is_cut))?;
                self.heuristics.after_research(
                    node,
                    &self.stack[ply].around,
                    candidate.played,
                    score > alpha,
                );
            }
        }
        Ok(score)
    }

    #[inline(always)]
    fn reduction<K: Kind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        standings: &Standings,
        child: &Position,
    ) -> i32 {
        let after = AfterMove {
            gives_check: child.in_check(),
            refuted_siblings: self.stack[node.query.ply + 1].cutoffs,
            has_raised_alpha: K::IS_PV && standings.best_move.is_some() && !standings.alpha.is_decisive(),
            stored_move_lead: standings.stored_move_lead,
            alpha: standings.alpha,
            root_window: self.root_window,
        };
        reductions::late_move_reduction::<K>(node, candidate, &after)
            + reductions::waver(self.thread, self.watch.nodes)
    }

    #[inline(always)]
    pub(crate) fn record<K: Kind>(
        &mut self,
        ply: usize,
        played: Played,
        score: Score,
        standings: &mut Standings,
    ) {
        standings.best_score = standings.best_score.max(score);
        if score > standings.alpha {
            standings.alpha = score;
            standings.best_move = Some(played);
            if K::IS_PV {
                self.variations.extend(ply, played.mv);
            }
        } else if !standings.failures.is_full() {
            standings.failures.push(played);
        }
    }

    #[inline(always)]
    pub(crate) fn sum_up<K: Kind>(
        &mut self,
        node: &Node,
        around: &Surroundings,
        standings: &Standings,
    ) -> Outcome {
        let Query { ply, depth, alpha, beta, excluded, .. } = node.query;
        // Stalemate was ruled out on entry, so having no move is checkmate, unless one was left out.
        if standings.moves_seen == 0 {
            return Outcome::Settled(if excluded.is_some() { alpha } else { Score::mated_in(ply) });
        }
        let Some(best) = standings.best_move else {
            return Outcome::Searched { score: standings.best_score, bound: Bound::Upper, best_move: None };
        };
        self.heuristics.after_best_move(node, self.stack.before(ply, 1), around, best, &standings.failures);
        let (score, bound) = match standings.best_score {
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
fn is_pruned(node: &Node, candidate: &Candidate, standings: &mut Standings, picker: &mut MovePicker) -> bool {
    if standings.best_score.is_loss() || !pruning::has_pieces(node.position) {
        return false;
    }
    if pruning::late_move_pruning(node, candidate) {
        picker.skip_quiets();
        return true;
    }
    match pruning::judge_move(node, candidate, standings.alpha) {
        Verdict::Search => false,
        Verdict::Skip => true,
        Verdict::SkipQuiets(ceiling) => {
            standings.best_score = standings.best_score.max(ceiling);
            picker.skip_quiets();
            true
        }
    }
}
