//! The record of `solve`.

use serde::Serialize;

use super::common;
use crate::rules::Variant;
use crate::show::problem::threat_names;
use crate::show::text::names;
use crate::{Game, Position};

/// What has been proved about a problem.
#[derive(Serialize)]
pub struct Solution {
    fen: String,
    result: &'static str,
    mate: Option<u32>,
    keys: Vec<String>,
    san: Vec<String>,
    refuted: u32,
    play: Vec<Attack>,
}

impl Solution {
    /// `variant` says how to write castling.
    pub fn new(game: &Game, solution: &crate::Solution, variant: Variant) -> Self {
        let position = game.position();
        Self {
            fen: position.to_string(),
            result: match solution.mate {
                _ if !solution.is_complete => "unknown",
                Some(_) => "mate",
                None => "no_mate",
            },
            mate: solution.mate,
            keys: common::moves(&solution.keys, common::variant_for(game, variant)),
            san: names(position, &solution.keys),
            refuted: solution.refuted,
            play: solution.play.iter().map(|key| Attack::new(position, key)).collect(),
        }
    }
}

#[derive(Serialize)]
struct Attack {
    san: Option<String>,
    threats: Vec<String>,
    defences: Vec<Defence>,
}

#[derive(Serialize)]
struct Defence {
    san: Option<String>,
    answer: Attack,
    duals: Vec<String>,
}

impl Attack {
    fn new(position: &Position, attack: &crate::Attack) -> Self {
        let after = position.play_unchecked(attack.mv);
        let defence = |defence: &crate::Defence| {
            let next = after.play_unchecked(defence.mv);
            Defence {
                san: after.to_san(defence.mv),
                answer: Self::new(&next, &defence.answer),
                duals: names(&next, &defence.duals),
            }
        };
        Self {
            san: position.to_san(attack.mv),
            threats: threat_names(&after, attack),
            defences: attack.defences.iter().map(defence).collect(),
        }
    }
}
