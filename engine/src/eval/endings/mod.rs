//! What is known about some endings without tables: exact draws, and how to make progress in won ones, which the
//! network knows to be won but no more.

mod bare_king;
mod pawn;
mod queen_rook;

use tabiya_rules::{Bitboard, Color, File, Position, Rank, Role, Square, attacks};

use crate::params;
use crate::score::Score;

#[inline(always)]
fn bare_side(position: &Position) -> Option<Color> {
    Color::ALL.into_iter().find(|&color| !position.by_color(color).several())
}

/// The evaluation for the side to move, in an ending that has one of its own.
#[inline(always)]
pub(super) fn evaluate(position: &Position) -> Option<i32> {
    let (winner, value) = match bare_side(position) {
        Some(loser) => (!loser, bare_king::for_winner(position, !loser)?),
        None => {
            queen_rook::winner(position).map(|winner| (winner, queen_rook::for_winner(position, winner)))?
        }
    };
    Some(if position.side_to_move() == winner { value } else { -value })
}

/// Whether `eval` comes from here, and says that the game is won.
#[inline(always)]
pub(crate) fn is_known_win(position: &Position, eval: Score) -> bool {
    eval.units().abs() >= params::known_win() && needs_technique(position)
}

/// Whether the position is of a kind that is won by a method that players learn.
#[inline(always)]
pub(crate) fn needs_technique(position: &Position) -> bool {
    bare_side(position).is_some() || queen_rook::winner(position).is_some()
}

/// Whether the position is certainly drawn with best play, although no rule ends the game.
#[inline(always)]
pub(crate) fn is_known_draw(position: &Position) -> bool {
    bare_side(position).is_some_and(|defender| holds(position, defender))
}

#[inline(never)]
fn holds(position: &Position, defender: Color) -> bool {
    pawn::is_won(position, !defender).map_or_else(|| is_in_wrong_corner(position, defender), |is_won| !is_won)
}

/// Against pawns on one rook's file, and bishops that do not command their corner, a king beside that corner can always
/// step into it or take what stands there. Nothing can ever check it in the corner.
fn is_in_wrong_corner(position: &Position, defender: Color) -> bool {
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::new(file, Rank::First.relative_to(defender));
        let other_colour = if Bitboard::DARK.contains(corner) { !Bitboard::DARK } else { Bitboard::DARK };
        let harmless =
            position.by_role(Role::Pawn) & file.bitboard() | position.by_role(Role::Bishop) & other_colour;
        (attacks::king(corner) | corner).contains(position.king(defender))
            && harmless | position.by_role(Role::King) == position.occupied()
    })
}

fn steps_from_centre(square: Square) -> i32 {
    let outwards = |index: usize| (2 * index as i32 - 7).abs() / 2;
    outwards(square.file().index()) + outwards(square.rank().index())
}
