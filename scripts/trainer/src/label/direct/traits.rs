//! What the policy sees of a move. Each trait is an index into one table of strengths.

use tabiya_rules::{Bitboard, Color, Move, Position, Role, Square, attacks};

const ROLES: usize = Role::ALL.len();
const PHASES: usize = 4;
const PIECES_PER_PHASE: usize = 8;
/// Whether a square is attacked, attacked by a cheaper piece, and defended.
const DANGERS: usize = 8;

/// How many values each trait has, in the order of [`Scene::traits`].
const SIZES: [usize; 8] = [
    ROLES * 64 * 64,
    PHASES * ROLES * 64,
    PHASES * ROLES * 64,
    PHASES * ROLES * DANGERS * (ROLES + 1) * 2,
    ROLES * DANGERS * 4,
    PHASES * ROLES * 8 * 8,
    PHASES * ROLES * 32,
    DANGERS * (ROLES + 1) * 2,
];

/// The size of the table, which a mask keeps every index within.
pub const VALUES: usize = first_value(SIZES.len()).next_power_of_two();

const fn first_value(of: usize) -> usize {
    if of == 0 { 0 } else { first_value(of - 1) + SIZES[of - 1] }
}

pub type Traits = [u16; SIZES.len()];

/// What is gathered once for all the moves of a position.
pub struct Scene<'a> {
    position: &'a Position,
    phase: usize,
    flip: usize,
    last_target: Option<Square>,
    their_king: Square,
    theirs: Reach,
    ours: Reach,
    /// By role: the squares from which it would give check, and attack a dearer or an unguarded piece.
    checks: [Bitboard; ROLES],
    threats: [Bitboard; ROLES],
    /// The squares that no enemy pawn can ever attack or block.
    beyond_pawns: Bitboard,
    /// The files without a pawn of the mover's.
    open_files: Bitboard,
}

/// The squares that one side attacks.
struct Reach {
    once: Bitboard,
    twice: Bitboard,
    /// By role: those that a cheaper piece attacks.
    by_cheaper: [Bitboard; ROLES],
}

impl Reach {
    #[inline(always)]
    fn new(position: &Position, color: Color) -> Self {
        let occupied = position.occupied();
        let ahead = position.pieces(color, Role::Pawn).forward(color);
        let mut reach = Self {
            once: ahead.east() | ahead.west(),
            twice: ahead.east() & ahead.west(),
            by_cheaper: [Bitboard::EMPTY; ROLES],
        };
        reach.by_cheaper[Role::Knight] = reach.once;
        reach.by_cheaper[Role::Bishop] = reach.once;
        reach.add(position.pieces(color, Role::Knight), attacks::knight);
        reach.add(position.pieces(color, Role::Bishop), |from| attacks::bishop(from, occupied));
        reach.by_cheaper[Role::Rook] = reach.once;
        reach.add(position.pieces(color, Role::Rook), |from| attacks::rook(from, occupied));
        reach.by_cheaper[Role::Queen] = reach.once;
        reach.add(position.pieces(color, Role::Queen), |from| attacks::queen(from, occupied));
        reach.add(position.pieces(color, Role::King), attacks::king);
        reach
    }

    #[inline(always)]
    fn add(&mut self, pieces: Bitboard, attacks: impl Fn(Square) -> Bitboard) {
        for squares in pieces.into_iter().map(attacks) {
            self.twice |= self.once & squares;
            self.once |= squares;
        }
    }
}

/// By role: the squares from which a piece of `color` would attack `target`.
#[inline(always)]
fn attacking_squares(position: &Position, color: Color, target: Square) -> [Bitboard; ROLES] {
    let diagonal = attacks::bishop(target, position.occupied());
    let straight = attacks::rook(target, position.occupied());
    let by_pawn = attacks::pawn(!color, target);
    [by_pawn, attacks::knight(target), diagonal, straight, diagonal | straight, attacks::king(target)]
}

impl<'a> Scene<'a> {
    pub fn new(position: &'a Position, last_move: Option<Move>) -> Self {
        let us = position.side_to_move();
        let theirs = Reach::new(position, !us);
        let their_king = position.king(!us);

        let their_men = position.by_color(!us) ^ their_king;
        let unguarded = their_men & !theirs.once;
        let mut threats = [Bitboard::EMPTY; ROLES];
        for target in unguarded | their_men & position.straight_sliders() {
            let prey = position.piece_at(target).map_or(0, |piece| piece.role().index());
            for (role, squares) in attacking_squares(position, us, target).into_iter().enumerate() {
                let is_threat = role != prey && (role < prey || unguarded.contains(target));
                threats[role] |= if is_threat { squares } else { Bitboard::EMPTY };
            }
        }
        threats[Role::Pawn] |= attacks::pawns(!us, their_men & !position.by_role(Role::Pawn));

        let their_span = position.pieces(!us, Role::Pawn).front_span(!us);
        let our_pawns = position.pieces(us, Role::Pawn);
        Self {
            position,
            phase: (position.occupied().count() as usize - 1) / PIECES_PER_PHASE,
            flip: super::mirror::flip(us, position.king(us)),
            last_target: last_move.map(Move::to),
            their_king,
            theirs,
            ours: Reach::new(position, us),
            checks: attacking_squares(position, us, their_king),
            threats,
            beyond_pawns: !(their_span | their_span.east() | their_span.west()),
            open_files: !(our_pawns | our_pawns.front_span(us) | our_pawns.front_span(!us)),
        }
    }

    #[inline(always)]
    pub fn traits(&self, mv: Move) -> Traits {
        let from = mv.from();
        let to = mv.to();
        let role = self.position.piece_at(from).map_or(0, |piece| piece.role().index());
        let victim = self.position.piece_at(to).map_or(ROLES, |piece| piece.role().index());
        let has = |squares: Bitboard, square: Square| usize::from(squares.contains(square));
        let danger = |square: Square, defended: Bitboard| {
            has(self.theirs.once, square)
                + 2 * has(self.theirs.by_cheaper[role], square)
                + 4 * has(defended, square)
        };
        // Any move but a pawn's push goes to a square that the piece itself attacks.
        let is_push = role == Role::Pawn.index() && victim == ROLES;
        let defended = if is_push { self.ours.once } else { self.ours.twice };
        let ground = |square: Square| has(self.beyond_pawns, square) + 2 * has(self.open_files, square);
        let is_weak_promotion = mv.promotion().is_some_and(|role| role != Role::Queen);

        let origin = from.index() ^ self.flip;
        let target = to.index() ^ self.flip;
        let mover = self.phase * ROLES + role;
        let exchange = danger(to, defended) * (ROLES + 1) + victim;
        let effects =
            has(self.checks[role], to) + 2 * has(self.threats[role], to) + 4 * has(self.threats[role], from);
        let values = [
            (role * 64 + origin) * 64 + target,
            mover * 64 + origin,
            mover * 64 + target,
            (mover * DANGERS * (ROLES + 1) + exchange) * 2 + usize::from(self.last_target == Some(to)),
            (role * DANGERS + danger(from, self.ours.once)) * 4 + ground(from),
            (mover * 8 + usize::from(self.their_king.distance(from))) * 8
                + usize::from(self.their_king.distance(to)),
            (mover * 8 + effects) * 4 + ground(to),
            // The exchange again, without the phase and the role, so that a rare capture learns from its kin.
            exchange * 2 + usize::from(is_weak_promotion),
        ];
        let mut traits = Traits::default();
        let mut first = 0;
        for index in 0..SIZES.len() {
            traits[index] = (first + values[index]) as u16;
            first += SIZES[index];
        }
        traits
    }
}
