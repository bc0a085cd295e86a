//! From the search's units to what people read: centipawns, and the chances of a win, a draw and a loss.

use crate::score::Score;

// Fitted to Tabiya's own games by `scripts/fit_wdl.py`.
/// The score at which half the games are won, shown as 100 centipawns.
pub const EVEN_ODDS_UNITS: i32 = 204;
/// How gradually the chance of a win rises around that score.
const SPREAD_UNITS: f64 = 96.0;

/// What tools take for a tablebase win, less the plies to reach it.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;
const MAX_CENTIPAWNS: i32 = 15_000;

/// A score as it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    Centipawns(i32),
    /// In moves; negative when the side whose score it is gets mated.
    Mate(i32),
}

impl From<Score> for Shown {
    fn from(score: Score) -> Self {
        match (score.moves_to_mate(), score.plies_to_tablebase()) {
            (Some(moves), _) => Self::Mate(moves),
            (_, Some(plies)) => {
                Self::Centipawns(score.units().signum() * (TABLEBASE_CENTIPAWNS - plies as i32))
            }
            _ => Self::Centipawns(
                (score.units() * 100 / EVEN_ODDS_UNITS).clamp(-MAX_CENTIPAWNS, MAX_CENTIPAWNS),
            ),
        }
    }
}

/// In pawns, as `+0.31`, or as `#3` and `#-3`.
impl std::fmt::Display for Shown {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(0) => "0.00".to_owned(),
            Self::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// Wins, draws and losses in a thousand games.
pub(crate) fn per_mille(score: Score) -> [u32; 3] {
    let wins = |score: Score| {
        let logit = f64::from(score.units() - EVEN_ODDS_UNITS) / SPREAD_UNITS;
        (1000.0 / (1.0 + (-logit).exp())).round() as u32
    };
    [wins(score), 1000 - wins(score) - wins(-score), wins(-score)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_win_half_the_games() {
        let score = Score::evaluation(EVEN_ODDS_UNITS);
        assert_eq!((Shown::from(score), per_mille(score)[0]), (Shown::Centipawns(100), 500));
        assert_eq!(per_mille(Score::mated_in(2)), [0, 0, 1000]);
        assert_eq!(Shown::from(-Score::tablebase_win_in(3)), Shown::Centipawns(-19_997));
    }
}
