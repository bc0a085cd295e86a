//! Move ordering. Each stage is generated only when the earlier ones have failed to cut off.

use arrayvec::ArrayVec;
use tabiya_rules::{MAX_MOVES, Move, MoveList, MoveSet, Position};

use super::exchange;
use super::histories::{Histories, Played, Surroundings, mover};
use super::threats::{Threats, checking_squares};
use crate::params;
use crate::platform::memory::PREFETCH_WAITS;

/// Where a prefetch waits, several take little longer than one.
pub(crate) const PEEKED_MOVES: usize = if PREFETCH_WAITS { 3 } else { 1 };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Stored,
    ListNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// Moves with their order scores, taken out best first. Most nodes need only the first few, so it never sorts.
#[derive(Default)]
struct Ranking {
    moves: MoveList,
    /// The score above the move's index, so that a plain maximum, which vectorises, finds both.
    keys: ArrayVec<i32, MAX_MOVES>,
}

const INDEX_BITS: u32 = MAX_MOVES.ilog2() + 1;
const INDEX_MASK: i32 = (1 << INDEX_BITS) - 1;

impl Ranking {
    #[inline(always)]
    fn fill(&mut self, position: &Position, set: MoveSet, score: impl Fn(Move) -> i32) {
        position.generate(set, &mut self.moves);
        self.keys.clear();
        for (index, &mv) in self.moves.iter().enumerate() {
            self.keys.push(score(mv) << INDEX_BITS | index as i32);
        }
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<(Move, i32)> {
        let last = *self.keys.last()?;
        let best = self.keys.iter().fold(i32::MIN, |best, &key| best.max(key));
        let index = best & INDEX_MASK;
        self.keys[index as usize] = last & !INDEX_MASK | index;
        self.keys.pop();
        Some((self.moves.swap_remove(index as usize), best >> INDEX_BITS))
    }
}

pub(crate) struct MovePicker {
    stage: Stage,
    stored: Option<Move>,
    wants_quiets: bool,
    ranking: Ranking,
    bad_noisy: MoveList,
    bad_noisy_taken: usize,
    /// What a noisy move must win to count as good, if not judged by its order score.
    threshold: Option<i32>,
    /// The quiet moves that have left the ranking early, the next one last.
    peeked: ArrayVec<Move, PEEKED_MOVES>,
}

impl MovePicker {
    /// Picks every move, starting with `stored`, which must be legal.
    #[inline(always)]
    pub(crate) fn new(stored: Option<Move>) -> Self {
        let ranking = Ranking::default();
        let bad_noisy = MoveList::new();
        Self {
            stage: Stage::Stored,
            stored,
            wants_quiets: true,
            ranking,
            bad_noisy,
            bad_noisy_taken: 0,
            threshold: None,
            peeked: ArrayVec::new(),
        }
    }

    /// Counts as good only the noisy moves that win `threshold`, and leaves out the quiet ones.
    #[inline(always)]
    pub(crate) fn only_noisy(&mut self, threshold: i32) {
        self.threshold = Some(threshold);
        self.skip_quiets();
    }

    #[inline(always)]
    pub(crate) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Whether the last move picked loses its exchange.
    #[inline(always)]
    pub(crate) fn is_at_bad_noisy(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    /// The stored move, then the good noisy moves.
    #[inline(always)]
    pub(crate) fn next_promising(&mut self, position: &Position, histories: &Histories) -> Option<Move> {
        if self.stage == Stage::Stored {
            self.stage = Stage::ListNoisy;
            if self.stored.is_some() {
                return self.stored;
            }
        }
        if self.stage == Stage::ListNoisy {
            self.stage = Stage::GoodNoisy;
            self.ranking.fill(
                position,
                MoveSet::Noisy,
                #[inline(always)]
                |mv| {
                    exchange::gain(position, mv) * params::order_victim()
                        + histories.of_noisy(Played::new(position, mv))
                },
            );
        }
        while let Some((mv, score)) = self.ranking.take_best() {
            if Some(mv) == self.stored {
                continue;
            }
            if exchange::wins_at_least(position, mv, self.least_gain(position, mv, score)) {
                return Some(mv);
            }
            self.bad_noisy.push(mv);
        }
        None
    }

    /// What a noisy move must win in its exchange to count as good. A good record lets it lose more.
    #[inline(always)]
    fn least_gain(&self, position: &Position, mv: Move, score: i32) -> i32 {
        let Some(threshold) = self.threshold else { return -score / params::order_good_capture_divisor() };
        let history = score - exchange::gain(position, mv) * params::order_victim();
        threshold - history / params::threshold_history_divisor()
    }

    /// The promising moves, then the quiet ones, then the bad noisy ones.
    #[inline(always)]
    pub(crate) fn next(
        &mut self,
        position: &Position,
        histories: &Histories,
        around: &Surroundings,
        threats: &Threats,
    ) -> Option<Move> {
        if !matches!(self.stage, Stage::Quiet | Stage::BadNoisy) {
            if let Some(mv) = self.next_promising(position, histories) {
                return Some(mv);
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.list_quiets(position, histories, around, threats);
            }
        }
        if self.stage == Stage::Quiet {
            while self.wants_quiets
                && let Some(mv) = self.next_quiet()
            {
                if Some(mv) != self.stored {
                    return Some(mv);
                }
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy_taken += 1;
        self.bad_noisy.get(self.bad_noisy_taken - 1).copied()
    }

    #[inline(always)]
    fn next_quiet(&mut self) -> Option<Move> {
        if self.peeked.is_empty() { Some(self.ranking.take_best()?.0) } else { self.peeked.pop() }
    }

    /// The quiet moves that come next, or none while some that it has named are still to come.
    #[inline(always)]
    pub(crate) fn peek_quiets(&mut self) -> &[Move] {
        if self.stage != Stage::Quiet || !self.wants_quiets || !self.peeked.is_empty() {
            return &[];
        }
        while !self.peeked.is_full()
            && let Some((mv, _)) = self.ranking.take_best()
        {
            self.peeked.push(mv);
        }
        self.peeked.reverse();
        &self.peeked
    }

    #[inline(always)]
    fn list_quiets(
        &mut self,
        position: &Position,
        histories: &Histories,
        around: &Surroundings,
        threats: &Threats,
    ) {
        let dangers = threats.by_cheaper_pieces();
        let checks = checking_squares(position);
        let attacks = threats.counter_threats(position);
        self.ranking.fill(
            position,
            MoveSet::Quiet,
            #[inline(always)]
            |mv| {
                let piece = mover(position, mv);
                let danger = dangers[piece.role()];
                let escapes = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
                let checks_safely = (checks[piece.role()] & !danger).contains(mv.to());
                histories.for_ordering(around, piece, mv)
                    + escapes
                        * exchange::value(piece.role()).min(exchange::value(tabiya_rules::Role::Rook))
                        * params::order_threat()
                    + i32::from(attacks[piece.role()].contains(mv.to())) * params::order_attack()
                    + i32::from(checks_safely) * params::order_check()
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_legal_move_comes_once_and_in_its_stage() {
        let position: Position =
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq".parse().unwrap();
        let named = |text| position.parse_move(text).unwrap();
        let histories = bytemuck::zeroed_box::<Histories>();
        let mut picker = MovePicker::new(Some(named("a3")));
        let next = || picker.next(&position, &histories, &Surroundings::default(), &Threats::new(&position));
        let picked: Vec<_> = std::iter::from_fn(next).collect();

        assert_eq!(picked[..2], [named("a3"), named("Bxa6")]);
        assert!(position.is_noisy(*picked.last().unwrap()));
        assert_eq!(picked.len(), 48);
        assert!(position.legal_moves().iter().all(|mv| picked.contains(mv)));
    }

    #[test]
    fn the_moves_peeked_at_are_the_next_ones_and_keep_their_order() {
        let position = Position::start();
        let histories = bytemuck::zeroed_box::<Histories>();
        let threats = Threats::new(&position);
        let next =
            |picker: &mut MovePicker| picker.next(&position, &histories, &Surroundings::default(), &threats);
        let mut plain = MovePicker::new(None);
        let order: Vec<_> = std::iter::from_fn(|| next(&mut plain)).collect();

        let mut picker = MovePicker::new(None);
        assert!(picker.peek_quiets().is_empty());
        let mut named = Vec::new();
        for &mv in &order {
            assert_eq!(next(&mut picker), Some(mv));
            named.extend(picker.peek_quiets().iter().rev().copied());
        }
        assert_eq!(named, order[1..]);
    }
}
