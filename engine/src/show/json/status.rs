//! The record of `status`.

use serde::Serialize;

use super::common::{self, Standing, Variation};
use crate::Color;
use crate::rules::{Ending, Variant};
use crate::show::names::side;

/// How a game stands.
#[derive(Serialize)]
pub struct Status {
    #[serde(flatten)]
    standing: Standing,
    cannot_mate: Vec<&'static str>,
    result: Option<&'static str>,
    mating_line: Option<Variation>,
}

impl Status {
    /// `variant` says how to write castling. Proving who cannot mate may take some tenths of a second.
    pub fn new(status: &crate::Status, variant: Variant) -> Self {
        let game = &status.game;
        let variant = common::variant_for(game, variant);
        let is_ruled_out = |color| {
            [Ending::DrawnOutOfTime(color), Ending::DrawnResignation(color)]
                .map(Some)
                .contains(&status.ruled.ending())
        };
        Self {
            standing: Standing::new(game, status.is_proven),
            cannot_mate: Color::ALL
                .into_iter()
                .filter(|&color| is_ruled_out(color) || game.cannot_mate(color))
                .map(side)
                .collect(),
            result: status.ruled.ending().map(Ending::result),
            mating_line: status
                .mating_line
                .as_ref()
                .map(|line| Variation::new(game.position(), line, variant)),
        }
    }
}
