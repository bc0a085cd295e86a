//! Where the tree should grow next: the cheapest way from the root to something unknown. A way costs what its moves
//! give away, and a little for each ply, as in Thomas Lincke's drop-out expansion.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use tabiya_rules::{Game, Move};

use super::backup::Backup;
use super::key;
use super::knowledge::{Knowledge, centipawns};
use super::studies::Studies;
use crate::analysis::probe::continued;
use crate::draws;

/// In centipawns: what a ply costs, and what each known move adds to the search for another.
const PLY_COST: i32 = 6;
const RIVAL_COST: i32 = 10;

/// One search that would grow the tree.
pub(super) struct Task {
    pub game: Game,
    pub only: Vec<Move>,
}

impl Task {
    /// Tells it from the other tasks of an expansion, in which a position's moves only ever get fewer.
    pub(super) fn name(&self) -> (u64, usize) {
        (key::of_game(&self.game), self.only.len())
    }
}

/// The cheapest task that is not taken. A position counts as analysed from `depth` on.
pub(super) fn next(
    backup: &mut Backup,
    studies: &Studies,
    root: &Game,
    first_moves: &[Move],
    depth: u32,
    is_taken: impl Fn(&Task) -> bool,
) -> Option<Task> {
    // Each way comes twice: to look at its position, and later with the moves that are still to be searched there.
    let mut ways: Vec<(Vec<Move>, Option<Vec<Move>>)> = vec![(Vec::new(), None)];
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    let mut seen = HashSet::new();
    while let Some(Reverse((cost, index))) = open.pop() {
        let (way, only) = std::mem::take(&mut ways[index]);
        let game = continued(root, &way);
        let key = key::of_game(&game);
        if let Some(only) = only {
            let task = Task { game, only };
            if is_taken(&task) {
                continue;
            }
            return Some(task);
        }
        let is_over = !way.is_empty() && (draws::may_claim(&game) || game.ending().is_some());
        if is_over || way.len() >= key::LONGEST_WAY || !seen.insert(key) {
            continue;
        }
        let moves =
            if way.is_empty() { first_moves.to_vec() } else { game.position().legal_moves().to_vec() };
        for (extra, step) in steps(&backup.knowledge(studies, &game), &moves, depth) {
            open.push(Reverse((cost + extra, ways.len())));
            ways.push(match step {
                Step::Play(mv) => ([&way[..], &[mv]].concat(), None),
                Step::Search(only) => (way.clone(), Some(only)),
            });
        }
    }
    None
}

enum Step {
    Play(Move),
    Search(Vec<Move>),
}

/// What can be done in a position, each with its cost.
fn steps(knowledge: &Knowledge, moves: &[Move], depth: u32) -> Vec<(i32, Step)> {
    let known: Vec<_> = knowledge
        .estimates
        .iter()
        .filter(|known| known.depth >= depth && moves.contains(&known.mv()))
        .collect();
    let unknown: Vec<_> =
        moves.iter().copied().filter(|&mv| known.iter().all(|known| known.mv() != mv)).collect();
    let Some(best) = known.first().map(|best| best.line.score) else {
        return vec![(0, Step::Search(unknown))];
    };
    // A forced mate leaves nothing in doubt.
    if best.moves_to_mate() > Some(0) {
        return Vec::new();
    }
    let drop = |score| centipawns(best) - centipawns(score);
    let open = known.iter().filter(|known| known.line.score.moves_to_mate().is_none());
    let mut steps: Vec<_> =
        open.map(|known| (PLY_COST + drop(known.line.score), Step::Play(known.mv()))).collect();
    let ceiling = |&mv: &Move| {
        knowledge.ceilings_of(mv).filter(|ceiling| ceiling.depth >= depth).map(|ceiling| ceiling.score).min()
    };
    let least_drop =
        unknown.iter().map(|mv| ceiling(mv).map_or(-RIVAL_COST * known.len() as i32, drop)).min();
    steps.extend(
        least_drop.map(|drop| ((RIVAL_COST * known.len() as i32 + drop).max(0), Step::Search(unknown))),
    );
    steps
}
