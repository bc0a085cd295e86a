//! The themes of a player's errors: their names, and what to do about each.

use crate::{Motif, ReasonKind, Theme};

impl ReasonKind {
    /// Its key in JSON, such as `king_attack`.
    pub fn key(self) -> &'static str {
        self.names().0
    }

    /// Its key, and its names where it was allowed and where it was missed.
    fn names(self) -> (&'static str, [&'static str; 2]) {
        match self {
            Self::Mate => ("mate", ["Allowed mate", "Missed mate"]),
            Self::Material => ("material", ["Lost material", "Missed material"]),
            Self::DrawRule => ("draw_rule", ["Allowed draw", "Missed draw"]),
            Self::KingAttack => ("king_attack", ["King safety", "Missed attack"]),
            Self::Ending => ("ending", ["Misjudged ending", "Missed chance in an ending"]),
            Self::PawnStructure => ("pawn_structure", ["Weakened pawns", "Missed pawn weakness"]),
            Self::PassedPawn => ("passed_pawn", ["Allowed passed pawn", "Missed passed pawn"]),
            Self::PieceActivity => ("piece_activity", ["Conceded activity", "Missed activity"]),
            Self::Development => ("development", ["Slow development", "Missed lead in development"]),
        }
    }
}

impl Theme {
    /// Such as "Missed fork".
    pub fn name(self) -> String {
        match (self.motif, self.kind) {
            (Some(Motif::HangingPiece), _) if !self.missed => "Unprotected piece".to_owned(),
            (Some(Motif::HangingPiece), _) => "Missed unprotected piece".to_owned(),
            (Some(motif), _) => {
                format!("{} {}", if self.missed { "Missed" } else { "Allowed" }, motif.name())
            }
            (None, Some(kind)) => kind.names().1[usize::from(self.missed)].to_owned(),
            (None, None) => "Deeper reason".to_owned(),
        }
    }

    /// A habit that helps against it.
    pub fn advice(self) -> &'static str {
        use ReasonKind::*;
        match (self.kind, self.motif, self.missed) {
            (_, Some(Motif::HangingPiece), false) => {
                "Before you move, see which of your pieces nothing will protect."
            }
            (_, Some(Motif::HangingPiece), true) => {
                "After each move of your opponent's, see what it has left unprotected."
            }
            (Some(Material), Some(_), _) => "Solve puzzles of this theme until you see it at a glance.",
            (Some(Material), None, false) => {
                "Before you move, play through each capture and check that your opponent will have."
            }
            (Some(Material), None, true) => {
                "Look at each capture that you have, and count the exchange to its end."
            }
            (Some(Mate), _, false) => "Before you move, look at each check that your opponent will have.",
            (Some(Mate), _, true) => {
                "When the enemy king is short of squares, look at all your checks first."
            }
            (Some(DrawRule), ..) => "Keep count of repetitions, and look for stalemate and perpetual check.",
            (Some(KingAttack), _, false) => {
                "Keep the pawns before your king, and count the pieces that can reach it."
            }
            (Some(KingAttack), _, true) => "When the enemy king has few defenders, bring up another piece.",
            (Some(Ending), ..) => {
                "Judge an ending before you trade into it, and study those of kings and pawns."
            }
            (Some(PawnStructure), ..) => "Before an exchange, picture the pawns that it leaves.",
            (Some(PassedPawn), ..) => "Push your passed pawns, and block your opponent's early.",
            (Some(PieceActivity), ..) => "Find each side's worst piece, and the square that it wants.",
            (Some(Development), ..) => {
                "Bring out each piece once, to a square where it can stay, and castle."
            }
            (None, ..) => "Play through the best lines, and compare them with yours.",
        }
    }
}
