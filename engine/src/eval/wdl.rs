//! From the search's units to what people read: centipawns, and the chances of a win, a draw and a loss.
//! The model, and the scale on which a pawn wins half the games, follow Stockfish's.

use tabiya_rules::Color;

use crate::score::Score;

// Fitted to 1,000 of Tabiya's own games at 1 s + 0.01 s from `unbalanced.epd`, by `scripts/fit_wdl.py`. They put even
// odds at 190 ± 10. The scale moves only if it is outside that range, as stored scores and older networks move with it.
/// The score at which half the games are won, shown as 100 centipawns.
pub const EVEN_ODDS_UNITS: i32 = 199;
/// How gradually the chance of a win rises around that score.
const SPREAD_UNITS: f64 = 66.0;

/// What tools take for a tablebase win, less the plies to reach it.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;
const MAX_CENTIPAWNS: i32 = 15_000;

/// The units nearest to zero that are shown as this many centipawns.
pub(super) fn units_of(centipawns: i32) -> i32 {
    centipawns.signum() * (centipawns.clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS).abs() * EVEN_ODDS_UNITS + 99)
        / 100
}

impl Score {
    /// The score in hundredths of a pawn, unless it is a mate. 100 wins about half of Tabiya's games against itself,
    /// and a tablebase win is 20,000 less the plies to reach it.
    pub fn centipawns(self) -> Option<i32> {
        match (self.plies_to_mate(), self.plies_to_tablebase()) {
            (Some(_), _) => None,
            (_, Some(plies)) => Some(self.units().signum() * (TABLEBASE_CENTIPAWNS - plies as i32)),
            _ => Some((self.units() * 100 / EVEN_ODDS_UNITS).clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS)),
        }
    }

    /// The [centipawns](Self::centipawns), but no further from 0 than `limit`, which is what a mate counts as.
    pub fn centipawns_within(self, limit: i32) -> i32 {
        self.centipawns().unwrap_or(self.units().signum() * limit).max(-limit).min(limit)
    }
}

/// In pawns, as `+0.31`; a mate as `#3` or `#-3`; a tablebase win as `+TB` or `-TB`.
impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&match (self.moves_to_mate(), self.centipawns().unwrap_or(0)) {
            (Some(moves), _) => format!("#{moves}"),
            _ if self.is_decisive() => if self.is_win() { "+TB" } else { "-TB" }.to_owned(),
            (_, 0) => "0.00".to_owned(),
            (_, centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
        })
    }
}

/// How a thousand of Tabiya's games against itself would end, for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chances {
    /// The games won.
    pub wins: u32,
    /// The games drawn.
    pub draws: u32,
    /// The games lost.
    pub losses: u32,
}

impl Chances {
    /// The same for White, if these are the chances of `side`.
    #[must_use]
    pub fn for_white(self, side: Color) -> Self {
        if side == Color::White { self } else { Self { wins: self.losses, losses: self.wins, ..self } }
    }
}

impl From<Score> for Chances {
    fn from(score: Score) -> Self {
        let wins = |score: Score| {
            let logit = f64::from(score.units() - EVEN_ODDS_UNITS) / SPREAD_UNITS;
            (1000.0 / (1.0 + (-logit).exp())).round() as u32
        };
        Self { wins: wins(score), draws: 1000 - wins(score) - wins(-score), losses: wins(-score) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn centipawns_survive_the_trip_through_units() {
        for centipawns in -5000..=5000 {
            assert_eq!(Score::evaluation(units_of(centipawns)).centipawns(), Some(centipawns));
        }
    }

    #[test]
    fn a_hundred_centipawns_win_half_the_games() {
        let score = Score::evaluation(EVEN_ODDS_UNITS);
        assert_eq!((score.centipawns(), Chances::from(score).wins), (Some(100), 500));
        assert_eq!(Chances::from(Score::mated_in(2)), Chances { wins: 0, draws: 0, losses: 1000 });
        assert_eq!((-Score::tablebase_win_in(3)).centipawns(), Some(-19_997));
    }
}
