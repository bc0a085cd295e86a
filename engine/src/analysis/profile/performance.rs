//! One player in one game, as plain data that can be stored and summed up later.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tabiya_rules::Color;

use super::groups::{self, Phase, TimeLeft};
use crate::analysis::motifs::Motif;
use crate::analysis::reasons::ReasonKind;
use crate::analysis::review::{Judgement, Mark, Review, Tally, WINNING};

/// What an error is counted under: the first reason of its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Theme {
    /// `None` if the reason lies deeper.
    pub kind: Option<ReasonKind>,
    /// The tactic that the sentence names.
    pub motif: Option<Motif>,
    /// Whether it was a chance that the player passed up.
    pub missed: bool,
}

/// A move of the player's that has a mark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lapse {
    /// The game's place in its file, from 1.
    pub game: usize,
    /// The plies played once the move is made.
    pub ply: usize,
    /// The move with its number, such as `12... Nf6`.
    pub name: String,
    /// How bad it is.
    pub mark: Mark,
    /// In points of winning chances.
    pub loss: f64,
    /// Why it is bad.
    pub theme: Theme,
}

/// What a [`Profile`](crate::Profile) needs of one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    pub(super) is_white: bool,
    pub(super) opening: Option<String>,
    /// Two for a win and one for a draw, if the game has a result.
    pub(super) half_points: Option<usize>,
    pub(super) overall: Tally,
    pub(super) by_phase: BTreeMap<Phase, Tally>,
    pub(super) by_time_left: BTreeMap<TimeLeft, Tally>,
    pub(super) lapses: Vec<Lapse>,
    /// The last lapse in a winning position, if the game was not won.
    pub(super) win_thrown_away: Option<Lapse>,
}

impl Performance {
    /// The play of one side. `number` is the game's place in its file, from 1.
    pub fn new(number: usize, review: &Review, color: Color) -> Self {
        let nodes = &review.record.line.nodes;
        let own =
            review.moves.iter().zip(nodes).enumerate().filter(|(_, (judged, _))| judged.mover() == color);
        let most_seconds = own.clone().filter_map(|(_, (_, node))| node.seconds_left()).fold(0.0, f64::max);
        let curve = review.curve();
        let is_winning = |ply: usize| [curve[ply], 100.0 - curve[ply]][color] >= WINNING;
        let mut performance = Self {
            is_white: color == Color::White,
            opening: groups::opening(review),
            half_points: half_points(review, color),
            overall: Tally::default(),
            by_phase: BTreeMap::new(),
            by_time_left: BTreeMap::new(),
            lapses: Vec::new(),
            win_thrown_away: None,
        };
        for (ply, (judgement, node)) in own {
            performance.overall.add(judgement);
            performance.by_phase.entry(Phase::of(&judgement.position)).or_default().add(judgement);
            if let Some(seconds) = node.seconds_left().filter(|_| most_seconds > 0.0) {
                let time_left = TimeLeft::for_share(seconds / most_seconds);
                performance.by_time_left.entry(time_left).or_default().add(judgement);
            }
            let Some(lapse) = Lapse::new(number, ply + 1, judgement) else { continue };
            if is_winning(ply) && !is_winning(ply + 1) && matches!(performance.half_points, Some(0 | 1)) {
                performance.win_thrown_away = Some(lapse.clone());
            }
            performance.lapses.push(lapse);
        }
        performance
    }
}

impl Lapse {
    fn new(game: usize, ply: usize, judgement: &Judgement) -> Option<Self> {
        let position = &judgement.position;
        let dots = [".", "..."][judgement.mover()];
        let reason = judgement.reasons.first();
        Some(Self {
            game,
            ply,
            mark: judgement.mark?,
            name: format!("{}{dots} {}", position.fullmove_number(), position.to_san(judgement.played?)?),
            loss: judgement.loss,
            theme: Theme {
                kind: reason.map(|reason| reason.kind()),
                motif: reason.and_then(|reason| reason.motif()),
                missed: reason.is_some_and(|reason| reason.missed),
            },
        })
    }
}

/// By the recorded result, since that is what the player got.
fn half_points(review: &Review, color: Color) -> Option<usize> {
    let for_white = ["0-1", "1/2-1/2", "1-0"].iter().position(|&result| result == review.record.result)?;
    Some([for_white, 2 - for_white][color])
}
