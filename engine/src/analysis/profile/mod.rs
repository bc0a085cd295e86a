//! One player over many games.

mod groups;
mod performance;

use std::collections::BTreeMap;

use tabiya_rules::Color;
use tabiya_rules::pgn::Record;

use super::review::Tally;
pub use groups::{Phase, TimeLeft};
pub use performance::{Lapse, Performance, Theme};

/// The games in one opening.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Repertoire {
    /// The player's moves in them.
    pub tally: Tally,
    /// How many were lost, drawn and won.
    pub results: [usize; 3],
}

/// How well a player plays, and where it goes wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// The games that were added.
    pub games: usize,
    /// All the player's moves.
    pub overall: Tally,
    /// By the part of the game.
    pub by_phase: BTreeMap<Phase, Tally>,
    /// As White and as Black.
    pub by_color: [Tally; 2],
    /// By the family of the [`Opening`](crate::Opening), else by the `Opening` tag, else by the `ECO` tag.
    pub by_opening: BTreeMap<String, Repertoire>,
    /// The moves that have a `[%clk]` comment.
    pub by_time_left: BTreeMap<TimeLeft, Tally>,
    /// Every move that has a mark, each under one theme.
    pub by_theme: BTreeMap<Theme, Vec<Lapse>>,
    /// For each game that the player was winning and did not win, the move that last let the win go.
    pub wins_thrown_away: Vec<Lapse>,
}

impl Profile {
    /// How many moves [`Self::worst_moments`] gives at most.
    pub const WORST_MOMENTS: usize = 5;

    /// The side whose name has all the words of `name`, in any order and case. Of two, the one with fewer other words.
    pub fn side_of(record: &Record, name: &str) -> Option<Color> {
        let words = |name: &str| -> Vec<String> {
            name.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
        };
        let wanted = words(name);
        let length = |color: Color| {
            let found = words(&record.tag(&color.to_string())?);
            (!wanted.is_empty() && wanted.iter().all(|word| found.contains(word)))
                .then_some((found.len(), color))
        };
        Color::ALL.into_iter().filter_map(length).min_by_key(|&(words, _)| words).map(|(_, color)| color)
    }

    /// Adds a game.
    pub fn add(&mut self, performance: Performance) {
        self.games += 1;
        self.overall.merge(&performance.overall);
        self.by_color[usize::from(!performance.is_white)].merge(&performance.overall);
        for (phase, tally) in performance.by_phase {
            self.by_phase.entry(phase).or_default().merge(&tally);
        }
        for (time_left, tally) in performance.by_time_left {
            self.by_time_left.entry(time_left).or_default().merge(&tally);
        }
        if let Some(opening) = performance.opening {
            let repertoire = self.by_opening.entry(opening).or_default();
            repertoire.tally.merge(&performance.overall);
            if let Some(count) = performance.half_points.and_then(|result| repertoire.results.get_mut(result))
            {
                *count += 1;
            }
        }
        for lapse in performance.lapses {
            self.by_theme.entry(lapse.theme).or_default().push(lapse);
        }
        self.wins_thrown_away.extend(performance.win_thrown_away);
    }

    /// The themes with their moves, the one that lost the most winning chances first.
    pub fn costliest_themes(&self) -> Vec<(Theme, &[Lapse])> {
        let cost = |lapses: &[Lapse]| lapses.iter().map(|lapse| lapse.loss).sum::<f64>();
        let mut themes: Vec<_> = self.by_theme.iter().map(|(&theme, lapses)| (theme, &lapses[..])).collect();
        themes.sort_by(|one, other| cost(other.1).total_cmp(&cost(one.1)));
        themes
    }

    /// The three costliest themes that can be named.
    pub fn to_work_on(&self) -> Vec<(Theme, &[Lapse])> {
        self.costliest_themes().into_iter().filter(|(theme, _)| theme.kind.is_some()).take(3).collect()
    }

    /// The moves that lost the most, the worst first.
    pub fn worst_moments(&self) -> Vec<&Lapse> {
        let mut lapses: Vec<_> = self.by_theme.values().flatten().collect();
        lapses.sort_by(|one, other| other.loss.total_cmp(&one.loss));
        lapses.truncate(Self::WORST_MOMENTS);
        lapses
    }
}
