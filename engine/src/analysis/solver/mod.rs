//! Chess problems: the key of a mate, and the play that follows it.

mod play;
mod prover;

use tabiya_rules::{Game, Move, MoveList};

use super::request::Request;
use crate::platform::Actor;
use crate::search::Progress;
pub use play::{Attack, Defence};
pub use prover::MAX_MATE_MOVES;
use prover::Solver;

/// Working out the play may take this many times the nodes of the proof, and at least so many.
const PLAY_EFFORT: u64 = 3;
const LEAST_PLAY_NODES: u64 = 2_000_000;

/// What [`solve`] has proved.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The length of the shortest mate, once one is proved.
    pub mate: Option<u32>,
    /// The first moves that mate in that many moves.
    pub keys: Vec<Move>,
    /// What follows each key, in their order, for as many as there was time for.
    pub play: Vec<Attack>,
    /// There is proved to be no mate in up to this many moves.
    pub refuted: u32,
    /// False if the search was cut short. There may then be a longer mate, or more keys.
    pub is_complete: bool,
}

/// Proves the shortest mate by the side to move, with every key move, or that there is none. The defender may claim
/// any draw on the way. It needs no [`Engine`](crate::Engine), and of the limits it heeds `mate`, `nodes` and `time`.
///
/// ```
/// use tabiya::{Game, Limits};
///
/// let game = Game::new("7k/8/5K2/8/8/8/8/R7 w".parse()?);
/// let solution = tabiya::solve(&game, Limits::mate(3));
/// assert_eq!((solution.mate, solution.keys.len()), (Some(2), 2));
/// # Ok::<(), tabiya::rules::FenError>(())
/// ```
pub fn solve<'a>(game: &Game, request: impl Into<Request<'a>>) -> Solution {
    let Request { options, mut listener, .. } = request.into();
    let moves = options.limits.mate.unwrap_or(MAX_MATE_MOVES);
    let mut solver = Solver::new(game, options.limits.time, &options.signals);
    solver.node_limit = options.limits.nodes.unwrap_or(u64::MAX);
    // A long mate recurses deeply, so it gets a stack of its own.
    let Ok(mut thread) = Actor::spawn(solver) else { return Solution::default() };
    let game = game.clone();
    thread.call(
        move |solver, tell| find_keys(solver, &game, moves, tell),
        |news| news.into_iter().for_each(|progress| listener.tell(progress)),
    )
}

fn find_keys(solver: &mut Solver, game: &Game, moves: u32, progress: &mut dyn FnMut(Progress)) -> Solution {
    let mut solution = Solution::default();
    let root_moves = if game.ending().is_none() { game.position().legal_moves() } else { MoveList::new() };
    for length in 1..=moves.min(MAX_MATE_MOVES) {
        for (index, &mv) in root_moves.iter().enumerate() {
            progress(Progress::Proving { length, tried: index });
            let Ok(is_key) = solver.is_lost(&game.position().play_unchecked(mv), length - 1) else {
                return solution;
            };
            if is_key {
                solution.mate = Some(length);
                solution.keys.push(mv);
            }
        }
        if solution.mate.is_some() {
            break;
        }
        solution.refuted = length;
    }
    let play_nodes = (solver.nodes * PLAY_EFFORT).max(LEAST_PLAY_NODES);
    solver.node_limit = solver.node_limit.min(solver.nodes + play_nodes);
    let play_after = |&key: &Move| play::after(solver, game.position(), key, solution.mate?, 0).ok();
    solution.play = solution.keys.iter().map_while(play_after).collect();
    Solution { is_complete: true, ..solution }
}
