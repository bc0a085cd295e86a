//! Searching a line from its last position back, so that each search knows what came of the move that was played.

use tabiya_rules::pgn::Node;
use tabiya_rules::{Game, Move};

use super::assessment::Assessment;
use super::praise;
use super::scale::{self, Mark, lead};
use crate::analysis::probe::{Probe, Stopped, continued};
use crate::draws::FINAL_CLOCK;
use crate::search::{Line, Progress};

/// The factor on the effort for a doubtful verdict.
const SECOND_LOOK: f64 = 3.0;
/// The same for a first glance at whether a good move has rivals.
const GLANCE: f64 = 0.2;
/// The same for a mate behind a score of so many centipawns.
const MATE_HUNT: f64 = 10.0;
const CRUSHING: i32 = 700;
/// The same for a move of a side line, and for a doubtful one there.
const SIDE_LINE: (f64, f64) = (0.2, 1.0);

/// Which line of a game is surveyed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    MainLine,
    SideLine,
}

#[derive(Clone)]
pub(super) struct Survey {
    start: Game,
    moves: Vec<Option<Move>>,
    standing: Standing,
    /// Before the first move, and after each.
    pub assessments: Vec<Assessment>,
    is_confirmed: Vec<bool>,
}

impl Survey {
    /// `None` if a move is illegal.
    pub(super) fn new(start: Game, nodes: &[Node], standing: Standing) -> Option<Self> {
        let mut assessments = vec![Assessment::blank(start.position().clone())];
        for node in nodes {
            assessments.push(Assessment::blank(node.play(&assessments.last()?.position)?));
        }
        let moves = nodes.iter().map(|node| node.mv).collect();
        Some(Self { start, moves, standing, is_confirmed: vec![false; assessments.len()], assessments })
    }

    /// `advance` hears of each move as it is done.
    pub(super) fn run(
        &mut self,
        probe: &mut Probe,
        mut advance: impl FnMut(Progress),
    ) -> Result<(), Stopped> {
        let last = self.moves.len();
        let (effort, _) = self.efforts();
        self.assess(probe, last, effort)?;
        for ply in (0..last).rev() {
            self.assess(probe, ply, effort)?;
            self.confirm_from(probe, ply)?;
            if self.standing == Standing::MainLine {
                self.seek_mate(probe, ply)?;
                self.find_rival(probe, ply)?;
            }
            let after = &self.assessments[ply + 1];
            let chances = scale::chances(after.score().for_white(after.position.side_to_move()));
            advance(Progress::Reviewed { done: last - ply, total: last, chances, loss: self.loss(ply) });
        }
        Ok(())
    }

    /// For the first look at a position, and for the second.
    fn efforts(&self) -> (f64, f64) {
        if self.standing == Standing::MainLine { (1.0, SECOND_LOOK) } else { SIDE_LINE }
    }

    pub(super) fn played(&self, ply: usize) -> Option<Move> {
        *self.moves.get(ply)?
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
        let moves: Vec<_> = self.moves[first..ply].iter().flatten().copied().collect();
        match first {
            0 => continued(&self.start, &moves),
            _ => continued(&Game::new(self.assessments[first].position.clone()), &moves),
        }
    }

    fn assess(&mut self, probe: &mut Probe, ply: usize, effort: f64) -> Result<(), Stopped> {
        let game = self.game_at(ply);
        let assessment = Assessment::new(probe, &game, |probe| self.best_line(probe, &game, ply, effort))?;
        let rival = self.assessments[ply].rival.take();
        self.assessments[ply] = assessment;
        self.assessments[ply].rival = rival;
        Ok(())
    }

    /// The search's best line, unless what is known of the move that was played overrules it.
    fn best_line(
        &self,
        probe: &mut Probe,
        game: &Game,
        ply: usize,
        effort: f64,
    ) -> Result<Option<Line>, Stopped> {
        let found = probe.best(game, effort)?;
        let (Some(mut best), Some(mv)) = (found.clone(), self.played(ply)) else { return Ok(found) };
        let played = self.assessments[ply + 1].line_through(mv);
        if best.moves.first() == Some(&mv) && lead(best.score, played.score) > scale::NOISE {
            best = probe.best_except(game, effort, mv)?.unwrap_or_else(|| played.clone());
        }
        Ok(Some(if played.score >= best.score { played } else { best }))
    }

    /// Searches both ends of a doubtful move again. That may put the next move in doubt, and so on.
    fn confirm_from(&mut self, probe: &mut Probe, first: usize) -> Result<(), Stopped> {
        let (_, effort) = self.efforts();
        for ply in first.. {
            if self.loss(ply) < scale::DOUBTFUL_LOSS {
                break;
            }
            let is_last = self.is_confirmed[ply + 1];
            for end in [ply + 1, ply] {
                if !std::mem::replace(&mut self.is_confirmed[end], true) {
                    self.assess(probe, end, effort)?;
                }
            }
            if is_last {
                break;
            }
        }
        Ok(())
    }

    /// A move that throws away a crushing position may have missed a mate, which takes longer to find than the score.
    fn seek_mate(&mut self, probe: &mut Probe, ply: usize) -> Result<(), Stopped> {
        let score = self.assessments[ply].score();
        let is_short_mate = score.moves_to_mate().is_some_and(|moves| moves <= scale::LONGEST_MISSED_MATE);
        let is_crushing = score.centipawns_within(CRUSHING) == CRUSHING && !is_short_mate;
        if is_crushing && Mark::for_loss(self.loss(ply)) == Some(Mark::Blunder) {
            self.assess(probe, ply, MATE_HUNT)?;
        }
        Ok(())
    }

    /// A rival shows whether a mistake had one clear answer, and whether a good move deserves praise.
    fn find_rival(&mut self, probe: &mut Probe, ply: usize) -> Result<(), Stopped> {
        let game = self.game_at(ply);
        let assessment = &self.assessments[ply];
        let (score, Some(best)) = (assessment.best.score, assessment.best_move()) else { return Ok(()) };
        let trails = |rival: Line| lead(score, rival.score) > 2.0 * scale::NOISE;
        let is_wanted = if self.played(ply) == Some(best) {
            praise::is_in_question(&game, assessment)
                && probe.best_except(&game, GLANCE, best)?.is_some_and(trails)
        } else {
            Mark::for_loss(self.loss(ply)).is_some()
        };
        if is_wanted {
            self.assessments[ply].rival = probe.best_except(&game, 1.0, best)?;
        }
        Ok(())
    }
}
