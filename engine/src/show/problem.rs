//! A solved problem in words.

use super::text::{self, names};
use crate::{Attack, Defence, Game, Move, Position, Solution};

impl Solution {
    /// What has been proved about `game`, and the play after each key.
    pub fn describe(&self, game: &Game) -> String {
        let play = self.play.iter().map(|key| format!("\n\n{}", write_attack(game.position(), key, &[], 1)));
        verdict(game, self) + &play.collect::<String>()
    }
}

fn verdict(game: &Game, solution: &Solution) -> String {
    let us = game.position().side_to_move();
    let keys = names(game.position(), &solution.keys);
    let refuted = solution.refuted;
    let listed = format!("{}: {}", if keys.len() == 1 { "Key move" } else { "Key moves" }, keys.join(", "));
    match (solution.mate, solution.is_complete) {
        _ if game.ending().is_some() => text::standing(game),
        (Some(moves), true) => format!("{us} mates in {moves}. {listed}"),
        (Some(moves), false) => format!(
            "{us} mates in {moves}. {listed}. Whether there are others is unknown: the search was cut short."
        ),
        (None, true) => format!("{us} has no mate in {refuted} or fewer moves."),
        (None, false) => format!("Unknown: the search was cut short while trying length {}.", refuted + 1),
    }
}

pub(super) fn threat_names(after: &Position, attack: &Attack) -> Vec<String> {
    after.pass().map_or(Vec::new(), |passed| names(&passed, &attack.threats))
}

/// As problemists write it: moves count from the key, and defences with the same answer share a line.
fn write_attack(position: &Position, attack: &Attack, duals: &[Move], number: usize) -> String {
    let after = position.play_unchecked(attack.mv);
    let mut text = format!("{number}. {}", position.to_san(attack.mv).unwrap_or_default());
    if number == 1 {
        text += if attack.threats.is_empty() && !after.in_check() { "! zugzwang" } else { "!" };
    }
    if !duals.is_empty() {
        text += &format!(" (dual: {})", names(position, duals).join(", "));
    }
    if !attack.threats.is_empty() {
        text += &format!(" threatens {}. {}", number + 1, threat_names(&after, attack).join(", "));
    }

    let mut variations: Vec<(Vec<Move>, String)> = Vec::new();
    for Defence { mv, answer, duals, .. } in &attack.defences {
        let answer = write_attack(&after.play_unchecked(*mv), answer, duals, number + 1);
        match variations.iter_mut().find(|(_, known)| *known == answer) {
            Some((replies, _)) => replies.push(*mv),
            None => variations.push((vec![*mv], answer)),
        }
    }
    let runs_on = variations.len() == 1 && number > 1 && attack.threats.is_empty();
    let lead = if runs_on { " ".to_owned() } else { format!("\n{}{number}... ", "    ".repeat(number)) };
    for (replies, answer) in variations {
        text += &format!("{lead}{} {answer}", names(&after, &replies).join("/"));
    }
    text
}
