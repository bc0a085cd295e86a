//! What is known of the moves of one position, and which of two opinions on a move stands.

use std::cmp::Reverse;

use tabiya_rules::Move;

use crate::score::Score;
use crate::search::Line;

/// A move is still called best while no other can be better by more than so many centipawns.
const TOLERANCE: i32 = 40;
/// A search passes lightly over the moves that it rejects. A later one of this percentage of its depth overrules it
/// on such a move, if it finds so many centipawns more.
const OVERRULING_DEPTH: u32 = 66;
const OVERRULING_MARGIN: i32 = 100;
/// Stands for a mate among centipawns.
const DECISIVE: i32 = 30_000;

/// A move's line and score.
#[derive(Clone)]
pub(super) struct Estimate {
    pub line: Line,
    pub depth: u32,
    /// Of the latest result that it rests on.
    pub serial: u64,
    /// Whether it is clearly worse than what a search of this position had promised.
    pub is_refuted: bool,
    /// Whether a move further down its line has been refuted, and has no successor yet.
    pub is_in_doubt: bool,
}

/// What a search says of the moves that it rejected: they are no better than its last line.
pub(super) struct Ceiling {
    pub score: Score,
    pub depth: u32,
    serial: u64,
    /// The moves that it left out, or gave a line for.
    spares: Vec<Move>,
}

#[derive(Default)]
pub(super) struct Knowledge {
    /// Best first.
    pub estimates: Vec<Estimate>,
    /// Deepest first.
    ceilings: Vec<Ceiling>,
}

pub(super) fn centipawns(score: Score) -> i32 {
    score.centipawns_within(DECISIVE)
}

impl Estimate {
    pub(super) fn new(line: Line, depth: u32, serial: u64) -> Self {
        Self { line, depth, serial, is_refuted: false, is_in_doubt: false }
    }

    pub(super) fn mv(&self) -> Move {
        self.line.moves[0]
    }

    /// A mate or a tablebase result is true at any depth.
    fn disproves(&self, score: Score) -> bool {
        let own = self.line.score;
        own.is_decisive() && (own.is_win(), own.is_loss()) != (score.is_win(), score.is_loss())
    }
}

impl Knowledge {
    /// Searches must come deepest first, and before anything is backed up.
    pub(super) fn add_search(&mut self, lines: Vec<Line>, depth: u32, serial: u64, excluded: Vec<Move>) {
        let Some(score) = lines.last().map(|last| last.score) else { return };
        let spares = excluded.into_iter().chain(lines.iter().map(|line| line.moves[0])).collect();
        lines.into_iter().for_each(|line| self.offer(Estimate::new(line, depth, serial)));
        self.ceilings.push(Ceiling { score, depth, serial, spares });
    }

    /// Takes an estimate, unless a deeper opinion on its move stands.
    pub(super) fn offer(&mut self, mut new: Estimate) {
        let score = new.line.score;
        if let Some(index) = self.estimates.iter().position(|known| known.mv() == new.mv()) {
            let known = &self.estimates[index];
            let is_deeper =
                new.depth > known.depth || (new.depth == known.depth && new.serial > known.serial);
            if known.disproves(score) || !(is_deeper || new.disproves(known.line.score)) {
                return;
            }
            new.depth = new.depth.max(known.depth);
            new.is_refuted = centipawns(score) + TOLERANCE < centipawns(known.line.score);
            self.estimates.remove(index);
        } else if let Some(ceiling) =
            self.ceilings_of(new.mv()).next().filter(|ceiling| score > ceiling.score)
        {
            let overrules = new.serial > ceiling.serial
                && 100 * new.depth >= OVERRULING_DEPTH * ceiling.depth
                && centipawns(score) >= centipawns(ceiling.score) + OVERRULING_MARGIN;
            if new.disproves(ceiling.score) {
                new.depth = new.depth.max(ceiling.depth);
            } else if new.depth < ceiling.depth && !overrules {
                // Under a mate, a cap would claim one that this line does not show.
                if ceiling.score.is_decisive() {
                    return;
                }
                new.line = Line::new(ceiling.score, new.line.moves, new.line.selective_depth);
            }
        }
        self.estimates.push(new);
        self.estimates.sort_by_key(|estimate| Reverse((estimate.line.score, estimate.depth)));
    }

    pub(super) fn ceilings_of(&self, mv: Move) -> impl Iterator<Item = &Ceiling> {
        self.ceilings.iter().filter(move |ceiling| !ceiling.spares.contains(&mv))
    }

    pub(super) fn estimate_of(&self, mv: Move) -> Option<&Estimate> {
        self.estimates.iter().find(|estimate| estimate.mv() == mv)
    }

    /// The best so many of these moves, and the depth to which that is known. `None` while another might be better.
    pub(super) fn best_of(&self, moves: &[Move], count: usize) -> Option<(Vec<&Estimate>, u32)> {
        let count = count.min(moves.len());
        let best: Vec<_> =
            self.estimates.iter().filter(|known| moves.contains(&known.mv())).take(count).collect();
        let last = best.last().filter(|_| best.len() == count)?.line.score;
        let is_no_better = |score: Score| {
            score <= last || (!last.is_decisive() && centipawns(score) <= centipawns(last) + TOLERANCE)
        };
        let depth_for = |&mv: &Move| {
            let estimate = self.estimate_of(mv);
            if best.iter().any(|shown| shown.mv() == mv) {
                return estimate.map(|shown| shown.depth);
            }
            let ceilings =
                self.ceilings_of(mv).filter(|ceiling| last.is_win() || is_no_better(ceiling.score));
            ceilings.map(|ceiling| ceiling.depth).chain(estimate.map(|known| known.depth)).max()
        };
        let depths: Option<Vec<_>> = moves.iter().map(depth_for).collect();
        Some((best.clone(), depths?.into_iter().min()?))
    }
}
