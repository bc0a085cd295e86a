//! Moves as UCI and SAN text.

use std::fmt;

use crate::{Bitboard, File, Move, Position, Role, Variant};

impl Move {
    /// The move in UCI notation, such as `e2e4` or `e7e8q`.
    ///
    /// Castling is `e1g1` in [`Variant::Standard`] and `e1h1` in [`Variant::Chess960`]. Castling that exists
    /// only in Chess960 is always written as king-takes-rook, since nothing else would be unambiguous.
    pub fn to_uci(self, variant: Variant) -> String {
        let is_standard_castling = self.is_castling()
            && variant == Variant::Standard
            && self.from().file() == File::E
            && matches!(self.to().file(), File::A | File::H);
        let to = if is_standard_castling { self.castling_destinations().0 } else { self.to() };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(Role::to_char));
        text
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_uci(Variant::Chess960))
    }
}

impl Position {
    /// A move in standard algebraic notation, such as `Nbd7`, `exd8=Q+` or `O-O`; `None` if it is illegal.
    pub fn to_san(&self, mv: Move) -> Option<String> {
        let next = self.play(mv).ok()?;
        let mut text = if mv.is_castling() {
            if mv.to() > mv.from() { "O-O" } else { "O-O-O" }.to_owned()
        } else {
            self.san_body(mv, self.piece_at(mv.from())?.role())
        };
        if next.in_check() {
            text.push(if next.has_legal_move() { '+' } else { '#' });
        }
        Some(text)
    }

    fn san_body(&self, mv: Move, role: Role) -> String {
        let from = mv.from();
        let is_capture = self.captured_by(mv).is_some();
        let mut text = String::new();
        if role == Role::Pawn {
            text.extend(is_capture.then_some(from.file().to_char()));
        } else {
            text.push(role.to_char().to_ascii_uppercase());
            let twins = self.pieces(self.side_to_move(), role) ^ from;
            let rivals: Bitboard =
                twins.into_iter().filter(|&twin| self.is_legal(Move::normal(twin, mv.to()))).collect();
            let shares_file = (rivals & from.file().bitboard()).any();
            let shares_rank = (rivals & from.rank().bitboard()).any();
            text.extend((rivals.any() && (shares_rank || !shares_file)).then_some(from.file().to_char()));
            text.extend(shares_file.then_some(from.rank().to_char()));
        }
        text.extend(is_capture.then_some('x'));
        text += &mv.to().to_string();
        if let Some(role) = mv.promotion() {
            text.extend(['=', role.to_char().to_ascii_uppercase()]);
        }
        text
    }
}
