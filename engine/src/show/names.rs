//! The names of tactics, marks, phases and sides.

use crate::{Color, Combination, Mark, Motif, Phase};

/// Each with its key among Lichess's puzzle themes, and its name.
const MOTIFS: [(Motif, &str, &str); 20] = [
    (Motif::HangingPiece, "hangingPiece", "hanging piece"),
    (Motif::Fork, "fork", "fork"),
    (Motif::Skewer, "skewer", "skewer"),
    (Motif::Pin, "pin", "pin"),
    (Motif::DoubleCheck, "doubleCheck", "double check"),
    (Motif::DiscoveredAttack, "discoveredAttack", "discovered attack"),
    (Motif::TrappedPiece, "trappedPiece", "trapped piece"),
    (Motif::CapturingDefender, "capturingDefender", "capture of the defender"),
    (Motif::Deflection, "deflection", "deflection"),
    (Motif::Attraction, "attraction", "decoy"),
    (Motif::Promotion, "promotion", "promotion"),
    (Motif::Sacrifice, "sacrifice", "sacrifice"),
    (Motif::BackRankMate, "backRankMate", "back-rank mate"),
    (Motif::SmotheredMate, "smotheredMate", "smothered mate"),
    (Motif::AnastasiaMate, "anastasiaMate", "Anastasia's mate"),
    (Motif::ArabianMate, "arabianMate", "Arabian mate"),
    (Motif::BodenMate, "bodenMate", "Boden's mate"),
    (Motif::DoubleBishopMate, "doubleBishopMate", "double-bishop mate"),
    (Motif::DovetailMate, "dovetailMate", "dovetail mate"),
    (Motif::HookMate, "hookMate", "hook mate"),
];

impl Motif {
    /// Its key among Lichess's puzzle themes, such as `backRankMate`.
    pub fn key(self) -> &'static str {
        MOTIFS.iter().find(|names| names.0 == self).map_or("tactic", |names| names.1)
    }

    /// Its name in a sentence, such as "back-rank mate".
    pub fn name(self) -> &'static str {
        MOTIFS.iter().find(|names| names.0 == self).map_or("tactic", |names| names.2)
    }
}

impl Combination {
    pub(super) fn keys(&self) -> Vec<&'static str> {
        self.motifs().into_iter().map(Motif::key).collect()
    }
}

impl Mark {
    /// From the mildest to the worst.
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// Its number among PGN's glyphs.
    pub fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    /// `?!`, `?` or `??`.
    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    /// Its name, with a capital.
    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub(super) fn plural(self) -> &'static str {
        ["inaccuracies", "mistakes", "blunders"][self as usize]
    }
}

impl Phase {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        ["opening", "middlegame", "endgame"][self as usize]
    }
}

/// A colour as programs read it.
pub(super) fn side(color: Color) -> &'static str {
    ["white", "black"][color]
}
