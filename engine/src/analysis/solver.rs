//! Proving mates: a search that prunes nothing, so that both its "yes" and its "no" are proofs.

use std::time::Duration;

use tabiya_rules::{Game, Move, MoveList, MoveSet, Position};

use crate::history::{self, History};
use crate::platform::{self, Resident, Stopwatch};
use crate::search::Signals;

/// The longest mate that can be asked for, in moves.
pub const MAX_MATE_MOVES: u32 = 100;
const TABLE_SLOTS: usize = 1 << 20;
const NODES_BETWEEN_POLLS: u64 = 256;

/// What [`solve`] has proved.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The length of the shortest mate, once one is proved.
    pub mate: Option<u32>,
    /// The first moves that mate in that many moves.
    pub keys: Vec<Move>,
    /// There is proved to be no mate in up to this many moves.
    pub refuted: u32,
    /// False if the search was cut short. There may then be a longer mate, or more keys.
    pub is_complete: bool,
}

struct Stopped;

/// What is proved about a position with the attacker to move.
#[derive(Clone, Copy, Default)]
struct Fact {
    key: u64,
    no_mate_within: u8,
    /// Zero while no mate is known.
    mate_within: u8,
}

struct Solver {
    facts: Vec<Fact>,
    /// The last move that worked for each side, by the moves left. It usually works again.
    attacks: [Option<Move>; MAX_MATE_MOVES as usize + 1],
    defences: [Option<Move>; MAX_MATE_MOVES as usize + 1],
    history: History,
    nodes: u64,
    started: Stopwatch,
    time: Option<Duration>,
    signals: Signals,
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
    let (facts, none) = (vec![Fact::default(); TABLE_SLOTS], [None; MAX_MATE_MOVES as usize + 1]);
    let (history, started, signals) = (History::new(game), Stopwatch::start(), signals.clone());
    let solver = Solver { facts, attacks: none, defences: none, history, nodes: 0, started, time, signals };
    // A long mate recurses deeply, so it gets a stack of its own.
    let Ok(mut thread) = Resident::spawn(solver) else { return Solution::default() };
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
    Solution { is_complete: true, ..solution }
}

impl Solver {
    /// Whether the attacker, to move, mates within `moves`.
    fn can_mate(&mut self, position: &Position, moves: u32) -> Result<bool, Stopped> {
        self.poll()?;
        if self.is_drawn(position) {
            return Ok(false);
        }
        // The clock belongs to the position only where it can run out.
        let plies_left = history::plies_left(position);
        let clock_key = u64::from(plies_left).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let key = position.key() ^ if 2 * moves > plies_left { clock_key } else { 0 };
        let slot = key as usize % TABLE_SLOTS;
        let mut fact =
            Some(self.facts[slot]).filter(|fact| fact.key == key).unwrap_or(Fact { key, ..Fact::default() });
        let is_known_mate = (1..=moves).contains(&fact.mate_within.into());
        if is_known_mate || moves <= fact.no_mate_within.into() {
            return Ok(is_known_mate);
        }

        let mates = self.find_attack(position, moves)?;
        *if mates { &mut fact.mate_within } else { &mut fact.no_mate_within } = moves as u8;
        self.facts[slot] = fact;
        Ok(mates)
    }

    fn find_attack(&mut self, position: &Position, moves: u32) -> Result<bool, Stopped> {
        let mut attacks = MoveList::new();
        position.generate(MoveSet::All, &mut attacks);
        if moves == 1 {
            return Ok(attacks.iter().any(|&mv| position.play_unchecked(mv).is_checkmate()));
        }
        // Moves that leave few replies are the likeliest to mate, and the cheapest to try.
        let favourite = self.attacks[moves as usize];
        attacks.sort_by_cached_key(|&mv| {
            (Some(mv) != favourite, position.play_unchecked(mv).count_legal_moves())
        });
        for mv in attacks {
            if self.is_lost(&position.play_unchecked(mv), moves - 1)? {
                self.attacks[moves as usize] = Some(mv);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the defender, to move, is mated now or within `moves` more of the attacker's moves.
    fn is_lost(&mut self, position: &Position, moves: u32) -> Result<bool, Stopped> {
        if moves == 0 || self.is_drawn(position) || !position.has_legal_move() {
            return Ok(position.is_checkmate());
        }
        let favourite = self.defences[moves as usize].filter(|&mv| position.is_legal(mv));
        if let Some(mv) = favourite
            && !self.can_mate(&position.play_unchecked(mv), moves)?
        {
            return Ok(false);
        }
        let mut defences = position.legal_moves();
        defences.retain(|mv| Some(*mv) != favourite);
        defences.sort_by_cached_key(|&mv| {
            (position.play_unchecked(mv).count_legal_moves(), !position.is_noisy(mv))
        });
        for mv in defences {
            if !self.can_mate(&position.play_unchecked(mv), moves)? {
                self.defences[moves as usize] = Some(mv);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_drawn(&self, position: &Position) -> bool {
        let may_be_claimed = history::plies_left(position) == 0 || self.history.has_repeats();
        position.has_insufficient_material() || (may_be_claimed && self.history.allows_claim_in(position))
    }

    fn poll(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) {
            return Ok(());
        }
        platform::let_host_run();
        let must_stop =
            self.signals.is_stopped() || self.time.is_some_and(|time| self.started.elapsed() >= time);
        if must_stop { Err(Stopped) } else { Ok(()) }
    }
}
