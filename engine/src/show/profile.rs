//! One player over many games, as a table and some lists.

use std::cmp::Reverse;
use std::fmt;

use super::text::harmless;
use crate::{Color, Lapse, Mark, Profile, Repertoire, Tally, Theme};

const TIMES_LEFT: [&str; 3] = ["over half the time left", "under half", "under a tenth"];
const OPENINGS_SHOWN: usize = 10;
/// In plain text. A page links to all.
const MOVES_SHOWN: usize = 3;

/// A [`Profile`] in words and cells. It displays as plain text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProfileTable {
    /// The player, and the number of games.
    pub title: String,
    /// Groups of rows, with a cell for each of [`Self::HEADINGS`].
    pub groups: Vec<Vec<[String; 7]>>,
    /// What follows the table. The last is what to work on.
    pub lists: Vec<ProfileList>,
}

/// A list in a player's summary.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProfileList {
    /// Its heading.
    pub title: &'static str,
    /// Each item's words, and the moves that it speaks of.
    pub items: Vec<(String, Vec<Lapse>)>,
}

impl ProfileTable {
    /// The columns.
    pub const HEADINGS: [&str; 7] =
        ["Moves played", "Count", "Accuracy", "Centipawn loss", "Inaccuracies", "Mistakes", "Blunders"];
    /// The same for a narrow screen.
    pub const SHORT_HEADINGS: [&str; 7] = ["Moves", "No.", "Acc.", "Loss", "?!", "?", "??"];

    /// The table for the player with this name.
    pub fn new(name: &str, profile: &Profile) -> Self {
        let mut openings: Vec<_> = profile.by_opening.iter().collect();
        openings.sort_by_key(|(_, repertoire)| Reverse(repertoire.tally.moves()));
        openings.truncate(OPENINGS_SHOWN);
        let by_time_left = profile.by_time_left.iter();
        let groups: [Vec<_>; 5] = [
            vec![("in all".to_owned(), &profile.overall)],
            profile
                .by_phase
                .iter()
                .map(|(phase, tally)| (format!("in the {}", phase.name()), tally))
                .collect(),
            Color::ALL.map(|color| (format!("as {color}"), &profile.by_color[color])).into(),
            by_time_left
                .map(|(&left, tally)| (format!("with {}", TIMES_LEFT[left as usize]), tally))
                .collect(),
            openings.iter().map(|(name, games)| (format!("in games of {name}"), &games.tally)).collect(),
        ];
        let moment = |lapse: &Lapse| {
            (format!("{}, {:.0} points", lapse.theme.name(), lapse.loss), vec![lapse.clone()])
        };
        let lists = [
            ("Results by opening", openings.into_iter().filter_map(results).collect::<Vec<_>>()),
            ("Errors by their reason", profile.costliest_themes().into_iter().map(count).collect()),
            ("Worst moments", profile.worst_moments().into_iter().map(moment).collect()),
            ("Wins thrown away", profile.wins_thrown_away.iter().map(moment).collect()),
            ("To work on", profile.to_work_on().into_iter().map(advice).collect()),
        ];
        let rows = |group: Vec<_>| group.into_iter().filter_map(row).collect::<Vec<_>>();
        Self {
            title: format!("{name}, {} game{}", profile.games, if profile.games == 1 { "" } else { "s" }),
            groups: groups.into_iter().map(rows).filter(|rows| !rows.is_empty()).collect(),
            lists: lists
                .into_iter()
                .filter(|(_, items)| !items.is_empty())
                .map(|(title, items)| ProfileList { title, items })
                .collect(),
        }
    }
}

fn row((label, tally): (String, &Tally)) -> Option<[String; 7]> {
    let [inaccuracies, mistakes, blunders] = Mark::ALL.map(|mark| tally.count(mark).to_string());
    let accuracy = format!("{:.1}%", tally.accuracy()?);
    Some([
        label,
        tally.moves().to_string(),
        accuracy,
        tally.centipawn_loss()?.to_string(),
        inaccuracies,
        mistakes,
        blunders,
    ])
}

fn results((name, repertoire): (&String, &Repertoire)) -> Option<(String, Vec<Lapse>)> {
    let [lost, drawn, won] = repertoire.results;
    (lost + drawn + won > 0).then(|| (format!("{name}: {won} won, {drawn} drawn, {lost} lost"), Vec::new()))
}

fn count((theme, lapses): (Theme, &[Lapse])) -> (String, Vec<Lapse>) {
    (format!("{} ({})", theme.name(), lapses.len()), lapses.to_vec())
}

fn advice((theme, _): (Theme, &[Lapse])) -> (String, Vec<Lapse>) {
    (format!("{}. {}", theme.name(), theme.advice()), Vec::new())
}

impl fmt::Display for Lapse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}, {}{}", self.game, self.name, self.mark.symbol())
    }
}

impl fmt::Display for ProfileList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n{}", self.title)?;
        for (words, lapses) in &self.items {
            let shown: Vec<_> =
                lapses.iter().take(MOVES_SHOWN).map(|lapse| harmless(&lapse.to_string())).collect();
            let colon = if shown.is_empty() { "" } else { ": " };
            let more = if lapses.len() > MOVES_SHOWN { "; ..." } else { "" };
            writeln!(f, "  {}{colon}{}{more}", harmless(words), shown.join("; "))?;
        }
        Ok(())
    }
}

impl fmt::Display for ProfileTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headings = Self::HEADINGS.map(str::to_owned);
        let labels = self.groups.iter().flatten().chain([&headings]).map(|row| &row[0]);
        let width = labels.map(|label| label.chars().count()).max().unwrap_or(0);
        let line = |row: &[String; 7]| {
            let cells = row.iter().zip(Self::HEADINGS).skip(1);
            let cells = cells.map(|(cell, heading)| format!("  {cell:>0$}", heading.len()));
            format!("{:width$}{}\n", harmless(&row[0]), cells.collect::<String>())
        };
        let groups: Vec<String> = self.groups.iter().map(|rows| rows.iter().map(line).collect()).collect();
        write!(f, "{}\n\n{}{}", harmless(&self.title), line(&headings), groups.join("\n"))?;
        self.lists.iter().try_for_each(|list| list.fmt(f))
    }
}
