//! King and pawn against king, solved backwards from promotion when it is first asked about.

use once_cell::sync::Lazy;
use tabiya_rules::{Bitboard, Color, Position, Rank, Role, Square, attacks};

/// The squares of Black's king on which White wins: by White's pawn, White's king, and the side to move.
type Wins = [[[Bitboard; 2]; 64]; 64];

static WINS: Lazy<Box<Wins>> = Lazy::new(solve);

/// Whether `attacker` wins, if it has one pawn and the other side nothing.
pub(super) fn is_won(position: &Position, attacker: Color) -> Option<bool> {
    let pawn = position.pieces(attacker, Role::Pawn).first().filter(|_| position.occupied().count() == 3)?;
    let [pawn, king, defender] =
        [pawn, position.king(attacker), position.king(!attacker)].map(|square| square.relative_to(attacker));
    Some(WINS[pawn][king][usize::from(position.side_to_move() != attacker)].contains(defender))
}

fn solve() -> Box<Wins> {
    let mut wins: Box<Wins> = vec![[[Bitboard::EMPTY; 2]; 64]; 64].try_into().expect("there are 64 squares");
    // A pawn never goes back, so each of its squares needs only those ahead.
    for pawn in Square::ALL.into_iter().rev().filter(|&square| !Bitboard::BACK_RANKS.contains(square)) {
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for king in !pawn.bitboard() {
                let legal = !(attacks::king(king) | king | pawn);
                let guarded = attacks::pawn(Color::White, pawn);
                let by_king: Bitboard =
                    attacks::king(king).into_iter().map(|to| wins[pawn][to][Color::Black]).collect();
                let white = (by_king | by_pawn(&wins, pawn, king)) & legal & !guarded;
                // Black loses where it has a move, and none that escapes. Taking the pawn is one that does.
                let targets = !(attacks::king(king) | king | guarded);
                let black = legal & beside(targets) & !beside(targets & !white);
                has_grown |= std::mem::replace(&mut wins[pawn][king], [white, black]) != [white, black];
            }
        }
    }
    wins
}

/// Where a move of the pawn wins. A promotion does unless the new piece is taken, since a stalemate can be avoided.
fn by_pawn(wins: &Wins, pawn: Square, king: Square) -> Bitboard {
    let step = |from: Square| from.offset(0, 1).filter(|&to| to != king);
    let Some(ahead) = step(pawn) else { return Bitboard::EMPTY };
    let won = match pawn.rank() {
        Rank::Seventh if king.distance(ahead) == 1 => Bitboard::FULL,
        Rank::Seventh => !attacks::king(ahead),
        Rank::Second => {
            [Some(ahead), step(ahead)].into_iter().flatten().map(|to| wins[to][king][Color::Black]).collect()
        }
        _ => wins[ahead][king][Color::Black],
    };
    won & !ahead.bitboard()
}

/// The squares a king's step away from any of these.
fn beside(squares: Bitboard) -> Bitboard {
    let sideways = squares.east() | squares.west();
    sideways | (sideways | squares).forward(Color::White) | (sideways | squares).forward(Color::Black)
}
