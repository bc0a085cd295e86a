//! Searching a game from its last position back, so that each search knows what came of the move that was played.

use tabiya_rules::pgn::Record;
use tabiya_rules::{Claim, Ending, Game, Move, Position};

use super::scale::{self, Mark, lead};
use crate::analysis::position::is_due;
use crate::draws::FINAL_CLOCK;
use crate::engine::Engine;
use crate::score::{MAX_PLY, Score};
use crate::search::{Limits, Line, SearchOptions};

/// The factor on the effort for a doubtful verdict.
const SECOND_LOOK: f64 = 3.0;
/// The same for a first glance at whether a good move has rivals.
const GLANCE: f64 = 0.2;
/// The effort about doubles with so many plies.
const PLIES_PER_DOUBLING: f64 = 1.5;
/// How many other answers are sought where a move was a mistake.
const RIVALS: usize = 3;

/// What is known about one position, for the side to move.
pub(super) struct Assessment {
    pub position: Position,
    pub ending: Option<Ending>,
    /// The best line, if nobody claims a draw.
    pub best: Line,
    /// The best lines with other first moves, where they matter.
    pub rivals: Vec<Line>,
    /// The rule that has drawn the game, or by which its best line does.
    pub drawing_rule: Option<Ending>,
    /// The grounds for a draw that can be claimed at once, or by naming a move.
    pub claim: Option<Claim>,
    has_standing_claim: bool,
    is_confirmed: bool,
}

impl Assessment {
    fn new(position: Position) -> Self {
        let score = if position.is_checkmate() { Score::mated_in(0) } else { Score::DRAW };
        Self {
            position,
            ending: None,
            best: Line::new(score, Vec::new(), 0),
            rivals: Vec::new(),
            drawing_rule: None,
            claim: None,
            has_standing_claim: false,
            is_confirmed: false,
        }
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
    fn line_through(&self, mv: Move) -> Line {
        let rest = self.best.moves.iter().copied().take(if self.has_standing_claim { 0 } else { MAX_PLY });
        Line::new(self.score().for_parent(), std::iter::once(mv).chain(rest).collect(), 1)
    }
}

pub(super) struct Survey<'a> {
    engine: &'a mut Engine,
    record: &'a Record,
    options: SearchOptions,
    /// Before the first move, and after each.
    pub assessments: Vec<Assessment>,
}

impl<'a> Survey<'a> {
    /// `advance` hears how many moves are done. `None` if it was stopped, or a move is illegal.
    pub(super) fn run(
        engine: &'a mut Engine,
        record: &'a Record,
        options: SearchOptions,
        mut advance: impl FnMut(usize),
    ) -> Option<Self> {
        if options.signals.is_stopped() {
            return None;
        }
        let mut assessments = vec![Assessment::new(record.start.clone())];
        for node in &record.line.nodes {
            assessments.push(Assessment::new(node.play(&assessments.last()?.position)?));
        }
        engine.clear();
        let last = assessments.len() - 1;
        let mut survey = Self { engine, record, options, assessments };
        survey.assess(last, 1.0)?;
        for ply in (0..last).rev() {
            survey.assess(ply, 1.0)?;
            survey.confirm_from(ply)?;
            survey.find_rivals(ply)?;
            advance(last - ply);
        }
        Some(survey)
    }

    fn played(&self, ply: usize) -> Option<Move> {
        self.record.line.nodes.get(ply)?.mv
    }

    fn loss(&self, ply: usize) -> f64 {
        let loss = |after| self.assessments[ply].loss(self.played(ply), after);
        self.assessments.get(ply + 1).map_or(0.0, loss)
    }

    /// The game after so many plies, with as much of its history as any rule can ask for.
    pub(super) fn game_at(&self, ply: usize) -> Game {
        let earlier = (ply.saturating_sub(FINAL_CLOCK as usize)..ply)
            .rev()
            .take_while(|&earlier| self.played(earlier).is_some());
        let first = earlier.last().unwrap_or(ply);
        let mut game = Game::new(self.assessments[first].position.clone());
        for mv in (first..ply).filter_map(|earlier| self.played(earlier)) {
            game.play_on(mv).expect("each move has been played once already");
        }
        game
    }

    fn assess(&mut self, ply: usize, effort: f64) -> Option<()> {
        let game = self.game_at(ply);
        let ending = game.ending();
        let best = if ending.is_none() { Some(self.best_line(&game, ply, effort)?) } else { None };
        // What the table has learnt may rest on a repetition that the earlier positions do not have.
        if game.occurrences() > 1 {
            self.engine.clear();
        }
        let assessment = &mut self.assessments[ply];
        let standing_claim = game.claims().first().copied();
        assessment.ending = ending;
        assessment.has_standing_claim = standing_claim.is_some();
        assessment.claim = standing_claim.or_else(|| game.claim_by_naming().map(|(_, claim)| claim));
        assessment.is_confirmed = effort > 1.0;
        if let Some(best) = best {
            assessment.best = best;
        }
        let standing_draw =
            ending.filter(|ending| ending.winner().is_none()).or(standing_claim.map(Ending::Claimed));
        assessment.drawing_rule = standing_draw.or_else(|| assessment.best.drawing_rule(&game));
        Some(())
    }

    /// The search's best line, unless what is known of the move that was played overrules it.
    fn best_line(&mut self, game: &Game, ply: usize, effort: f64) -> Option<Line> {
        let mut best = self.search(game, effort, None, 1)?.pop()?;
        let Some(mv) = self.played(ply) else { return Some(best) };
        let played = self.assessments[ply + 1].line_through(mv);
        if best.moves.first() == Some(&mv) && lead(best.score, played.score) > scale::NOISE {
            best = self.search(game, effort, Some(mv), 1)?.pop().unwrap_or_else(|| played.clone());
        }
        Some(if played.score >= best.score { played } else { best })
    }

    /// Searches both ends of a doubtful move again. That may put the next move in doubt, and so on.
    fn confirm_from(&mut self, first: usize) -> Option<()> {
        for ply in first.. {
            if self.loss(ply) < scale::DOUBTFUL_LOSS {
                break;
            }
            let open: Vec<_> =
                [ply + 1, ply].into_iter().filter(|&end| !self.assessments[end].is_confirmed).collect();
            open.iter().try_for_each(|&end| self.assess(end, SECOND_LOOK))?;
            if !open.contains(&(ply + 1)) {
                break;
            }
        }
        Some(())
    }

    /// Rivals show whether a mistake had one clear answer, and whether a good move deserves praise.
    fn find_rivals(&mut self, ply: usize) -> Option<()> {
        let game = self.game_at(ply);
        let assessment = &self.assessments[ply];
        let (score, Some(best)) = (assessment.best.score, assessment.best_move()) else { return Some(()) };
        let is_obvious =
            is_due(&game, best) || game.position().in_check() || assessment.best.moves.len() == 1;
        let is_worth_a_glance =
            self.played(ply) == Some(best) && !is_obvious && scale::chances(score) >= scale::HOLDING;
        let trails =
            |rivals: Vec<Line>| rivals.iter().any(|rival| lead(score, rival.score) > 2.0 * scale::NOISE);
        if Mark::for_loss(self.loss(ply)).is_some() {
            self.assessments[ply].rivals = self.search(&game, 1.0, Some(best), RIVALS)?;
        } else if is_worth_a_glance && trails(self.search(&game, GLANCE, Some(best), 1)?) {
            self.assessments[ply].rivals = self.search(&game, 1.0, Some(best), 1)?;
        }
        Some(())
    }

    /// The best lines, which are none if `except` is the only move. `None` if the search was stopped.
    fn search(&mut self, game: &Game, effort: f64, except: Option<Move>, lines: usize) -> Option<Vec<Line>> {
        let moves: Vec<_> =
            game.position().legal_moves().into_iter().filter(|&mv| Some(mv) != except).collect();
        if moves.is_empty() {
            return Some(Vec::new());
        }
        let limits = scaled(self.options.limits, effort);
        let options = SearchOptions { limits, started: None, only: moves, lines, ..self.options.clone() };
        let mut report = self.engine.run(game, options, None);
        // With dozens of queens not even one ply may be finished, and the evaluation is then all there is.
        if report.lines.is_empty() {
            let score = self.engine.evaluate(game.position());
            report.lines.push(Line::new(score, Vec::from_iter(report.best_move()), 0));
        }
        (!self.options.signals.is_stopped()).then_some(report.lines)
    }
}

fn scaled(limits: Limits, factor: f64) -> Limits {
    let more_plies = (factor.log2() * PLIES_PER_DOUBLING).round() as i32;
    Limits {
        depth: limits.depth.map(|depth| depth.saturating_add_signed(more_plies)),
        nodes: limits.nodes.map(|nodes| (nodes as f64 * factor) as u64),
        time: limits
            .time
            .map(|time| std::time::Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(time)),
        ..limits
    }
}
