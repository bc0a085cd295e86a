//! The board as text.

use anstyle::{Ansi256Color, Style};
use tabiya_rules::{Bitboard, Color, File, Piece, Position, Rank, Square};

const LIGHT: Ansi256Color = Ansi256Color(180);
const DARK: Ansi256Color = Ansi256Color(137);
const INK: [Ansi256Color; 2] = [Ansi256Color(231), Ansi256Color(16)];

/// The board in ASCII, from `viewer`'s side, a line at a time.
pub(crate) fn plain(position: &Position, viewer: Color) -> Vec<String> {
    draw(viewer, |square| format!(" {} ", position.piece_at(square).map_or('.', Piece::to_char)))
}

/// The board with figurines on coloured squares.
pub(crate) fn coloured(position: &Position, viewer: Color) -> Vec<String> {
    draw(viewer, |square| {
        let piece = position.piece_at(square);
        let ground = if Bitboard::DARK.contains(square) { DARK } else { LIGHT };
        let style =
            Style::new().bg_color(Some(ground.into())).fg_color(piece.map(|piece| INK[piece.color()].into()));
        format!("{style} {} {style:#}", piece.map_or(" ", figurine))
    })
}

/// The solid figure, for either colour. The selector keeps the pawn from turning into an emoji.
pub(crate) fn figurine(piece: Piece) -> &'static str {
    ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece.role()]
}

fn draw(viewer: Color, cell: impl Fn(Square) -> String) -> Vec<String> {
    let (mut files, mut ranks) = (File::ALL, Rank::ALL);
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
