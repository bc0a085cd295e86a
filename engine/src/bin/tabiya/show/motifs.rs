//! The names of the tactics.

use tabiya::{Combination, Motif};

/// Each with its key among Lichess's puzzle themes, and its name.
const NAMES: [(Motif, &str, &str); 20] = [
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

pub(crate) fn key(motif: Motif) -> &'static str {
    NAMES.iter().find(|names| names.0 == motif).map_or("tactic", |names| names.1)
}

pub(crate) fn name(motif: Motif) -> &'static str {
    NAMES.iter().find(|names| names.0 == motif).map_or("tactic", |names| names.2)
}

pub(crate) fn keys(combination: &Combination) -> Vec<&'static str> {
    combination.motifs().into_iter().map(key).collect()
}
