//! Scores, and all arithmetic on mates.

use std::ops::{Add, Neg, Sub};

use tabiya_rules::Color;

/// The deepest ply that a search reaches.
pub(crate) const MAX_PLY: usize = 250;

/// How good a position is for one side: in a search's results, the side to move. Greater is better, and `-score`
/// is the other side's view.
///
/// From the top down, the scale holds mates, tablebase wins, and evaluations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

const MATE: i32 = 32_000;
const TABLEBASE_WIN: i32 = 31_000;
const MAX_EVALUATION: i32 = 20_000;
const PLIES: i32 = MAX_PLY as i32;

impl Score {
    /// A draw, or a level position.
    pub const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(MATE + 1);

    /// An evaluation, kept well clear of the decisive scores.
    #[inline(always)]
    pub(crate) fn evaluation(value: i32) -> Self {
        Self(value.clamp(-MAX_EVALUATION, MAX_EVALUATION))
    }

    #[inline(always)]
    pub(crate) const fn mate_in(plies: usize) -> Self {
        Self(MATE - plies as i32)
    }

    #[inline(always)]
    pub(crate) const fn mated_in(plies: usize) -> Self {
        Self(plies as i32 - MATE)
    }

    pub(crate) const fn tablebase_win_in(plies: usize) -> Self {
        Self(TABLEBASE_WIN - plies as i32)
    }

    #[inline(always)]
    pub(crate) const fn units(self) -> i32 {
        self.0
    }

    /// Whether it is a mate or a tablebase win.
    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 >= TABLEBASE_WIN - PLIES
    }

    /// Whether it is a mate or a tablebase win for the other side.
    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 <= PLIES - TABLEBASE_WIN
    }

    #[inline(always)]
    pub(crate) const fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The plies until one side is checkmated, for a mate score.
    #[inline(always)]
    pub(crate) fn plies_to_mate(self) -> Option<usize> {
        (MATE - PLIES..=MATE).contains(&self.0.abs()).then(|| (MATE - self.0.abs()) as usize)
    }

    /// The plies until a won or lost tablebase position, for such a score.
    pub(crate) fn plies_to_tablebase(self) -> Option<usize> {
        (self.is_decisive() && self.0.abs() <= TABLEBASE_WIN).then(|| (TABLEBASE_WIN - self.0.abs()) as usize)
    }

    /// The moves until mate as UCI counts them: negative when the side to move is the one mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| self.0.signum() * plies.div_ceil(2) as i32)
    }

    /// A score of `side`, as White sees it. The same call turns it back.
    pub fn for_white(self, side: Color) -> Self {
        [self, -self][side]
    }

    /// The same result as the other side saw it one ply earlier.
    pub(crate) fn for_parent(self) -> Self {
        -self + if self.is_decisive() { self.0.signum() } else { 0 }
    }

    /// The reverse of [`Self::for_parent`].
    pub(crate) fn for_child(self) -> Self {
        -self - if self.is_decisive() { self.0.signum() } else { 0 }
    }

    /// A point `percent` of the way towards `other`. An average with a mate would invent one, so a decisive
    /// operand leaves the score as it is.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self, percent: i32) -> Self {
        if self.is_decisive() || other.is_decisive() { self } else { self + (other - self) * percent / 100 }
    }

    /// The score as the table keeps it: with distances counted from the node at `ply`, not from the root.
    #[inline(always)]
    pub(crate) fn to_stored(self, ply: usize) -> i16 {
        debug_assert!(self.0.abs() < Self::INFINITE.0, "{self:?}");
        (self.0 + if self.is_decisive() { self.0.signum() * ply as i32 } else { 0 }) as i16
    }

    /// Undoes [`Self::to_stored`]. A win that the fifty-move rule or the ply limit might cut short proves
    /// nothing here, and gives `None`.
    #[inline(always)]
    pub(crate) fn from_stored(stored: i16, ply: usize, plies_left: u32) -> Option<Self> {
        let score = Self(stored.into());
        if !score.is_decisive() {
            return Some(score);
        }
        let distance = score.plies_to_mate().or(score.plies_to_tablebase())?;
        let is_in_reach = distance <= plies_left as usize && distance + ply <= MAX_PLY;
        is_in_reach.then(|| score - score.0.signum() * ply as i32)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[doc(hidden)]
impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

#[doc(hidden)]
impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

#[doc(hidden)]
impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// What a score says about the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

impl Bound {
    /// Whether a `score` with this bound shows on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self != if score >= threshold { Self::Upper } else { Self::Lower }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_count_moves_as_uci_does() {
        let moves =
            [Score::mate_in(1), Score::mate_in(5), Score::mated_in(0), Score::mated_in(4), Score::DRAW];
        assert_eq!(moves.map(Score::moves_to_mate), [Some(1), Some(3), Some(0), Some(-2), None]);
    }

    #[test]
    fn a_stored_mate_moves_with_the_node_and_respects_the_clock() {
        let stored = Score::mate_in(9).to_stored(4);
        assert_eq!(Score::from_stored(stored, 2, 5), Some(Score::mate_in(7)));
        assert_eq!(Score::from_stored(stored, 2, 4), None);
        assert_eq!(Score::from_stored(stored, MAX_PLY - 4, 100), None);
        assert_eq!(Score::from_stored(Score::mated_in(9).to_stored(5), 1, 100), Some(Score::mated_in(5)));
        assert_eq!(Score::from_stored(i16::MIN, 0, 100), None);
    }

    #[test]
    fn blending_never_touches_a_mate() {
        assert_eq!(Score(100).towards(Score(200), 50), Score(150));
        assert_eq!(Score(100).towards(Score::mated_in(2), 50), Score(100));
        assert_eq!(Score::mate_in(3).towards(Score(0), 50), Score::mate_in(3));
    }
}
