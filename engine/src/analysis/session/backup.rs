//! Minimax through the analysed positions. Each is reached by playing the moves, so that the draw rules see the path.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use tabiya_rules::{Game, Move};

use super::knowledge::{Estimate, Knowledge};
use super::studies::Studies;
use super::{key, study};
use crate::draws::{self, playable_prefix};
use crate::engine::Conditions;
use crate::eval::wdl::Chances;
use crate::score::Score;
use crate::search::{Line, Signals};

/// A position, and the depth of the line from above that runs through it.
type Place = (u64, Option<u32>);

/// The positions that have been worked out, which hold until a result is added below them.
pub(super) struct Backup {
    conditions: Conditions,
    signals: Signals,
    known: HashMap<Place, Arc<Knowledge>>,
    /// For each key, the places whose knowledge rests on it.
    dependants: HashMap<u64, Vec<Place>>,
}

impl Backup {
    /// Once the signals are stopped, it makes do with what it has worked out already.
    pub(super) fn new(conditions: Conditions, signals: Signals) -> Self {
        Self { conditions, signals, known: HashMap::new(), dependants: HashMap::new() }
    }

    pub(super) fn knowledge(&mut self, studies: &Studies, game: &Game) -> Arc<Knowledge> {
        self.visit(studies, &mut game.clone(), None, 0)
    }

    /// Forgets what rests on this position, which has a new result.
    pub(super) fn reopen(&mut self, game: &Game) {
        let mut keys: Vec<_> =
            key::on_the_way(game).map(|(key, _)| key).chain([key::of_game(game)]).collect();
        while let Some(key) = keys.pop() {
            for place in self.dependants.remove(&key).unwrap_or_default() {
                keys.extend(self.known.remove(&place).map(|_| place.0));
            }
        }
    }

    /// `implied` is the rest of a line that a search above has given.
    fn visit(
        &mut self,
        studies: &Studies,
        game: &mut Game,
        implied: Option<Estimate>,
        ply: usize,
    ) -> Arc<Knowledge> {
        let key = key::of_game(game);
        let mut own: Vec<_> =
            studies.under(self.conditions, key).filter(|kept| kept.stored.depth > 0).collect();
        own.sort_by_key(|kept| Reverse(kept.stored.depth));
        let implied =
            implied.filter(|implied| own.first().is_none_or(|kept| implied.depth > kept.stored.depth.into()));
        let place = (key, implied.as_ref().map(|implied| implied.depth));
        if let Some(known) = self.known.get(&place) {
            return known.clone();
        }
        if ply > 0 && self.signals.is_stopped() {
            return Arc::default();
        }

        let mut knowledge = Knowledge::default();
        if let Some(Estimate { line, depth, serial, .. }) = implied {
            knowledge.add_search(vec![line], depth, serial, Vec::new());
        }
        for kept in own {
            let lines = study::lines_in(game, &kept.stored).unwrap_or_default();
            knowledge.add_search(
                lines,
                kept.stored.depth.into(),
                kept.serial,
                study::load_moves(&kept.stored.excluded),
            );
        }
        let children: Vec<_> = key::of_children(game).collect();
        for (mv, child) in children {
            let sequel = knowledge.estimate_of(mv).and_then(sequel_of);
            let is_worth_a_visit = studies.knows(child)
                || sequel.as_ref().is_some_and(|sequel| meets_a_result(studies, game, mv, sequel));
            if is_worth_a_visit && ply < key::LONGEST_WAY {
                self.back_up(studies, game, mv, sequel, ply, &mut knowledge);
                self.dependants.entry(child).or_default().push(place);
            }
        }
        let knowledge = Arc::new(knowledge);
        self.known.insert(place, knowledge.clone());
        self.dependants.entry(key).or_default().push(place);
        knowledge
    }

    fn back_up(
        &mut self,
        studies: &Studies,
        game: &mut Game,
        mv: Move,
        sequel: Option<Estimate>,
        ply: usize,
        knowledge: &mut Knowledge,
    ) {
        game.play_on(mv).expect("the move is legal");
        let below = (!draws::may_claim(game)).then(|| self.visit(studies, game, sequel, ply + 1));
        let replies = game.position().legal_moves();
        game.undo();
        let Some(below) = below else { return };
        let is_doubt = match below.best_of(&replies, 1) {
            Some((best, depth)) => {
                let line = through(mv, &best[0].line);
                if playable_prefix(game, &line.moves).0 == line.moves.len() {
                    knowledge.offer(Estimate { line, depth: depth + 1, is_refuted: false, ..*best[0] });
                }
                best[0].is_in_doubt
            }
            None => below.estimates.iter().any(|reply| reply.is_refuted),
        };
        let latest = below.estimates.iter().map(|reply| reply.serial).max();
        if let Some(known) = knowledge
            .estimates
            .iter_mut()
            .find(|known| known.mv() == mv && is_doubt && latest > Some(known.serial))
        {
            known.is_in_doubt = true;
        }
    }
}

fn through(mv: Move, line: &Line) -> Line {
    for_other_side(line, line.score.for_parent(), [&[mv], &line.moves[..]].concat())
}

/// What an estimate says of the position after its move.
fn sequel_of(estimate: &Estimate) -> Option<Estimate> {
    let Estimate { line, depth, serial, .. } = estimate;
    let rest = for_other_side(line, line.score.for_child(), line.moves[1..].to_vec());
    (*depth > 1 && !rest.moves.is_empty()).then(|| Estimate::new(rest, depth - 1, *serial))
}

fn for_other_side(line: &Line, score: Score, moves: Vec<Move>) -> Line {
    Line {
        chances: Chances { wins: line.chances.losses, losses: line.chances.wins, ..line.chances },
        tablebase: line.tablebase.map(|verdict| verdict.for_parent()),
        ..Line::new(score, moves, line.selective_depth)
    }
}

/// Whether a position further down the line has been analysed on its own, as from its FEN.
fn meets_a_result(studies: &Studies, game: &Game, mv: Move, sequel: &Estimate) -> bool {
    let mut position = game.position().play_unchecked(mv);
    sequel.line.moves.iter().any(|&mv| {
        position = position.play_unchecked(mv);
        studies.knows(key::of(&position, 0))
    })
}
