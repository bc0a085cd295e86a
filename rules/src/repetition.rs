//! Finding, from keys alone, a move that would repeat a position (Marcel van Kervinck's cuckoo method).

use once_cell::sync::Lazy;

use crate::{Bitboard, Move, Piece, Position, Role, Square, attacks, zobrist};

/// What a change of turn alone does to a key.
pub const SIDE_KEY: u64 = zobrist::BLACK_TO_MOVE;

const SLOTS: usize = 8192;

/// The 3,668 moves of pieces other than pawns, each in one of the two slots of its change of key.
struct Cuckoo {
    keys: [u64; SLOTS],
    moves: [Option<Move>; SLOTS],
}

#[inline(always)]
fn slots(key: u64) -> [usize; 2] {
    [key as usize % SLOTS, (key >> 16) as usize % SLOTS]
}

static CUCKOO: Lazy<Box<Cuckoo>> = Lazy::new(|| {
    let mut table = Box::new(Cuckoo { keys: [0; SLOTS], moves: [None; SLOTS] });
    for piece in Piece::ALL.into_iter().filter(|piece| piece.role() != Role::Pawn) {
        for from in Square::ALL {
            for to in attacks::of(piece, from, Bitboard::EMPTY).into_iter().filter(|&to| to > from) {
                let mut key = zobrist::piece(piece, from) ^ zobrist::piece(piece, to) ^ SIDE_KEY;
                let mut homeless = Some(Move::normal(from, to));
                let mut slot = slots(key)[0];
                while homeless.is_some() {
                    std::mem::swap(&mut table.keys[slot], &mut key);
                    std::mem::swap(&mut table.moves[slot], &mut homeless);
                    slot ^= slots(key)[0] ^ slots(key)[1];
                }
            }
        }
    }
    table
});

/// Whether moving one piece along a clear path turns `position` into the one with `key`.
#[inline]
pub fn is_one_move_from(position: &Position, key: u64) -> bool {
    let table = &*CUCKOO;
    let change = position.key() ^ key;
    let found =
        slots(change).into_iter().find(|&slot| table.keys[slot] == change).and_then(|slot| table.moves[slot]);
    found.is_some_and(|mv| (attacks::between(mv.from(), mv.to()) & position.occupied()).is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_holds_every_reversible_move() {
        assert_eq!(CUCKOO.moves.iter().flatten().count(), 3668);
        let key = |fen: &str| fen.parse::<Position>().unwrap().key();
        let position = "4k3/8/8/8/8/8/8/R1N1K3 w".parse().unwrap();
        assert!(is_one_move_from(&position, key("4k3/8/8/8/8/8/8/1RN1K3 b")));
        assert!(!is_one_move_from(&position, key("4k3/8/8/8/8/8/8/2NRK3 b")));
    }
}
