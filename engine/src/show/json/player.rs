//! The record of `review --player`.

use indexmap::IndexMap;
use serde::Serialize;

use super::common::Marks;
use crate::show::names::side;
use crate::show::profile::most_frequent;
use crate::{Color, Profile, Tally, TimeLeft};

/// One player over many games.
#[derive(Serialize)]
pub struct Player {
    player: String,
    games: usize,
    overall: Figures,
    phases: Groups,
    colors: Groups,
    openings: Groups,
    clock: Groups,
    missed_motifs: IndexMap<&'static str, usize>,
    allowed_motifs: IndexMap<&'static str, usize>,
}

type Groups = IndexMap<String, Figures>;

#[derive(Serialize)]
struct Figures {
    moves: usize,
    accuracy: Option<f64>,
    #[serde(flatten)]
    marks: Marks,
}

impl Player {
    /// The profile of the player with this name.
    pub fn new(name: &str, profile: &Profile) -> Self {
        let tactics = |counts| most_frequent(counts).map(|(motif, count)| (motif.key(), count)).collect();
        Self {
            player: name.to_owned(),
            games: profile.games,
            overall: figures(&profile.overall),
            phases: groups(profile.by_phase.iter().map(|(phase, tally)| (phase.name(), tally))),
            colors: groups(Color::ALL.map(side).into_iter().zip(&profile.by_color)),
            openings: groups(profile.by_opening.iter().map(|(name, tally)| (name.as_str(), tally))),
            clock: groups(profile.by_time_left.iter().map(|(&left, tally)| (time_left(left), tally))),
            missed_motifs: tactics(&profile.missed),
            allowed_motifs: tactics(&profile.allowed),
        }
    }
}

fn figures(tally: &Tally) -> Figures {
    Figures { moves: tally.moves(), accuracy: tally.accuracy(), marks: Marks::new(|mark| tally.count(mark)) }
}

fn groups<'a>(tallies: impl Iterator<Item = (&'a str, &'a Tally)>) -> Groups {
    tallies.map(|(key, tally)| (key.to_owned(), figures(tally))).collect()
}

fn time_left(left: TimeLeft) -> &'static str {
    match left {
        TimeLeft::Plenty => "over_half",
        TimeLeft::Some => "under_half",
        TimeLeft::Little => "under_tenth",
    }
}
