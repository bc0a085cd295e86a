//! Reviewing a game: `survey` searches its positions, `judgement` weighs each move by what it gave away, and
//! `profile` sums up many games.

mod judgement;
mod profile;
mod ruling;
mod scale;
mod survey;

use tabiya_rules::Color;
use tabiya_rules::pgn::Record;

use super::request::Request;
use crate::engine::Engine;
use crate::search::{Limits, Progress};
pub use judgement::{Judgement, Praise};
pub use profile::{Phase, Profile, Tally, TimeLeft};
pub use ruling::Ruling;
pub use scale::Mark;
use survey::Survey;

/// A reviewed game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The game, as it was given.
    pub record: Record,
    /// One for each move of the main line.
    pub moves: Vec<Judgement>,
    /// How the game really ended, if the Laws overturn its recorded result.
    pub ruling: Option<Ruling>,
}

impl Review {
    /// The nodes for each position, where a request has no limits.
    pub const DEFAULT_NODES: u64 = 50_000;

    fn tally(&self, color: Color) -> Tally {
        let mut tally = Tally::default();
        self.moves
            .iter()
            .filter(|judgement| judgement.mover() == color)
            .for_each(|judgement| tally.add(judgement));
        tally
    }

    /// A side's [accuracy](Tally::accuracy).
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        self.tally(color).accuracy()
    }

    /// How many of a side's moves have this mark.
    pub fn count(&self, color: Color, mark: Mark) -> usize {
        self.tally(color).count(mark)
    }

    /// White's winning chances before the first move and after each.
    pub fn curve(&self) -> Vec<f64> {
        let start = self.moves.first().map(|first| first.score_before);
        start
            .into_iter()
            .chain(self.moves.iter().map(|judgement| judgement.score_after))
            .map(scale::chances)
            .collect()
    }
}

impl Engine {
    /// Judges each move of a [`Game`](crate::Game), or of the main line of a [`Record`] from a PGN file. Each position
    /// is searched as `request` says, or without limits for [`Review::DEFAULT_NODES`], and three times as long where a
    /// verdict is in doubt. `None` if it was stopped, or a move of the record is illegal.
    ///
    /// ```
    /// use tabiya::{Engine, Game, Limits, Mark};
    ///
    /// let mut game = Game::default();
    /// for text in ["f3", "e5", "g4"] {
    ///     game.play(game.position().parse_move(text)?)?;
    /// }
    /// let last = Engine::new()?.review(&game, Limits::nodes(2000)).unwrap().moves.remove(2);
    /// assert_eq!((last.mark, last.allowed_mate), (Some(Mark::Blunder), Some(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review<'a>(&mut self, game: impl Into<Record>, request: impl Into<Request<'a>>) -> Option<Review> {
        let record = game.into();
        let Request { mut options, mut listener, .. } = request.into();
        if options.limits == Limits::default() {
            options.limits = Limits::nodes(Review::DEFAULT_NODES);
        }
        let total = record.line.nodes.len();
        let survey =
            Survey::run(self, &record, options, |done| listener.tell(Progress::Reviewed { done, total }))?;
        let nodes = &record.line.nodes;
        let found = &survey.assessments;
        let judge = |ply: usize| {
            let ends_in_a_draw = ply + 1 == nodes.len() && matches!(record.result, "1/2-1/2" | "*");
            Judgement::new(&found[ply], nodes[ply].mv, &found[ply + 1], ends_in_a_draw)
        };
        let ruling = ruling::find(
            &record,
            found.iter().map(|assessment| assessment.ending),
            survey.game_at(nodes.len()),
        );
        let moves = (0..nodes.len()).map(judge).collect();
        Some(Review { record, moves, ruling })
    }
}
