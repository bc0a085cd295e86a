//! Searching every position of a game, and judging each move by what it gave away.

use tabiya_rules::pgn::Record;
use tabiya_rules::{Claim, Color, Game, Move, Position};

use crate::cli::terminal::INTERRUPT;
use crate::cli::text;
use crate::engine::Engine;
use crate::eval::wdl::Shown;
use crate::score::Score;
use crate::search::{Limits, Request};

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

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub(super) const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn for_loss(loss: f64) -> Option<Self> {
        Self::ALL.into_iter().rfind(|&mark| loss >= [5.0, 10.0, 15.0][mark as usize])
    }

    pub(super) fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub(super) fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub(super) fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    pub(super) fn plural(self) -> &'static str {
        ["inaccuracies", "mistakes", "blunders"][self as usize]
    }
}

/// What the review says about one move of the main line.
pub(super) struct Judgement {
    pub position: Position,
    /// `None` for a null move.
    pub played: Option<Move>,
    /// Both for White.
    pub score_before: Score,
    pub score_after: Score,
    /// In points of the mover's winning chances, out of 100.
    pub loss: f64,
    pub mark: Option<Mark>,
    pub best_line: Vec<Move>,
    pub missed_mate: Option<i32>,
    pub missed_claim: Option<Claim>,
}

impl Judgement {
    pub(super) fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    /// The move with its number and mark, such as `12... Nf6?`.
    pub(super) fn title(&self) -> String {
        let name = self.played.map_or("--".to_owned(), |mv| text::numbered(&self.position, &[mv]));
        name + self.mark.map_or("", Mark::symbol)
    }

    pub(super) fn has_better_line(&self) -> bool {
        (self.mark.is_some() || self.missed_mate.is_some()) && !self.best_line.is_empty()
    }

    /// What is wrong with the move, if anything.
    pub(super) fn remark(&self) -> Option<String> {
        let best = self
            .best_line
            .first()
            .filter(|_| self.has_better_line())
            .and_then(|&mv| self.position.to_san(mv));
        let sentences: Vec<_> = [
            self.mark.map(|mark| format!("{}.", mark.name())),
            self.missed_mate.map(|moves| format!("Missed mate in {moves}.")),
            best.map(|san| format!("{san} was best.")),
            self.missed_claim.map(|claim| format!("A draw could have been claimed by {claim}.")),
        ]
        .into_iter()
        .flatten()
        .collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

pub(super) struct Review(pub Vec<Judgement>);

impl Review {
    fn moves_of(&self, color: Color) -> impl Iterator<Item = &Judgement> + Clone {
        self.0.iter().filter(move |judgement| judgement.mover() == color && judgement.played.is_some())
    }

    /// In percent: the mean of the arithmetic and harmonic means of the moves' accuracies, so that one
    /// blunder is not lost among many easy moves.
    pub(super) fn accuracy(&self, color: Color) -> Option<f64> {
        let each = self
            .moves_of(color)
            .map(|judgement| (100.0 * (-judgement.loss / ACCURACY_SCALE).exp()).max(10.0));
        let count = each.clone().count() as f64;
        let means = each.clone().sum::<f64>() / count + count / each.map(f64::recip).sum::<f64>();
        (count > 0.0).then(|| (means * 5.0).round() / 10.0)
    }

    pub(super) fn count(&self, color: Color, mark: Mark) -> usize {
        self.moves_of(color).filter(|judgement| judgement.mark == Some(mark)).count()
    }

    /// White's winning chances before the first move and after each.
    pub(super) fn curve(&self) -> Vec<f64> {
        let start = self.0.first().map(|first| first.score_before);
        start.into_iter().chain(self.0.iter().map(|judgement| judgement.score_after)).map(chances).collect()
    }
}

/// Winning chances out of 100, counting a draw as half.
pub(super) fn chances(score: Score) -> f64 {
    match Shown::from(score) {
        Shown::Centipawns(centipawns) => {
            100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(centipawns)).exp())
        }
        Shown::Mate(_) => 100.0 * f64::from(score.is_win()),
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

fn assess(engine: &mut Engine, game: &Game, limits: Limits) -> Assessment {
    let position = game.position().clone();
    if game.ending().is_some() {
        let score = if position.is_checkmate() { Score::mated_in(0) } else { Score::DRAW };
        return Assessment { position, score, score_playing_on: score, line: Vec::new(), claim: None };
    }
    let best = engine.search(Request::new(game, limits, &INTERRUPT), &mut ()).lines.swap_remove(0);
    let standing_claim = game.claims().first().copied();
    let claim = standing_claim.or_else(|| text::claim_by_naming(game).map(|(_, claim)| claim));
    let score = if standing_claim.is_some() { Score::DRAW } else { best.score };
    Assessment { position, score, score_playing_on: best.score, line: best.moves, claim }
}

/// `None` if interrupted. `advance` is called for each position.
pub(super) fn review(
    engine: &mut Engine,
    record: &Record,
    limits: Limits,
    advance: impl Fn(),
) -> Option<Review> {
    engine.clear();
    let (mut game, mut judgements) = (Game::new(record.start.clone()), Vec::new());
    let mut before = assess(engine, &game, limits);
    for (index, node) in record.line.nodes.iter().enumerate() {
        match node.mv {
            Some(mv) => game.play_on(mv).ok()?,
            None => game = Game::new(game.position().pass()?),
        }
        let after = assess(engine, &game, limits);
        if INTERRUPT.is_stopped() {
            return None;
        }
        let ends_in_a_draw = index + 1 == record.line.nodes.len() && matches!(record.result, "1/2-1/2" | "*");
        judgements.push(judge(&before, node.mv, &after, ends_in_a_draw));
        before = after;
        advance();
    }
    Some(Review(judgements))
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
        score_before: text::for_white(&before.position, before.score),
        score_after: text::for_white(&after.position, after.score),
        loss,
        mark: Mark::for_loss(loss),
        best_line: before.line[..plies].to_vec(),
        missed_mate,
        missed_claim: before
            .claim
            .filter(|_| !ends_in_a_draw && chances(-after.score_playing_on) < CHANCES_WORTH_A_CLAIM),
    }
}
