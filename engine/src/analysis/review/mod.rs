//! Reviewing a game: `survey` searches the positions of a line, and `judgement` weighs each move by what it gave away.

mod assessment;
mod exercise;
mod judgement;
mod lines;
mod praise;
mod ruling;
mod scale;
mod survey;
mod tally;

use tabiya_rules::pgn::Record;
use tabiya_rules::{Color, Game, Move};

use super::notes;
use super::openings::Opening;
use super::probe::Probe;
use super::provenance::Provenance;
use super::request::Request;
use crate::engine::Engine;
use crate::search::{Limits, Line, SearchOptions};
use assessment::Assessment;
pub use judgement::Judgement;
pub use praise::Praise;
pub use ruling::Ruling;
pub use scale::Mark;
pub(super) use scale::WINNING;
use survey::{Standing, Survey};
pub use tally::Tally;

/// A reviewed game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The game, as it was given, without the notes of an earlier review.
    pub record: Record,
    /// One for each move of the main line.
    pub moves: Vec<Judgement>,
    /// How the game really ended, if the Laws overturn its recorded result.
    pub ruling: Option<Ruling>,
    /// The last position of the main line that has a name.
    pub opening: Option<Opening>,
    /// How many moves of the variations were left out, for lying past [`Self::MAX_SIDE_MOVES`].
    pub moves_left_out: usize,
    /// What made it.
    pub provenance: Provenance,
}

impl Review {
    /// The nodes for each position, where a request has no limits.
    pub const DEFAULT_NODES: u64 = 50_000;
    /// How many moves of a game's variations are judged. Those nearest to the main line come first.
    pub const MAX_SIDE_MOVES: usize = 2000;

    /// The figures of a side's moves in the main line.
    pub fn tally(&self, color: Color) -> Tally {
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

/// The share of a request's limits that each check of a reason starts from, where one move is judged.
const WHY_REASONS_EFFORT: f64 = 0.3;

impl Engine {
    /// Why not this move? Judges it as a review would, against the best line of an earlier search of the game, after a
    /// search of its own within the request's limits. `None` if that was stopped, or the move is illegal.
    ///
    /// ```
    /// use tabiya::{Engine, Game, Limits, Mark};
    ///
    /// let (mut engine, game) = (Engine::new()?, Game::new("3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b".parse()?));
    /// let best = engine.search(&game, Limits::depth(6)).lines.remove(0);
    /// let why = engine.why(&game, &best, game.position().parse_move("Rd2")?, Limits::depth(6)).unwrap();
    /// assert_eq!((why.mark, why.allowed_mate), (Some(Mark::Blunder), Some(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why<'a>(
        &mut self,
        game: &Game,
        best: &Line,
        mv: Move,
        request: impl Into<Request<'a>>,
    ) -> Option<Judgement> {
        game.position().play(mv).ok()?;
        let options = with_default_limits(request.into().options);
        let probe = &mut Probe::new(self, &options);
        let before = Assessment::new(probe, game, |_| Ok(Some(best.clone()))).ok()?;
        exercise::judge(probe, game, &before, mv, (1.0, WHY_REASONS_EFFORT)).ok()
    }

    /// Judges each move of a [`Game`](crate::Game), or of a [`Record`] from a PGN file. Each position is searched as
    /// `request` says, or without limits for [`Review::DEFAULT_NODES`]: three times as long where a verdict is in doubt,
    /// and a fifth as long in a variation. `None` if it was stopped, or a move of the record is illegal.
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
        let mut record = game.into();
        notes::remove(&mut record);
        let Request { options, mut listener, wants_exercises, .. } = request.into();
        let options = with_default_limits(options);
        let nodes = &record.line.nodes;
        let total = nodes.len();
        let mut survey = Survey::new(Game::new(record.start.clone()), nodes, Standing::MainLine)?;
        let probe = &mut Probe::new(self, &options);
        probe.check().ok()?;
        probe.engine.clear();
        survey.run(probe, |progress| listener.tell(progress)).ok()?;

        let found = &survey.assessments;
        let opening = Opening::among(found.iter().map(|assessment| &assessment.position));
        let ruling =
            ruling::find(&record, found.iter().map(|assessment| assessment.ending), survey.game_at(total));
        let mut moves = lines::judge(probe, &survey, matches!(record.result, "1/2-1/2" | "*")).ok()?;
        let moves_left_out =
            lines::judge_variations(probe, &survey, nodes, &mut moves, Review::MAX_SIDE_MOVES).ok()?;
        // Last, so that what they leave in the table changes no verdict.
        for (ply, judgement) in
            moves.iter_mut().enumerate().filter(|(_, judged)| wants_exercises && judged.is_faulty())
        {
            judgement.alternatives =
                exercise::alternatives(probe, &survey.game_at(ply), &found[ply], judgement).ok()?;
        }
        Some(Review {
            record,
            moves,
            ruling,
            opening,
            moves_left_out,
            provenance: self.provenance(options.limits),
        })
    }
}

fn with_default_limits(options: SearchOptions) -> SearchOptions {
    let has_limits = options.limits != Limits::default();
    if has_limits {
        options
    } else {
        SearchOptions { limits: Limits::nodes(Review::DEFAULT_NODES), ..options }
    }
}
