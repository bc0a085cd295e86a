//! Listing the inputs that are on, and those that a move switches on and off.

use tabiya_rules::{Bitboard, Color, Square, attacks};

use super::board::Board;
use super::numbering::{Couple, Input, View};
use super::passers::passed_pawns;

/// A piece has a placement, a pawn two kings, and each at most 16 links and 17 pairs, which it shares.
const CAPACITY: usize = (3 * 32 + 32 * 33_usize / 2).next_power_of_two();
/// So many of a piece's partners are written whether they exist or not, which spares a mispredicted branch.
const USUAL_PARTNERS: usize = 4;

/// A board, with all that the inputs are read from.
#[derive(Clone)]
pub struct Scene {
    pub(crate) board: Board,
    pub(crate) views: [View; 2],
    pub(crate) kings: [Square; 2],
    passers: Bitboard,
}

impl Scene {
    /// Looks at a board from both sides.
    #[inline(always)]
    pub fn new(board: Board) -> Self {
        let kings = [board.king(Color::White), board.king(Color::Black)];
        let views = [View::new(Color::White, kings[0]), View::new(Color::Black, kings[1])];
        Self { views, kings, passers: passed_pawns(&board), board }
    }
}

/// Inputs, each as two views see it.
pub struct InputList {
    inputs: [[Input; 2]; CAPACITY],
    length: usize,
    couples: [Couple; CAPACITY],
}

impl Default for InputList {
    fn default() -> Self {
        Self { inputs: [[0; 2]; CAPACITY], length: 0, couples: [Couple::default(); CAPACITY] }
    }
}

impl InputList {
    /// Lists every input that is on, in White's view and in Black's.
    #[cfg(any(test, feature = "training"))]
    #[inline(always)]
    pub fn fill(&mut self, scene: &Scene) {
        self.fill_relations(scene);
        self.add_placements(&scene.board, scene.board.occupied(), scene.views, drop);
    }

    /// Lists all but the placements.
    #[inline(always)]
    pub(crate) fn fill_relations(&mut self, scene: &Scene) {
        let mut couples = Couples { list: &mut self.couples, length: 0 };
        couples.add_all(&scene.board);
        let count = couples.length;
        self.length = 0;
        self.add_couples(&scene.board, count, scene.views, drop);
        self.add_passers(scene, [scene.passers; 2]);
    }

    /// Lists the placements that `board` has and `other` lacks.
    #[inline(always)]
    pub(crate) fn fill_placements(&mut self, board: &Board, other: &Board, view: View) {
        self.length = 0;
        self.add_placements(board, board.differences(other) & board.occupied(), [view; 2], drop);
    }

    /// Lists the inputs that are on for `scene` but not for `other`: those of the pieces that `other` lacks,
    /// the links that its pieces would block, and the passed pawns that are new or whose king has moved.
    /// `listed` hears of each placement and couple as soon as it is known.
    #[inline(always)]
    pub(crate) fn fill_difference(
        &mut self,
        scene: &Scene,
        other: &Scene,
        views: [View; 2],
        listed: impl Fn(Input) + Copy,
    ) {
        let board = &scene.board;
        let changed = board.differences(&other.board);
        let mut couples = Couples { list: &mut self.couples, length: 0 };
        couples.add_those_of(board, changed & board.occupied());
        couples.add_those_across(board, changed & !board.occupied(), !changed);
        let count = couples.length;
        self.length = 0;
        self.add_placements(board, changed & board.occupied(), views, listed);
        self.add_couples(board, count, views, listed);
        let new = scene.passers & (changed | !other.passers);
        let with = |king: usize| if scene.kings[king] == other.kings[king] { new } else { scene.passers };
        self.add_passers(scene, [with(0), with(1)]);
    }

    #[inline(always)]
    fn add_placements(&mut self, board: &Board, squares: Bitboard, views: [View; 2], listed: impl Fn(Input)) {
        for square in squares {
            self.push(views, |view| view.placement(board.piece(square), square), &listed);
        }
    }

    /// Numbers the first `count` of `self.couples`.
    #[inline(always)]
    fn add_couples(&mut self, board: &Board, count: usize, views: [View; 2], listed: impl Fn(Input)) {
        for index in 0..count {
            let couple = self.couples[index % CAPACITY];
            self.push(views, |view| view.couple(couple, couple.pieces(board)), &listed);
        }
    }

    /// Adds passed pawns: some with White's king, and some with Black's.
    #[inline(always)]
    fn add_passers(&mut self, scene: &Scene, [white, black]: [Bitboard; 2]) {
        // With one loop for both, only one exit can be mispredicted.
        let mut bits = u128::from(white.0) | u128::from(black.0) << 64;
        while bits != 0 {
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            let pawn = Square::ALL[bit % 64];
            let owner = scene.board.piece(pawn).color();
            let king = Color::ALL[bit / 64];
            self.push(scene.views, |view| view.passer((owner, pawn), (king, scene.kings[king])), drop);
        }
    }

    #[inline(always)]
    fn push(&mut self, [first, second]: [View; 2], number: impl Fn(View) -> Input, listed: impl Fn(Input)) {
        let inputs = [number(first), number(second)];
        listed(inputs[0]);
        listed(inputs[1]);
        self.inputs[self.length % CAPACITY] = inputs;
        self.length += 1;
    }

    /// The inputs listed.
    #[inline(always)]
    pub fn as_slice(&self) -> &[[Input; 2]] {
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

    use tabiya_rules::{Piece, Position, Role};

    use super::*;
    use crate::eval::inputs::numbering::COUPLES;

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
        let mut rng = fastrand::Rng::with_seed(2);
        let mut meanings = HashMap::new();
        let view = View::new(Color::White, Square::A1);
        let mut list = InputList::default();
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
                assert!(COUPLES.contains(&(input as usize)));
                assert_eq!(*meanings.entry(input).or_insert(couple), couple);
                expected.push(input);
            }
            list.fill(&Scene { views: [view; 2], ..Scene::new(Board::new(&position)) });
            let mut listed: Vec<_> = list.as_slice().iter().map(|inputs| inputs[0]).collect();
            listed.retain(|&input| (input as usize) < COUPLES.end);
            listed.sort_unstable();
            expected.sort_unstable();
            assert_eq!(listed, expected, "{position}");
        }
    }
}
