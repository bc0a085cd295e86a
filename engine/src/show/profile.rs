//! One player over many games, as a table.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use super::text::harmless;
use crate::{Color, Mark, Motif, Profile, Tally};

const TIMES_LEFT: [&str; 3] = ["over half the time left", "under half", "under a tenth"];
const OPENINGS_SHOWN: usize = 10;
const MOTIFS_SHOWN: usize = 5;

pub(super) fn most_frequent(counts: &BTreeMap<Motif, usize>) -> impl Iterator<Item = (Motif, usize)> + use<> {
    let mut counts: Vec<_> = counts.iter().map(|(&motif, &count)| (motif, count)).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter()
}

/// A [`Profile`] in words and cells. It displays as plain text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProfileTable {
    /// The player, and the number of games.
    pub title: String,
    /// Groups of rows, with a cell for each of [`Self::HEADINGS`].
    pub groups: Vec<Vec<[String; 6]>>,
    /// Sentences on the tactics that the player misses and allows.
    pub tactics: Vec<String>,
}

impl ProfileTable {
    /// The columns.
    pub const HEADINGS: [&str; 6] =
        ["Moves played", "Count", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"];

    /// The table for the player with this name.
    pub fn new(name: &str, profile: &Profile) -> Self {
        let mut openings: Vec<_> = profile.by_opening.iter().collect();
        openings.sort_by_key(|(_, tally)| Reverse(tally.moves()));
        let groups: [Vec<_>; 5] = [
            vec![("in all".to_owned(), &profile.overall)],
            profile
                .by_phase
                .iter()
                .map(|(&phase, tally)| (format!("in the {}", phase.name()), tally))
                .collect(),
            Color::ALL.map(|color| (format!("as {color}"), &profile.by_color[color])).into(),
            profile
                .by_time_left
                .iter()
                .map(|(&left, tally)| (format!("with {}", TIMES_LEFT[left as usize]), tally))
                .collect(),
            openings
                .into_iter()
                .take(OPENINGS_SHOWN)
                .map(|(name, tally)| (format!("in games of {name}"), tally))
                .collect(),
        ];
        let row = |(label, tally): (String, &Tally)| {
            let [inaccuracies, mistakes, blunders] = Mark::ALL.map(|mark| tally.count(mark).to_string());
            Some([
                label,
                tally.moves().to_string(),
                format!("{:.1}%", tally.accuracy()?),
                inaccuracies,
                mistakes,
                blunders,
            ])
        };
        let tactics = |(verb, counts)| {
            let frequent = most_frequent(counts).take(MOTIFS_SHOWN);
            let list: Vec<_> = frequent.map(|(motif, count)| format!("{} ({count})", motif.name())).collect();
            (!list.is_empty()).then(|| format!("{verb} most: {}.", list.join(", ")))
        };
        Self {
            title: format!("{name}, {} game{}", profile.games, if profile.games == 1 { "" } else { "s" }),
            groups: groups
                .into_iter()
                .map(|group| group.into_iter().filter_map(row).collect::<Vec<_>>())
                .filter(|rows| !rows.is_empty())
                .collect(),
            tactics: [("Misses", &profile.missed), ("Allows", &profile.allowed)]
                .into_iter()
                .filter_map(tactics)
                .collect(),
        }
    }
}

impl fmt::Display for ProfileTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = Self::HEADINGS.map(str::to_owned);
        let width = self
            .groups
            .iter()
            .flatten()
            .chain([&headings])
            .map(|row| row[0].chars().count())
            .max()
            .unwrap_or(0);
        let line = |row: &[String; 6]| {
            let cells = row
                .iter()
                .zip(Self::HEADINGS)
                .skip(1)
                .map(|(cell, heading)| format!("  {cell:>0$}", heading.len()));
            format!("{:width$}{}\n", harmless(&row[0]), cells.collect::<String>())
        };
        let groups: Vec<String> = self.groups.iter().map(|rows| rows.iter().map(line).collect()).collect();
        let tactics: String = self.tactics.iter().map(|line| format!("\n{line}")).collect();
        writeln!(f, "{}\n\n{}{}{tactics}", harmless(&self.title), line(&headings), groups.join("\n"))
    }
}
