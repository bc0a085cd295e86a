//! Listing the inputs that are on, and those that a move switches on and off.

use tabiya_rules::{Bitboard, Square, attacks};

use super::numbering::Couple;
use super::{Board, View};

/// A piece has a placement, and at most 16 links and 17 pairs, which it shares.
const CAPACITY: usize = (32 + 32 * 33_usize / 2).next_power_of_two();
/// So many of a piece's partners are written whether they exist or not, which spares a mispredicted branch.
const USUAL_PARTNERS: usize = 4;

/// Inputs, each as two views see it.
pub struct InputList {
    inputs: [[u16; 2]; CAPACITY],
    length: usize,
    couples: [Couple; CAPACITY],
}

impl Default for InputList {
    fn default() -> Self {
        Self { inputs: [[0; 2]; CAPACITY], length: 0, couples: [Couple::default(); CAPACITY] }
    }
}

impl InputList {
    /// Lists every input that is on for `board`.
    #[inline(always)]
    pub fn fill(&mut self, board: &Board, views: [View; 2]) {
        let mut couples = Couples { list: &mut self.couples, length: 0 };
        couples.add_all(board);
        let count = couples.length;
        self.number(board, board.occupied(), count, views);
    }

    /// Lists the placements alone.
    #[inline(always)]
    pub(crate) fn fill_placements(&mut self, board: &Board, views: [View; 2]) {
        self.number(board, board.occupied(), 0, views);
    }

    /// Lists the inputs that are on for `board` but not for `other`: those of the pieces that `other` lacks,
    /// and the links that its pieces would block.
    #[inline(always)]
    pub(crate) fn fill_difference(&mut self, board: &Board, other: &Board, views: [View; 2]) {
        let changed = board.differences(other);
        let mut couples = Couples { list: &mut self.couples, length: 0 };
        couples.add_those_of(board, changed & board.occupied());
        couples.add_those_across(board, changed & !board.occupied(), !changed);
        let count = couples.length;
        self.number(board, changed & board.occupied(), count, views);
    }

    #[inline(always)]
    fn number(&mut self, board: &Board, placements: Bitboard, couples: usize, [first, second]: [View; 2]) {
        let mut length = 0;
        for square in placements {
            let piece = board.piece(square);
            self.inputs[length % CAPACITY] =
                [first.placement(piece, square), second.placement(piece, square)];
            length += 1;
        }
        for &couple in &self.couples[..couples] {
            let pieces = couple.pieces(board);
            self.inputs[length % CAPACITY] = [first.couple(couple, pieces), second.couple(couple, pieces)];
            length += 1;
        }
        self.length = length;
    }

    /// The inputs listed.
    #[inline(always)]
    pub fn as_slice(&self) -> &[[u16; 2]] {
        &self.inputs[..self.length]
    }
}

struct Couples<'a> {
    list: &'a mut [Couple; CAPACITY],
    length: usize,
}

impl Couples<'_> {
    /// Adds every couple of the board, once. Asking each attacker is quicker than asking each piece for all its links.
    #[inline(always)]
    fn add_all(&mut self, board: &Board) {
        board.for_each_group(
            #[inline(always)]
            |are_pawns, square, partners| self.add_partners(are_pawns, square, partners),
        );
    }

    /// Adds each couple that one of these pieces has a part in, once.
    #[inline(always)]
    fn add_those_of(&mut self, board: &Board, squares: Bitboard) {
        let mut others = Bitboard::FULL;
        for square in squares {
            others ^= square;
            self.add_partners(false, square, board.links(square) & others);
            self.add_partners(true, square, board.pawn_partners(square) & others);
        }
    }

    #[inline(always)]
    fn add_partners(&mut self, are_pawns: bool, square: Square, Bitboard(mut partners): Bitboard) {
        let mut next = self.length;
        self.length += partners.count_ones() as usize;
        loop {
            for slot in &mut self.list[next..][..USUAL_PARTNERS] {
                *slot = Couple::new(are_pawns, square, partners.trailing_zeros());
                partners &= partners.wrapping_sub(1);
            }
            next += USUAL_PARTNERS;
            if partners == 0 {
                return;
            }
        }
    }

    /// Adds each link between pieces of `among` that runs across one of these empty squares, once.
    #[inline(always)]
    fn add_those_across(&mut self, board: &Board, squares: Bitboard, among: Bitboard) {
        let mut done = Bitboard::EMPTY;
        for square in squares {
            let (sliders, mut ends) = board.in_sight(square, among);
            for slider in sliders {
                ends ^= slider;
                let opposite = attacks::line(slider, square) & ends;
                let is_listed = done.any()
                    && opposite.first().is_some_and(|end| (attacks::between(slider, end) & done).any());
                self.list[self.length % CAPACITY] = Couple::new(false, slider, opposite.0.trailing_zeros());
                self.length += usize::from(opposite.any() & !is_listed);
            }
            done |= square;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use tabiya_rules::{Color, Piece, Position, Role};

    use super::*;
    use crate::eval::inputs::INPUTS;

    /// The couples of a position, straight from their definition.
    fn couples(position: &Position) -> Vec<[(Square, Piece); 2]> {
        let attacks = |(from, piece), (to, _)| attacks::of(piece, from, position.occupied()).contains(to);
        let is_couple = |&[a, b]: &[(Square, Piece); 2]| match (a.1.role(), b.1.role()) {
            (Role::King, _) | (_, Role::King) => false,
            (Role::Pawn, Role::Pawn) => a.0.file().index().abs_diff(b.0.file().index()) <= 1,
            _ => attacks(a, b) || attacks(b, a),
        };
        let pairs = position.placements().flat_map(|a| position.placements().map(move |b| [a, b]));
        pairs.filter(|[a, b]| a.0 < b.0).filter(is_couple).collect()
    }

    #[test]
    fn each_attack_and_each_pair_has_an_input_of_its_own() {
        let (mut rng, mut meanings) = (fastrand::Rng::with_seed(2), HashMap::new());
        let (view, mut list) = (View::new(Color::White, Square::A1), InputList::default());
        let next = |position: &Position| match rng.choice(position.legal_moves()) {
            Some(mv) if position.fullmove_number() < 60 => Some(position.play_unchecked(mv)),
            _ => Position::chess960(rng.u16(0..960)),
        };
        for position in std::iter::successors(Some(Position::start()), next).take(4000) {
            let mut expected: Vec<_> =
                position.placements().map(|(square, piece)| view.placement(piece, square)).collect();
            for couple @ [(a, on_a), (b, on_b)] in couples(&position) {
                let are_pawns = on_a.role() == Role::Pawn && on_b.role() == Role::Pawn;
                let input = view.couple(Couple::new(are_pawns, b, a as u32), [on_b, on_a]);
                assert!((7680..INPUTS).contains(&input.into()));
                assert_eq!(*meanings.entry(input).or_insert(couple), couple);
                expected.push(input);
            }
            list.fill(&Board::new(&position), [view; 2]);
            let mut listed: Vec<_> = list.as_slice().iter().map(|inputs| inputs[0]).collect();
            listed.sort_unstable();
            expected.sort_unstable();
            assert_eq!(listed, expected, "{position}");
        }
    }
}
