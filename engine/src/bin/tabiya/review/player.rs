//! `--player`: finding that player's games, and the summary of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tabiya::rules::pgn::Record;
use tabiya::{Color, Motif, Profile, Tally};

use crate::show::review::{MARKS, MarkWords};
use crate::show::{json, motifs};
use crate::terminal;

const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];
const TIMES_LEFT: [(&str, &str); 3] = [
    ("over_half", "over half the time left"),
    ("under_half", "under half"),
    ("under_tenth", "under a tenth"),
];
const OPENINGS_SHOWN: usize = 10;
const MOTIFS_SHOWN: usize = 5;

/// The side whose name has all the words of `name`, in any order and case. Of two, the one with fewer other words.
pub(super) fn side_of(record: &Record, name: &str) -> Option<Color> {
    let words = |name: &str| -> Vec<String> {
        name.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let wanted = words(name);
    let length = |color: Color| {
        let found = words(&record.tag(&color.to_string())?);
        (!wanted.is_empty() && wanted.iter().all(|word| found.contains(word))).then_some((found.len(), color))
    };
    Color::ALL.into_iter().filter_map(length).min_by_key(|&(words, _)| words).map(|(_, color)| color)
}

fn most_frequent(counts: &BTreeMap<Motif, usize>) -> Vec<(Motif, usize)> {
    let mut counts: Vec<_> = counts.iter().map(|(&motif, &count)| (motif, count)).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

pub(super) fn to_json(name: &str, profile: &Profile) -> Value {
    fn figures(tally: &Tally) -> Value {
        let mut figures = json!({ "moves": tally.moves(), "accuracy": tally.accuracy() });
        MARKS.into_iter().for_each(|mark| figures[mark.plural()] = tally.count(mark).into());
        figures
    }
    fn group<'a>(tallies: impl Iterator<Item = (&'a str, &'a Tally)>) -> Map<String, Value> {
        tallies.map(|(key, tally)| (key.to_owned(), figures(tally))).collect()
    }
    let tactics = |counts| -> Map<_, _> {
        most_frequent(counts)
            .into_iter()
            .map(|(motif, count)| (motifs::key(motif).to_owned(), count.into()))
            .collect()
    };
    json!({
        "player": name,
        "games": profile.games,
        "overall": figures(&profile.overall),
        "phases": group(profile.by_phase.iter().map(|(&phase, tally)| (PHASES[phase as usize], tally))),
        "colors": group(Color::ALL.map(json::side).into_iter().zip(&profile.by_color)),
        "openings": group(profile.by_opening.iter().map(|(name, tally)| (name.as_str(), tally))),
        "clock": group(profile.by_time_left.iter().map(|(&left, tally)| (TIMES_LEFT[left as usize].0, tally))),
        "missed_motifs": tactics(&profile.missed),
        "allowed_motifs": tactics(&profile.allowed),
    })
}

/// The summary in words and cells, for the terminal and the report.
pub(super) struct Summary {
    pub title: String,
    pub groups: Vec<Vec<[String; 6]>>,
    pub tactics: Vec<String>,
}

impl Summary {
    pub(super) const HEADINGS: [&str; 6] =
        ["Moves played", "Count", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"];

    pub(super) fn new(name: &str, profile: &Profile) -> Self {
        let mut openings: Vec<_> = profile.by_opening.iter().collect();
        openings.sort_by_key(|(_, tally)| Reverse(tally.moves()));
        let groups: [Vec<_>; 5] = [
            vec![("in all".to_owned(), &profile.overall)],
            profile
                .by_phase
                .iter()
                .map(|(&phase, tally)| (format!("in the {}", PHASES[phase as usize]), tally))
                .collect(),
            Color::ALL.map(|color| (format!("as {color}"), &profile.by_color[color])).into(),
            profile
                .by_time_left
                .iter()
                .map(|(&left, tally)| (format!("with {}", TIMES_LEFT[left as usize].1), tally))
                .collect(),
            openings
                .into_iter()
                .take(OPENINGS_SHOWN)
                .map(|(name, tally)| (format!("in games of {name}"), tally))
                .collect(),
        ];
        let row = |(label, tally): (String, &Tally)| {
            let [inaccuracies, mistakes, blunders] = MARKS.map(|mark| tally.count(mark).to_string());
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
            let frequent = most_frequent(counts).into_iter().take(MOTIFS_SHOWN);
            let list: Vec<_> =
                frequent.map(|(motif, count)| format!("{} ({count})", motifs::name(motif))).collect();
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

    pub(super) fn to_text(&self) -> String {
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
            format!("{:width$}{}\n", terminal::harmless(&row[0]), cells.collect::<String>())
        };
        let groups: Vec<String> = self.groups.iter().map(|rows| rows.iter().map(line).collect()).collect();
        let tactics: String = self.tactics.iter().map(|line| format!("\n{line}")).collect();
        format!("{}\n\n{}{}{tactics}\n", terminal::harmless(&self.title), line(&headings), groups.join("\n"))
    }
}
