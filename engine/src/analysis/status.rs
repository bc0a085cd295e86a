//! How a game stands by the Laws, and what they make of a loss on time or a resignation.

use tabiya_rules::dead::{self, Liveness};
use tabiya_rules::{Color, Ending, Game, Move};

/// A way to lose that does not count if the opponent cannot mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forfeit {
    /// This side's time has run out.
    OutOfTime(Color),
    /// This side resigns.
    Resignation(Color),
}

/// How a game stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The game on the board.
    pub game: Game,
    /// The same after the forfeit, if there is one and the game was not over already.
    pub ruled: Game,
    /// The side that wins by that forfeit.
    pub winner_by_forfeit: Option<Color>,
    /// A way in which that side could still have mated, if one was found.
    pub mating_line: Option<Vec<Move>>,
    /// False if the prover has left open whether the game is dead, or whether the winner by forfeit could mate.
    pub is_proven: bool,
}

impl Status {
    /// Rules on a game, and on a forfeit in it. The few positions in which a mate is hard to find may take some seconds.
    pub fn new(game: &Game, forfeit: Option<Forfeit>) -> Self {
        let mut game = game.clone();
        game.examine();
        let mut ruled = game.clone();
        let is_forfeited = forfeit.is_some_and(|forfeit| match forfeit {
            Forfeit::OutOfTime(side) => ruled.run_out_of_time(side).is_ok(),
            Forfeit::Resignation(side) => ruled.resign(side).is_ok(),
        });
        let winner_by_forfeit = ruled.ending().filter(|_| is_forfeited).and_then(Ending::winner);
        let mating_line = winner_by_forfeit
            .and_then(|winner| dead::find_mate(game.position(), winner, dead::DEFAULT_BUDGET));
        let can_mate =
            |winner| dead::prove_for(game.position(), &[winner], dead::DEFAULT_BUDGET) == Liveness::Alive;
        let is_proven =
            winner_by_forfeit.map_or(ruled.is_proven(), |winner| mating_line.is_some() || can_mate(winner));
        Self { game, ruled, winner_by_forfeit, mating_line, is_proven }
    }
}
