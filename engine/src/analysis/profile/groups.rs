//! The groups into which a player's moves are sorted.

use serde::{Deserialize, Serialize};
use tabiya_rules::{Position, Role};

use crate::analysis::review::Review;

/// The ending has begun once so few knights, bishops, rooks and queens are left.
const ENDGAME_PIECES: u32 = 6;
const OPENING_MOVES: u32 = 12;

/// A part of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// The first twelve moves.
    Opening,
    /// All between.
    Middlegame,
    /// Six pieces or fewer, besides kings and pawns.
    Endgame,
}

impl Phase {
    pub(super) fn of(position: &Position) -> Self {
        if (position.occupied() & !position.by_role(Role::Pawn)).count() <= ENDGAME_PIECES + 2 {
            Self::Endgame
        } else if position.fullmove_number() <= OPENING_MOVES {
            Self::Opening
        } else {
            Self::Middlegame
        }
    }
}

/// A player's clock after a move, against the most that it showed in that game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TimeLeft {
    /// Over half.
    Plenty,
    /// A tenth to a half.
    Some,
    /// Under a tenth.
    Little,
}

impl TimeLeft {
    pub(super) fn for_share(share: f64) -> Self {
        if share > 0.5 {
            Self::Plenty
        } else if share >= 0.1 {
            Self::Some
        } else {
            Self::Little
        }
    }
}

/// The family of the game's opening. The tags speak only where no position has a name.
pub(super) fn opening(review: &Review) -> Option<String> {
    let family = |name: String| Some(name.split([':', ',']).next()?.trim().to_owned());
    let tag =
        |name| review.record.tag(name).and_then(family).filter(|value| value.contains(char::is_alphanumeric));
    let named = review.opening.and_then(|opening| family(opening.name.to_owned()));
    named.or_else(|| tag("Opening")).or_else(|| tag("ECO"))
}
