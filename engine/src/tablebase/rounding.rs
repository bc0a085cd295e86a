//! A distance table may give one ply too few. Where that ply decides, the lines are searched out.

use std::collections::HashMap;

use tabiya_rules::Position;

use super::Prober;

/// The most positions for one move. That takes some hundredths of a second.
const BUDGET: usize = 2000;

pub(super) struct Countdown<'a> {
    prober: &'a Prober,
    known: HashMap<(u64, bool, u32), bool>,
    probes: usize,
}

impl<'a> Countdown<'a> {
    pub(super) fn new(prober: &'a Prober) -> Self {
        Self { prober, known: HashMap::new(), probes: 0 }
    }

    /// Whether the side that wins this position comes to its capture, pawn move or mate within so many plies. `None` if
    /// that is still open when the budget is spent.
    pub(super) fn is_in_time(&mut self, position: &Position, is_winning: bool, plies: u32) -> Option<bool> {
        if let Some(&known) = self.known.get(&(position.key(), is_winning, plies)) {
            return Some(known);
        }
        self.probes = Some(self.probes + 1).filter(|&probes| probes <= BUDGET)?;
        let distance = self.prober.distance_to_zeroing(position)?;
        let answer = match distance.unsigned_abs() {
            _ if position.is_checkmate() => !is_winning,
            _ if distance == 0 || (distance > 0) != is_winning => false,
            least if least != plies => least < plies,
            _ => self.by_moves(position, is_winning, plies)?,
        };
        self.known.insert((position.key(), is_winning, plies), answer);
        Some(answer)
    }

    /// The winner needs one move that is in time, and the loser one that is not.
    fn by_moves(&mut self, position: &Position, is_winning: bool, plies: u32) -> Option<bool> {
        for mv in position.legal_moves() {
            let child = position.play_unchecked(mv);
            let is_in_time = match child.halfmove_clock() {
                0 => self.prober.distance_on_arrival(&child)? == if is_winning { -1 } else { 1 },
                _ => self.is_in_time(&child, !is_winning, plies - 1)?,
            };
            if is_in_time == is_winning {
                return Some(is_in_time);
            }
        }
        Some(!is_winning)
    }
}
