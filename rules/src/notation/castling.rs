//! The castling field of FEN, X-FEN and Shredder-FEN.

use super::{FenError, excerpt};
use crate::{Bitboard, Color, File, Piece, Position, Rank, Role, Setup, Square, Variant};

/// How to name the rooks that may castle.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Letters {
    /// `K` and `Q` for an outermost rook, the file for an inner one.
    Sides,
    Files,
}

pub(super) fn write(position: &Position, letters: Letters) -> String {
    let mut field = String::new();
    for color in Color::ALL {
        let rooks = position.pieces(color, Role::Rook) & Rank::First.relative_to(color).bitboard();
        let rights = position.castling_rooks() & rooks;
        let king = position.king(color);
        let wings = [
            (rights.last().filter(|&rook| rook > king), rooks.last(), 'k'),
            (rights.first().filter(|&rook| rook < king), rooks.first(), 'q'),
        ];
        for (right, outermost, side_letter) in wings {
            let Some(rook) = right else { continue };
            let letter = if letters == Letters::Sides && right == outermost {
                side_letter
            } else {
                rook.file().to_char()
            };
            field.push([letter.to_ascii_uppercase(), letter][color]);
        }
    }
    if field.is_empty() { "-".to_owned() } else { field }
}

/// The rooks that the field claims. `Setup::build` drops the claims that have no rook or king.
pub(super) fn read(field: &str, setup: &Setup, variant: Variant) -> Result<Bitboard, FenError> {
    let mut claims = Vec::new();
    for letter in field.chars().filter(|&letter| !is_dash(letter)) {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        match letter.to_ascii_lowercase() {
            letter @ ('a'..='h' | 'k' | 'q') => claims.push((color, letter)),
            _ => return Err(FenError::Castling(excerpt(field))),
        }
    }
    let names_files = claims.iter().any(|&(_, letter)| File::from_char(letter).is_some());
    let is_chess960 = variant == Variant::Chess960 || names_files || looks_like_chess960(setup, &claims);
    let rook_of = if is_chess960 { chess960_rook } else { corner_rook };
    Ok(claims.iter().filter_map(|&(color, letter)| rook_of(setup, color, letter)).collect())
}

/// Word processors turn `-` into longer dashes.
pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

fn home(color: Color, file: File) -> Square {
    Square::new(file, Rank::First.relative_to(color))
}

fn files_with(setup: &Setup, color: Color, role: Role) -> impl DoubleEndedIterator<Item = File> {
    File::ALL.into_iter().filter(move |&file| setup.board[home(color, file)] == Some(Piece::new(color, role)))
}

fn corner_rook(setup: &Setup, color: Color, letter: char) -> Option<Square> {
    let king_is_home = files_with(setup, color, Role::King).eq([File::E]);
    king_is_home.then(|| home(color, if letter == 'k' { File::H } else { File::A }))
}

fn chess960_rook(setup: &Setup, color: Color, letter: char) -> Option<Square> {
    let king = files_with(setup, color, Role::King).next()?;
    let mut rooks = files_with(setup, color, Role::Rook);
    let file = match letter {
        'k' => rooks.next_back().filter(|&rook| rook > king),
        'q' => rooks.next().filter(|&rook| rook < king),
        _ => File::from_char(letter),
    };
    Some(home(color, file?))
}

/// Tells X-FEN from a standard FEN with stale rights. In Chess960 the two sides start as mirror images,
/// so every claimed rook must exist, the kings must face each other, and so must some other piece that is
/// off its standard file, or else they must both claim rights from a file on which no standard king has any.
fn looks_like_chess960(setup: &Setup, claims: &[(Color, char)]) -> bool {
    let mirrored = |role| {
        files_with(setup, Color::White, role)
            .filter(move |&file| files_with(setup, Color::Black, role).any(|f| f == file))
    };
    let standard_files = [(Role::Knight, "bg"), (Role::Bishop, "cf"), (Role::Queen, "d")];
    let is_shuffled = standard_files
        .iter()
        .any(|&(role, files)| mirrored(role).any(|file| !files.contains(file.to_char())));
    let both_claim = Color::ALL.iter().all(|&side| claims.iter().any(|&(color, _)| color == side));
    claims.iter().all(|&(color, letter)| chess960_rook(setup, color, letter).is_some())
        && mirrored(Role::King).next().is_some()
        && (is_shuffled || (both_claim && mirrored(Role::King).all(|file| file != File::E)))
}

impl Position {
    /// `Chess960` if a remaining castling right is impossible in standard chess.
    pub fn variant(&self) -> Variant {
        let is_standard = |rook: Square| {
            let color = if rook.rank() == Rank::First { Color::White } else { Color::Black };
            matches!(rook.file(), File::A | File::H) && self.king(color).file() == File::E
        };
        if self.castling_rooks().into_iter().all(is_standard) { Variant::Standard } else { Variant::Chess960 }
    }
}
