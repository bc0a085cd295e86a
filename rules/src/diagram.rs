//! The board as text.

use crate::{Color, File, Piece, Position, Rank, Square};

/// The board in ASCII, from `viewer`'s side, a line at a time.
pub fn plain(position: &Position, viewer: Color) -> Vec<String> {
    draw(viewer, |square| format!(" {} ", position.piece_at(square).map_or('.', Piece::to_char)))
}

/// The board with its ranks and files named, and three columns for each square.
pub fn draw(viewer: Color, cell: impl Fn(Square) -> String) -> Vec<String> {
    let mut files = File::ALL;
    let mut ranks = Rank::ALL;
    if viewer == Color::White {
        ranks.reverse()
    } else {
        files.reverse()
    }
    let row = |rank: Rank| {
        format!("{} {}", rank.to_char(), files.map(|file| cell(Square::new(file, rank))).concat())
    };
    let letters = format!("  {}", files.map(|file| format!(" {} ", file.to_char())).concat());
    ranks.into_iter().map(row).chain([letters]).map(|line| line.trim_end().to_owned()).collect()
}
