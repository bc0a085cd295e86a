//! One position, explained.

use tabiya_rules::{Claim, Ending, Game, Move, Position};

use super::request::Request;
use super::session::Study;
use crate::engine::Engine;
use crate::platform::Stopwatch;
use crate::score::Score;
use crate::search::{Limits, Line, Report, SearchOptions, exchange};

/// The search for the threat gets this fraction of the time or nodes, and at most these.
const THREAT_SHARE: u32 = 10;
const THREAT_MAX_DEPTH: u32 = 14;
const THREAT_MAX_NODES: u64 = 1_000_000;

/// What [`Engine::analyse`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The best lines.
    pub report: Report,
    /// What the opponent would do if the side to move could pass. There is none in check, from a side that
    /// cannot mate, or while a capture is due, unless it is a mate.
    pub threat: Option<Threat>,
    /// A deeper result that the session has from another network, or with other tables.
    pub earlier: Option<Study>,
}

impl From<Report> for Analysis {
    fn from(report: Report) -> Self {
        Self { report, threat: None, earlier: None }
    }
}

/// The opponent's best line after a pass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Threat {
    /// The game as it would stand after the pass.
    pub game: Game,
    /// The line from there, scored for the opponent.
    pub line: Line,
}

impl Engine {
    /// Forgets earlier searches, and finds the best lines and the opponent's threat.
    ///
    /// ```
    /// use tabiya::{Engine, Game, Limits};
    ///
    /// let game = Game::new("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq".parse()?);
    /// let threat = Engine::new()?.analyse(&game, Limits::depth(5)).threat.unwrap();
    /// assert_eq!(threat.game.position().to_san(threat.line.moves[0]).unwrap(), "Qxf7#");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn analyse<'a>(&mut self, game: &Game, request: impl Into<Request<'a>>) -> Analysis {
        let mut request = request.into();
        request.options.started.get_or_insert_with(Stopwatch::start);
        let earlier = request.session.as_ref().and_then(|session| session.under_other_conditions(self, game));
        self.clear();
        let threat = self.find_threat(game, &request.options);
        self.clear();
        let report = self.search(game, request);
        let is_capture_due = report.best_move().is_some_and(|mv| is_due(game, mv));
        Analysis {
            threat: threat.filter(|threat| !is_capture_due || threat.line.score.is_win()),
            earlier: earlier.filter(|earlier| earlier.depth > report.depth),
            report,
        }
    }

    fn find_threat(
        &mut self,
        game: &Game,
        SearchOptions { limits, signals, .. }: &SearchOptions,
    ) -> Option<Threat> {
        let has_teeth =
            |passed: &Position| game.ending().is_none() && !game.cannot_mate(passed.side_to_move());
        let game = Game::new(game.position().pass().filter(has_teeth)?);
        let limits = Limits {
            depth: Some(limits.depth.map_or(THREAT_MAX_DEPTH, |depth| depth.min(THREAT_MAX_DEPTH))),
            nodes: Some(
                limits.nodes.map_or(u64::MAX, |nodes| nodes / u64::from(THREAT_SHARE)).min(THREAT_MAX_NODES),
            ),
            time: limits.time.map(|time| time / THREAT_SHARE),
            ..*limits
        };
        let line = self.search(&game, Request::new(limits).signals(signals)).lines.pop()?;
        (!line.moves.is_empty()).then_some(Threat { game, line })
    }
}

/// Whether a move takes back, or takes what is there for the taking, so that an exchange is under way.
pub(super) fn is_due(game: &Game, mv: Move) -> bool {
    let position = game.position();
    let takes_back =
        position.halfmove_clock() == 0 && game.moves().last().is_some_and(|last| last.to() == mv.to());
    position.captured_by(mv).is_some() && (takes_back || exchange::wins_at_least(position, mv, 1))
}

impl Line {
    /// The rule by which this line of `game` ends, if its score is a draw and one does.
    pub fn drawing_rule(&self, game: &Game) -> Option<Ending> {
        if self.score != Score::DRAW || self.moves.is_empty() {
            return None;
        }
        let mut end = game.clone();
        self.moves.iter().try_for_each(|&mv| end.play_on(mv)).ok()?;
        // The search stops a line at its first repetition, since that can be repeated again.
        let repetition = (end.occurrences() >= 2).then_some(Claim::ThreefoldRepetition);
        end.ending().or(end.claims().first().copied().or(repetition).map(Ending::Claimed))
    }
}
