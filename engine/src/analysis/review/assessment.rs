//! What the searches of a review know about one position.

use tabiya_rules::{Claim, Ending, Game, Move, Position};

use super::scale::lead;
use crate::analysis::probe::{Probe, Stopped};
use crate::score::Score;
use crate::search::Line;

/// For the side to move.
#[derive(Clone)]
pub(super) struct Assessment {
    pub position: Position,
    pub ending: Option<Ending>,
    /// The best line, if nobody claims a draw.
    pub best: Line,
    /// The best line with another first move, where it matters.
    pub rival: Option<Line>,
    /// The rule that has drawn the game, or by which its best line does.
    pub drawing_rule: Option<Ending>,
    /// The grounds for a draw that can be claimed at once, or by naming a move.
    pub claim: Option<Claim>,
    has_standing_claim: bool,
}

impl Assessment {
    /// A position that has not been searched yet.
    pub(super) fn blank(position: Position) -> Self {
        let score = if position.is_checkmate() { Score::mated_in(0) } else { Score::DRAW };
        Self {
            position,
            ending: None,
            best: Line::new(score, Vec::new(), 0),
            rival: None,
            drawing_rule: None,
            claim: None,
            has_standing_claim: false,
        }
    }

    /// `search` gives the best line. It is not asked once the game is over.
    pub(super) fn new(
        probe: &mut Probe,
        game: &Game,
        search: impl FnOnce(&mut Probe) -> Result<Option<Line>, Stopped>,
    ) -> Result<Self, Stopped> {
        let blank = Self::blank(game.position().clone());
        let ending = game.ending();
        let best = if ending.is_none() { search(probe)? } else { None }.unwrap_or(blank.best);
        // What the table has learnt may rest on a repetition that other positions do not have.
        if game.occurrences() > 1 {
            probe.engine.clear();
        }
        let standing_claim = game.claims().first().copied();
        let standing_draw =
            ending.filter(|ending| ending.winner().is_none()).or(standing_claim.map(Ending::Claimed));
        Ok(Self {
            ending,
            drawing_rule: standing_draw.or_else(|| best.drawing_rule(game)),
            best,
            claim: standing_claim.or_else(|| game.claim_by_naming().map(|(_, claim)| claim)),
            has_standing_claim: standing_claim.is_some(),
            ..blank
        })
    }

    pub(super) fn score(&self) -> Score {
        if self.has_standing_claim { Score::DRAW } else { self.best.score }
    }

    pub(super) fn best_move(&self) -> Option<Move> {
        self.best.moves.first().copied()
    }

    /// What a move from here to `after` gives away.
    pub(super) fn loss(&self, played: Option<Move>, after: &Self) -> f64 {
        if played.is_none() || played == self.best_move() {
            0.0
        } else {
            lead(self.score(), -after.score()).max(0.0)
        }
    }

    /// The line of the move that led here.
    pub(super) fn line_through(&self, mv: Move) -> Line {
        let rest = if self.has_standing_claim { &[] } else { &self.best.moves[..] };
        let line = Line::new(self.score().for_parent(), [&[mv], rest].concat(), 1);
        Line { tablebase: self.best.tablebase.map(|verdict| verdict.for_parent()), ..line }
    }
}
