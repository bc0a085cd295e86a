//! Reviewing a game: `survey` searches its positions, `judgement` weighs each move by what it gave away, and
//! `profile` sums up many games.

mod judgement;
mod profile;
mod ruling;
mod scale;
mod survey;

use tabiya_rules::pgn::Record;
use tabiya_rules::{Color, Game};

use crate::engine::Engine;
use crate::search::Request;
pub use judgement::{Judgement, Praise};
pub use profile::{Phase, Profile, Tally, TimeLeft};
pub use ruling::Ruling;
pub use scale::Mark;
use survey::Survey;

/// A reviewed game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// One for each move of the main line.
    pub moves: Vec<Judgement>,
    /// How the game really ended, if the Laws overturn its recorded result.
    pub ruling: Option<Ruling>,
}

impl Review {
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
    /// Judges each move of a game. Each position is searched as `request` says, and three times as long where a
    /// verdict is in doubt. `None` if it was stopped.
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
    pub fn review(&mut self, game: &Game, request: impl Into<Request>) -> Option<Review> {
        self.review_record(&Record::from_game(game, Vec::new()), request, || {})
    }

    /// The same for the main line of a game from a PGN file. `advance` is called for each move.
    pub fn review_record(
        &mut self,
        record: &Record,
        request: impl Into<Request>,
        advance: impl FnMut(),
    ) -> Option<Review> {
        let survey = Survey::run(self, record, request.into(), advance)?;
        let (nodes, found) = (&record.line.nodes, &survey.assessments);
        let judge = |ply: usize| {
            let ends_in_a_draw = ply + 1 == nodes.len() && matches!(record.result, "1/2-1/2" | "*");
            Judgement::new(&found[ply], nodes[ply].mv, &found[ply + 1], ends_in_a_draw)
        };
        let ruling = ruling::find(
            record,
            found.iter().map(|assessment| assessment.ending),
            survey.game_at(nodes.len()),
        );
        Some(Review { moves: (0..nodes.len()).map(judge).collect(), ruling })
    }
}
