//! The record of `review --player`.

use std::cmp::Reverse;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::common::{self, Marks};
use crate::show::names::side;
use crate::{Color, Lapse, Motif, Performance, Profile, ReasonKind, Repertoire, Tally, Theme, TimeLeft};

/// One player over many games.
#[derive(Serialize)]
pub struct Player {
    player: String,
    games: usize,
    overall: Figures,
    phases: Groups,
    colors: Groups,
    openings: IndexMap<String, Opening>,
    clock: Groups,
    missed_motifs: IndexMap<&'static str, usize>,
    allowed_motifs: IndexMap<&'static str, usize>,
    errors: Vec<Errors>,
    worst_moments: Vec<Moment>,
    wins_thrown_away: Vec<Moment>,
    work_on: Vec<Advice>,
}

/// One game's share in a player's summary, from which that can be made later.
#[derive(Serialize, Deserialize)]
pub struct Share {
    version: u32,
    player: String,
    performance: Performance,
}

impl Share {
    const VERSION: u32 = 1;

    /// For the player with this name.
    pub fn new(player: &str, performance: Performance) -> Self {
        Self { version: Self::VERSION, player: player.to_owned(), performance }
    }

    /// The player's name.
    pub fn player(&self) -> &str {
        &self.player
    }

    /// `None` if it is of another version.
    pub fn into_performance(self) -> Option<Performance> {
        (self.version == Self::VERSION).then_some(self.performance)
    }
}

type Groups = IndexMap<&'static str, Figures>;

impl Player {
    /// The profile of the player with this name.
    pub fn new(name: &str, profile: &Profile) -> Self {
        let advice = |(theme, _): (Theme, _)| Advice { theme: theme.name(), advice: theme.advice() };
        Self {
            player: name.to_owned(),
            games: profile.games,
            overall: figures(&profile.overall),
            phases: groups(profile.by_phase.iter().map(|(phase, tally)| (phase.name(), tally))),
            colors: groups(Color::ALL.map(side).into_iter().zip(&profile.by_color)),
            openings: profile
                .by_opening
                .iter()
                .map(|(name, games)| (name.clone(), Opening::new(games)))
                .collect(),
            clock: groups(profile.by_time_left.iter().map(|(&left, tally)| (time_left(left), tally))),
            missed_motifs: motifs(profile, true),
            allowed_motifs: motifs(profile, false),
            errors: profile.costliest_themes().into_iter().map(Errors::new).collect(),
            worst_moments: profile.worst_moments().into_iter().map(Moment::new).collect(),
            wins_thrown_away: profile.wins_thrown_away.iter().map(Moment::new).collect(),
            work_on: profile.to_work_on().into_iter().map(advice).collect(),
        }
    }
}

#[derive(Serialize)]
struct Figures {
    moves: usize,
    accuracy: Option<f64>,
    centipawn_loss: Option<u32>,
    #[serde(flatten)]
    marks: Marks,
}

#[derive(Serialize)]
struct Opening {
    #[serde(flatten)]
    figures: Figures,
    wins: usize,
    draws: usize,
    losses: usize,
}

impl Opening {
    fn new(repertoire: &Repertoire) -> Self {
        let [losses, draws, wins] = repertoire.results;
        Self { figures: figures(&repertoire.tally), wins, draws, losses }
    }
}

#[derive(Serialize)]
struct Errors {
    theme: String,
    kind: Option<&'static str>,
    motif: Option<&'static str>,
    missed: bool,
    count: usize,
    moves: Vec<Moment>,
}

impl Errors {
    fn new((theme, lapses): (Theme, &[Lapse])) -> Self {
        Self {
            theme: theme.name(),
            kind: theme.kind.map(ReasonKind::key),
            motif: theme.motif.map(Motif::key),
            missed: theme.missed,
            count: lapses.len(),
            moves: lapses.iter().map(Moment::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct Moment {
    game: usize,
    ply: usize,
    name: String,
    mark: &'static str,
    loss: f64,
}

impl Moment {
    fn new(lapse: &Lapse) -> Self {
        let &Lapse { game, ply, mark, loss, .. } = lapse;
        Self { game, ply, name: lapse.name.clone(), mark: mark.symbol(), loss: common::rounded(loss) }
    }
}

#[derive(Serialize)]
struct Advice {
    theme: String,
    advice: &'static str,
}

fn figures(tally: &Tally) -> Figures {
    Figures {
        moves: tally.moves(),
        accuracy: tally.accuracy(),
        centipawn_loss: tally.centipawn_loss(),
        marks: Marks::new(|mark| tally.count(mark)),
    }
}

fn groups<'a>(tallies: impl Iterator<Item = (&'static str, &'a Tally)>) -> Groups {
    tallies.map(|(key, tally)| (key, figures(tally))).collect()
}

/// The most frequent first.
fn motifs(profile: &Profile, missed: bool) -> IndexMap<&'static str, usize> {
    let themes = profile.by_theme.iter().filter(|(theme, _)| theme.missed == missed);
    let mut counts: Vec<_> =
        themes.filter_map(|(theme, lapses)| Some((theme.motif?.key(), lapses.len()))).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().collect()
}

fn time_left(left: TimeLeft) -> &'static str {
    match left {
        TimeLeft::Plenty => "over_half",
        TimeLeft::Some => "under_half",
        TimeLeft::Little => "under_tenth",
    }
}
