//! What is certain about a line overrules the evaluation and its model of chances. The search itself ignores this,
//! so that a client that plays on still gets good moves.

use tabiya_rules::{Color, Game, Position, dead};

use super::moves::RootMove;
use crate::draws::{self, RepetitionStack};
use crate::eval::{endings, wdl::Chances};
use crate::score::Score;
use crate::search::report::Line;
use crate::tablebase::{TablebaseVerdict, Wdl};

/// For each side, whether it is certain not to win.
pub(super) type Hopeless = [bool; 2];

/// Adds to the sides that cannot mate those against which a draw stands or can be claimed.
pub(super) fn hopeless_at_root(game: &Game, cannot_mate: [bool; 2]) -> Hopeless {
    let position = game.position();
    let is_drawn = draws::has_ended(game) || position.is_stalemate();
    let may_claim = |color| color == position.side_to_move() && draws::may_claim(game);
    Color::ALL.map(|color| !position.is_checkmate() && (cannot_mate[color] || is_drawn || may_claim(!color)))
}

pub(super) fn apply(line: &mut Line, game: &Game, root_move: Option<&RootMove>, hopeless: Hopeless) {
    let us = game.position().side_to_move();
    let verdict = root_move.and_then(RootMove::verdict);
    let is_drawn = root_move.is_some_and(|root_move| root_move.is_dead)
        || (line.score == Score::DRAW
            && (verdict.is_some_and(|verdict| verdict.outcome == Wdl::Draw) || draws_by_force(game, line)));
    let [may_win, may_lose] = [us, !us].map(|color| !is_drawn && !hopeless[color]);
    if (line.score > Score::DRAW && !may_win) || (line.score < Score::DRAW && !may_lose) {
        line.score = Score::DRAW;
    }
    let fits = |verdict: &TablebaseVerdict| verdict.score().cmp(&Score::DRAW) == line.score.cmp(&Score::DRAW);
    line.tablebase = verdict.or(TablebaseVerdict::behind(line.score)).filter(fits);
    let Chances { wins, losses, .. } = line.score.into();
    let wins = wins * u32::from(may_win);
    let losses = losses * u32::from(may_lose);
    line.chances = Chances { wins, draws: 1000 - wins - losses, losses };
}

/// Whether the line runs into a certain draw, and one side gets there by checks, captures and only moves alone.
fn draws_by_force(game: &Game, line: &Line) -> bool {
    let mut position = game.position().clone();
    let mut repetitions = RepetitionStack::new(game);
    let mut forces = [true; 2];
    let is_drawn = |at: &Position| at.is_stalemate() || dead::is_evident(at) || endings::is_known_draw(at);
    for (ply, &mv) in line.moves.iter().enumerate() {
        let next = position.play_unchecked(mv);
        // The first move is the line's own choice.
        forces[position.side_to_move()] &=
            ply == 0 || next.in_check() || position.is_noisy(mv) || position.count_legal_moves() == 1;
        let repeats = ply > 0 && repetitions.times_seen(&next) > 0;
        if repeats || repetitions.allows_claim_in(&next) || is_drawn(&next) {
            return forces.contains(&true);
        }
        repetitions.push(&next, false);
        position = next;
    }
    forces.contains(&true) && repetitions.can_repeat(&position, line.moves.len())
}
