//! Chess problems: the key of a mate, and the play that follows it.

mod play;
mod prover;

use std::time::Duration;

use tabiya_rules::{Game, Move, MoveList};

use crate::platform::Resident;
use crate::search::Signals;
pub use play::{Attack, Defence};
pub use prover::MAX_MATE_MOVES;
use prover::Solver;

/// Working out the play may take this many times the nodes of the proof, and at least so many.
const PLAY_EFFORT: (u64, u64) = (3, 2_000_000);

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

/// Proves the shortest mate by the side to move in up to `moves`, with every key move, or that there is none.
/// The defender may claim any draw on the way. `progress` hears of each length, and of the first moves tried at it.
///
/// ```
/// let game = tabiya::Game::new("7k/8/5K2/8/8/8/8/R7 w".parse()?);
/// let solution = tabiya::solve(&game, 3, None, &tabiya::Signals::new(), |_, _| {});
/// assert_eq!((solution.mate, solution.keys.len()), (Some(2), 2));
/// # Ok::<(), tabiya::rules::FenError>(())
/// ```
pub fn solve(
    game: &Game,
    moves: u32,
    time: Option<Duration>,
    signals: &Signals,
    mut progress: impl FnMut(u32, usize),
) -> Solution {
    // A long mate recurses deeply, so it gets a stack of its own.
    let Ok(mut thread) = Resident::spawn(Solver::new(game, time, signals)) else {
        return Solution::default();
    };
    let game = game.clone();
    thread.call(
        move |solver, tell| find_keys(solver, &game, moves, tell),
        |news| news.into_iter().for_each(|(length, tried)| progress(length, tried)),
    )
}

fn find_keys(
    solver: &mut Solver,
    game: &Game,
    moves: u32,
    progress: &mut dyn FnMut((u32, usize)),
) -> Solution {
    let mut solution = Solution::default();
    let root_moves = if game.ending().is_none() { game.position().legal_moves() } else { MoveList::new() };
    for length in 1..=moves.min(MAX_MATE_MOVES) {
        for (index, &mv) in root_moves.iter().enumerate() {
            progress((length, index));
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
    solver.node_limit = solver.nodes + (solver.nodes * PLAY_EFFORT.0).max(PLAY_EFFORT.1);
    let play_after = |&key: &Move| play::after(solver, game.position(), key, solution.mate?, 0).ok();
    solution.play = solution.keys.iter().map_while(play_after).collect();
    Solution { is_complete: true, ..solution }
}
