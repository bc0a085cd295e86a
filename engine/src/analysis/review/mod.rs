//! Searching every position of a game, and judging each move by what it gave away.

mod ruling;

use tabiya_rules::pgn::Record;
use tabiya_rules::{Claim, Color, Game, Move, Position};

use crate::engine::Engine;
use crate::score::Score;
use crate::search::Request;
pub use ruling::Ruling;

/// The slope of the curve from centipawns to a person's winning chances. Engines convert an edge far more
/// surely, so their own curve would call every slip a blunder.
const CHANCES_PER_CENTIPAWN: f64 = 0.004;
/// The loss, in points of winning chances, at which a move's accuracy has fallen to 1/e.
const ACCURACY_SCALE: f64 = 20.0;
/// A longer mate is no reproach to miss.
const LONGEST_MISSED_MATE: i32 = 7;
/// Playing on with chances below this, when a draw was there to claim, is a missed claim.
const CHANCES_WORTH_A_CLAIM: f64 = 40.0;
const BETTER_LINE_PLIES: usize = 8;

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// `?!`
    Inaccuracy,
    /// `?`
    Mistake,
    /// `??`
    Blunder,
}

impl Mark {
    const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn for_loss(loss: f64) -> Option<Self> {
        Self::ALL.into_iter().rfind(|&mark| loss >= [5.0, 10.0, 15.0][mark as usize])
    }
}

/// What the review says about one move of the main line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The position before the move.
    pub position: Position,
    /// `None` for a null move.
    pub played: Option<Move>,
    /// For White.
    pub score_before: Score,
    /// For White.
    pub score_after: Score,
    /// In points of the mover's winning chances, out of 100.
    pub loss: f64,
    /// How bad the move is, if it is.
    pub mark: Option<Mark>,
    /// The best line before the move.
    pub best_line: Vec<Move>,
    /// The length of a mate that the move lets go.
    pub missed_mate: Option<i32>,
    /// The grounds for a draw that the mover should have claimed.
    pub missed_claim: Option<Claim>,
}

impl Judgement {
    /// The side that moved.
    pub fn mover(&self) -> Color {
        self.position.side_to_move()
    }
}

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
    fn moves_of(&self, color: Color) -> impl Iterator<Item = &Judgement> + Clone {
        self.moves.iter().filter(move |judgement| judgement.mover() == color && judgement.played.is_some())
    }

    /// In percent: the mean of the arithmetic and harmonic means of the moves' accuracies, so that one
    /// blunder is not lost among many easy moves.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        let each = self
            .moves_of(color)
            .map(|judgement| (100.0 * (-judgement.loss / ACCURACY_SCALE).exp()).max(10.0));
        let count = each.clone().count() as f64;
        let means = each.clone().sum::<f64>() / count + count / each.map(f64::recip).sum::<f64>();
        (count > 0.0).then(|| (means * 5.0).round() / 10.0)
    }

    /// How many of a side's moves have this mark.
    pub fn count(&self, color: Color, mark: Mark) -> usize {
        self.moves_of(color).filter(|judgement| judgement.mark == Some(mark)).count()
    }

    /// White's winning chances before the first move and after each.
    pub fn curve(&self) -> Vec<f64> {
        let start = self.moves.first().map(|first| first.score_before);
        start
            .into_iter()
            .chain(self.moves.iter().map(|judgement| judgement.score_after))
            .map(chances)
            .collect()
    }
}

/// Winning chances out of 100, counting a draw as half.
fn chances(score: Score) -> f64 {
    match score.centipawns() {
        Some(centipawns) => 100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(centipawns)).exp()),
        None => 100.0 * f64::from(score.is_win()),
    }
}

/// What the search says about one position, for the side to move.
struct Assessment {
    position: Position,
    score: Score,
    /// The same, if nobody claims a draw that is there to be claimed.
    score_playing_on: Score,
    line: Vec<Move>,
    claim: Option<Claim>,
}

fn assess(engine: &mut Engine, game: &Game, request: &Request) -> Assessment {
    let position = game.position().clone();
    if game.ending().is_some() {
        let score = if position.is_checkmate() { Score::mated_in(0) } else { Score::DRAW };
        return Assessment { position, score, score_playing_on: score, line: Vec::new(), claim: None };
    }
    let best = engine.search(game, request.clone()).lines.swap_remove(0);
    let standing_claim = game.claims().first().copied();
    let claim = standing_claim.or_else(|| game.claim_by_naming().map(|(_, claim)| claim));
    let score = if standing_claim.is_some() { Score::DRAW } else { best.score };
    Assessment { position, score, score_playing_on: best.score, line: best.moves, claim }
}

impl Engine {
    /// Judges each move of a game, searching each position as `request` says. `None` if it was stopped.
    pub fn review(&mut self, game: &Game, request: impl Into<Request>) -> Option<Review> {
        self.review_record(&Record::from_game(game, Vec::new()), request, || {})
    }

    /// The same for the main line of a game from a PGN file. `advance` is called for each move.
    pub fn review_record(
        &mut self,
        record: &Record,
        request: impl Into<Request>,
        mut advance: impl FnMut(),
    ) -> Option<Review> {
        let request = request.into();
        self.clear();
        let (mut game, mut judgements) = (Game::new(record.start.clone()), Vec::new());
        let mut before = assess(self, &game, &request);
        let mut games = vec![game.clone()];
        for (index, node) in record.line.nodes.iter().enumerate() {
            match node.mv {
                Some(mv) => game.play_on(mv).ok()?,
                None => game = Game::new(game.position().pass()?),
            }
            let after = assess(self, &game, &request);
            if request.signals.is_stopped() {
                return None;
            }
            let ends_in_a_draw =
                index + 1 == record.line.nodes.len() && matches!(record.result, "1/2-1/2" | "*");
            judgements.push(judge(&before, node.mv, &after, ends_in_a_draw));
            before = after;
            games.push(game.clone());
            advance();
        }
        Some(Review { moves: judgements, ruling: ruling::find(record, &games) })
    }
}

fn judge(before: &Assessment, played: Option<Move>, after: &Assessment, ends_in_a_draw: bool) -> Judgement {
    let is_judged = played.is_some() && played != before.line.first().copied();
    let loss = if is_judged { (chances(before.score) - chances(-after.score)).max(0.0) } else { 0.0 };
    // A slower mate is not a missed one, unless the quick one was a single move away.
    let is_missed = |&moves: &i32| {
        (1..=LONGEST_MISSED_MATE).contains(&moves)
            && (!after.score.is_loss() || (moves == 1 && !after.position.is_checkmate()))
    };
    let missed_mate = before.score.moves_to_mate().filter(|_| is_judged).filter(is_missed);
    let plies =
        if missed_mate.is_some() { before.line.len() } else { before.line.len().min(BETTER_LINE_PLIES) };
    Judgement {
        position: before.position.clone(),
        played,
        score_before: before.score.for_white(before.position.side_to_move()),
        score_after: after.score.for_white(after.position.side_to_move()),
        loss,
        mark: Mark::for_loss(loss),
        best_line: before.line[..plies].to_vec(),
        missed_mate,
        missed_claim: before
            .claim
            .filter(|_| !ends_in_a_draw && chances(-after.score_playing_on) < CHANCES_WORTH_A_CLAIM),
    }
}
