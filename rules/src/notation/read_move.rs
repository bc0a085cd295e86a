//! Reading a move in UCI, SAN or long algebraic notation.

use super::request::{Request, Step};
use super::{Refusal, castling::is_dash, excerpt};
use crate::{Bitboard, File, Move, Position, Rank, Role, Square};

/// Why a text is not a move in a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MoveError {
    #[error("'{0}' is not a move; write it like e4, Nf3, O-O or e2e4")]
    Unreadable(String),
    #[error("'{text}' is illegal: {reason}")]
    Illegal { text: String, reason: Refusal },
    #[error("'{text}' is ambiguous: it could be {}", choices.join(" or "))]
    Ambiguous { text: String, choices: Vec<String> },
    #[error("'{text}' has another language's piece letter, {letter}; write the pieces as K, Q, R, B and N")]
    ForeignLetter { text: String, letter: char },
}

/// Piece letters of other languages, by the roles that they stand for somewhere.
const FOREIGN_LETTERS: [(Role, &str); 5] = [
    (Role::Knight, "SCHJZКΙ"),
    (Role::Bishop, "LFAGOSСΑ"),
    (Role::Rook, "TWVЛΠ"),
    (Role::Queen, "DHVФΒ"),
    (Role::King, "ŞΡ"),
];

impl Position {
    /// Reads a move in UCI (`g1f3`), SAN (`Nf3`) or long algebraic (`Ng1-f3`) notation.
    ///
    /// Check marks and annotations are ignored. `0-0`, `e8Q`, figurines and lower-case piece letters are
    /// understood. Castling may be `O-O`, king-takes-rook, or the king's own step when that is no other
    /// legal move.
    ///
    /// ```
    /// let error = tabiya_rules::Position::start().parse_move("Bc4").unwrap_err();
    /// assert_eq!(error.to_string(), "'Bc4' is illegal: the pawn on e2 is in the way");
    /// ```
    ///
    /// # Errors
    /// If the text is no move, an illegal one (with the reason), or fits several.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let plain = normalise(text);
        let request = read_request(&plain);
        let mut moves = request.as_ref().map_or(Vec::new(), |request| self.moves_fitting(request));
        // `Cxd4` may be a pawn's capture with a stray capital, but only if it cannot be a French knight's.
        if let Some((letter, _)) = foreign_readings(&plain)
            .find(|(_, read)| moves.is_empty() || !self.moves_fitting(read).is_empty())
        {
            return Err(MoveError::ForeignLetter { text: excerpt(text), letter });
        }
        let request = request.ok_or_else(|| MoveError::Unreadable(excerpt(text)))?;
        if moves.is_empty()
            && let Some(rest) =
                plain.strip_prefix('b').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
            && let Some(as_bishop) = read_request(&format!("B{rest}"))
        {
            moves = self.moves_fitting(&as_bishop);
        }
        match moves[..] {
            [mv] => Ok(mv),
            [] => Err(MoveError::Illegal { text: excerpt(text), reason: self.refusal(&request) }),
            _ => {
                let choices = moves.iter().filter_map(|&mv| self.to_san(mv)).collect();
                Err(MoveError::Ambiguous { text: excerpt(text), choices })
            }
        }
    }

    fn moves_fitting(&self, request: &Request) -> Vec<Move> {
        let castlings = self.castlings_fitting(request).filter(|&mv| self.is_legal(mv));
        let Request::Step(step) = request else { return castlings.collect() };
        let candidates = self.movers(step).into_iter().flat_map(|from| match step.promotion {
            Some(role) => [Some(Move::promoting(from, step.to, role)), None],
            None => [Some(Move::normal(from, step.to)), Some(Move::en_passant(from, step.to))],
        });
        let steps: Vec<_> = candidates.flatten().filter(|&mv| self.is_legal(mv)).collect();
        if steps.is_empty() { castlings.collect() } else { steps }
    }

    /// The mover's pieces that the text could mean.
    pub(super) fn movers(&self, step: &Step) -> Bitboard {
        self.by_color(self.side_to_move())
            & step.origins
            & step.role.map_or(Bitboard::FULL, |role| self.by_role(role))
    }

    /// The castlings, legal or not, that the mover has the right to and the text could mean.
    pub(super) fn castlings_fitting(&self, request: &Request) -> impl Iterator<Item = Move> {
        let us = self.side_to_move();
        let rights = self.castling_rooks() & self.by_color(us);
        rights.into_iter().map(move |rook| Move::castling(self.king(us), rook)).filter(
            move |mv| match request {
                Request::Castling { kingside } => (mv.to() > mv.from()) == *kingside,
                Request::Step(step) => {
                    step.origins == mv.from().bitboard()
                        && self.movers(step).any()
                        && step.promotion.is_none()
                        && (step.to == mv.to() || step.to == mv.castling_destinations().0)
                }
            },
        )
    }
}

/// Whether a text has the form of a move, in whatever position.
pub(crate) fn looks_like_move(text: &str) -> bool {
    let plain = normalise(text);
    read_request(&plain).is_some() || foreign_readings(&plain).next().is_some()
}

/// What a text would mean if its first or last letter named a piece in another language.
fn foreign_readings(plain: &str) -> impl Iterator<Item = (char, Request)> {
    let letters =
        FOREIGN_LETTERS.iter().flat_map(|&(role, letters)| letters.chars().map(move |letter| (role, letter)));
    letters.filter_map(move |(role, letter)| {
        let english = role.to_char().to_ascii_uppercase();
        let as_piece = plain
            .strip_prefix(letter)
            .filter(|rest| !rest.contains(char::is_uppercase))
            .map(|rest| format!("{english}{rest}"));
        let step =
            read_step(&as_piece.or_else(|| Some(format!("{}{english}", plain.strip_suffix(letter)?)))?)?;
        // `A1a8` is a whole move with a stray capital.
        let names_origin =
            plain.len() > 3 && plain.as_bytes()[1].is_ascii_digit() && ('A'..='H').contains(&letter);
        (!names_origin).then_some((letter, Request::Step(step)))
    })
}

/// Leaves only letters and digits, with figurines as letters.
fn normalise(text: &str) -> String {
    let is_suffix = |c| matches!(c, '+' | '#' | '!' | '?' | '†' | '‡');
    let text = text.trim().trim_end_matches(is_suffix);
    let text = ["e.p.", "e.p", "ep"].iter().find_map(|mark| text.strip_suffix(mark)).unwrap_or(text);
    let text = text.trim_end().trim_end_matches(is_suffix);
    let is_filler = |c| is_dash(c) || matches!(c, 'x' | 'X' | '×' | ':' | '=' | '(' | ')' | '/');
    let letter = |c: char| match c {
        '♔'..='♟' => b"KQRBNP"[(c as usize - '♔' as usize) % 6].into(),
        _ => c,
    };
    text.chars().filter(|&c| !is_filler(c)).map(letter).collect()
}

fn read_request(plain: &str) -> Option<Request> {
    if matches!(plain.len(), 2 | 3) && plain.chars().all(|c| matches!(c, 'O' | 'o' | '0')) {
        return Some(Request::Castling { kingside: plain.len() == 2 });
    }
    read_step(plain).or_else(|| read_step(&plain.to_ascii_lowercase())).map(Request::Step)
}

fn read_step(plain: &str) -> Option<Step> {
    let mut chars = plain.chars();
    let promotion = plain.chars().next_back().and_then(Role::from_char);
    if promotion.is_some() {
        chars.next_back();
    }
    let rank = Rank::from_char(chars.next_back()?)?;
    let to = Square::new(File::from_char(chars.next_back()?)?, rank);

    let mut chars = chars.peekable();
    let role = chars.next_if(|&c| c != 'b' && Role::from_char(c).is_some()).and_then(Role::from_char);
    let file = chars.next_if(char::is_ascii_lowercase).map(File::from_char);
    let rank = chars.next_if(char::is_ascii_digit).map(Rank::from_char);
    if chars.next().is_some() || file == Some(None) || rank == Some(None) {
        return None;
    }
    let file = file.flatten();
    let rank = rank.flatten();
    let role = role.or((file.is_none() || rank.is_none()).then_some(Role::Pawn));
    // A pawn move that names no file is a push.
    let file = file.or((role == Some(Role::Pawn)).then_some(to.file()));
    let origins = file.map_or(Bitboard::FULL, File::bitboard) & rank.map_or(Bitboard::FULL, Rank::bitboard);
    Some(Step { role, origins, to, promotion })
}
