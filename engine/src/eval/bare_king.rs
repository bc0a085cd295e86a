//! Mating a bare king. The network knows that these endings are won, but not how to make progress in them.

use tabiya_rules::{Bitboard, Color, Position, Role, Square};

use crate::score::Score;

/// Fifteen pawns, so that the winner is glad to simplify.
const KNOWN_WIN: i32 = 3000;
const MATERIAL: [i32; 6] = [150, 400, 400, 900, 1600, 0];
const PER_STEP_FROM_CENTRE: i32 = 40;
const PER_STEP_TO_MATING_CORNER: i32 = 120;
const PER_STEP_BETWEEN_KINGS: i32 = 24;

/// The evaluation for the side to move, if one king is bare and no pawn is needed to mate it.
#[inline(always)]
pub(super) fn evaluate(position: &Position) -> Option<i32> {
    let loser = Color::ALL.into_iter().find(|&color| !position.by_color(color).several())?;
    for_winner(position, !loser).map(|value| if position.side_to_move() == loser { -value } else { value })
}

/// Whether `eval` says that the game against a bare king is won.
#[inline(always)]
pub(crate) fn is_known_win(position: &Position, eval: Score) -> bool {
    eval.units().abs() >= KNOWN_WIN && Color::ALL.into_iter().any(|color| !position.by_color(color).several())
}

#[inline(never)]
fn for_winner(position: &Position, winner: Color) -> Option<i32> {
    let (bishops, knights) = (position.by_role(Role::Bishop), position.by_role(Role::Knight));
    let (king, bare_king) = (position.king(winner), position.king(!winner));
    let dark_bishops = bishops & Bitboard::DARK;
    let has_bishop_pair = dark_bishops.any() && dark_bishops != bishops;

    let cornered = if position.straight_sliders().any() || has_bishop_pair || knights.count() > 2 {
        PER_STEP_FROM_CENTRE * steps_from_centre(bare_king)
    } else if bishops.any() && knights.any() {
        PER_STEP_TO_MATING_CORNER * steps_towards_corner(bare_king, dark_bishops.any())
    } else {
        // Two knights cannot force mate.
        return position.by_role(Role::Pawn).is_empty().then_some(0);
    };
    let material: i32 = position.placements().map(|(_, piece)| MATERIAL[piece.role()]).sum();
    Some(KNOWN_WIN + material + cornered - PER_STEP_BETWEEN_KINGS * i32::from(king.distance(bare_king)))
}

fn steps_from_centre(square: Square) -> i32 {
    let outwards = |index: usize| (2 * index as i32 - 7).abs() / 2;
    outwards(square.file().index()) + outwards(square.rank().index())
}

/// Bishop and knight mate only in a corner of the bishop's colour: this is the distance from the other diagonal.
fn steps_towards_corner(square: Square, dark: bool) -> i32 {
    let (file, rank) = (square.file() as i32, square.rank() as i32);
    if dark { (7 - file - rank).abs() } else { (file - rank).abs() }
}
