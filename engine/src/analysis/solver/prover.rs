//! A search that prunes nothing, so that both its "yes" and its "no" are proofs.

use std::time::Duration;

use tabiya_rules::{Game, Move, MoveList, MoveSet, Position};

use crate::draws::{self, RepetitionStack};
use crate::platform::{self, Stopwatch};
use crate::search::Signals;

/// The longest mate that can be asked for, in moves.
pub const MAX_MATE_MOVES: u32 = 100;
const TABLE_SLOTS: usize = 1 << 20;
const NODES_BETWEEN_POLLS: u64 = 256;

pub(super) struct Stopped;

/// What is proved about a position with the attacker to move.
#[derive(Clone, Copy, Default)]
struct Fact {
    key: u64,
    no_mate_within: u8,
    /// Zero while no mate is known.
    mate_within: u8,
}

pub(super) struct Solver {
    facts: Vec<Fact>,
    /// The last move that worked for each side, by the moves left. It usually works again.
    attacks: [Option<Move>; MAX_MATE_MOVES as usize + 1],
    defences: [Option<Move>; MAX_MATE_MOVES as usize + 1],
    repetitions: RepetitionStack,
    pub nodes: u64,
    pub node_limit: u64,
    started: Stopwatch,
    time: Option<Duration>,
    signals: Signals,
}

impl Solver {
    pub(super) fn new(game: &Game, time: Option<Duration>, signals: &Signals) -> Self {
        let facts = vec![Fact::default(); TABLE_SLOTS];
        let none = [None; MAX_MATE_MOVES as usize + 1];
        let repetitions = RepetitionStack::new(game);
        let started = Stopwatch::start();
        let signals = signals.clone();
        Self {
            facts,
            attacks: none,
            defences: none,
            repetitions,
            nodes: 0,
            node_limit: u64::MAX,
            started,
            time,
            signals,
        }
    }

    /// Whether the attacker, to move, mates within `moves`.
    pub(super) fn can_mate(&mut self, position: &Position, moves: u32) -> Result<bool, Stopped> {
        self.poll()?;
        if self.is_drawn(position) {
            return Ok(false);
        }
        // The clock belongs to the position only where it can run out.
        let plies_left = draws::plies_left(position);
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
    pub(super) fn is_lost(&mut self, position: &Position, moves: u32) -> Result<bool, Stopped> {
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
        let may_be_claimed = draws::plies_left(position) == 0 || self.repetitions.has_repeats();
        position.has_insufficient_material() || (may_be_claimed && self.repetitions.allows_claim_in(position))
    }

    fn poll(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) {
            return Ok(());
        }
        platform::let_host_run();
        let must_stop = self.signals.is_stopped()
            || self.nodes > self.node_limit
            || self.time.is_some_and(|time| self.started.elapsed() >= time);
        if must_stop { Err(Stopped) } else { Ok(()) }
    }
}
