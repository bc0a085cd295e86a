//! Playing below full strength, the way a person does: looking less far, misjudging positions, and
//! overlooking captures. The move played is always the best that this weaker search finds.

mod book;

use tabiya_rules::{Move, Position};

use crate::eval::endings::needs_technique;
use crate::score::Score;

const LEAST_BOOK_PLIES: u32 = 3;
const ELO_PER_BOOK_PLY: u32 = 300;

/// One point of the scale. `docs/strength.md` says what it rests on.
struct Rung {
    elo: u32,
    nodes: f64,
    /// The nodes in an ending that is won by a method, which stand in for having learnt it.
    drilled_nodes: f64,
    /// The most by which an evaluation is off.
    misjudgement: f64,
    /// The chance of not seeing a capture at the end of a line.
    oversight: f64,
}

#[rustfmt::skip]
const LADDER: [Rung; 10] = [
    Rung { elo: 200, nodes: 1.0, drilled_nodes: 1.0, misjudgement: 1400.0, oversight: 0.95 },
    Rung { elo: 550, nodes: 26.0, drilled_nodes: 60.0, misjudgement: 720.0, oversight: 0.5 },
    Rung { elo: 900, nodes: 60.0, drilled_nodes: 1500.0, misjudgement: 550.0, oversight: 0.31 },
    Rung { elo: 1350, nodes: 150.0, drilled_nodes: 8000.0, misjudgement: 400.0, oversight: 0.15 },
    Rung { elo: 1750, nodes: 360.0, drilled_nodes: 10_000.0, misjudgement: 260.0, oversight: 0.07 },
    Rung { elo: 2050, nodes: 1500.0, drilled_nodes: 15_000.0, misjudgement: 100.0, oversight: 0.0 },
    Rung { elo: 2250, nodes: 3900.0, drilled_nodes: 20_000.0, misjudgement: 40.0, oversight: 0.0 },
    Rung { elo: 2400, nodes: 20_000.0, drilled_nodes: 40_000.0, misjudgement: 15.0, oversight: 0.0 },
    Rung { elo: 2800, nodes: 200_000.0, drilled_nodes: 200_000.0, misjudgement: 0.0, oversight: 0.0 },
    Rung { elo: 3190, nodes: 2_000_000.0, drilled_nodes: 2_000_000.0, misjudgement: 0.0, oversight: 0.0 },
];

/// A playing strength below the full one.
#[derive(Clone, Copy, Debug)]
pub struct Strength {
    elo: u32,
    seed: u64,
}

impl Strength {
    /// The weakest level.
    pub const MIN_ELO: u32 = LADDER[0].elo;
    /// The strongest.
    pub const MAX_ELO: u32 = LADDER[LADDER.len() - 1].elo;

    /// The nearest level to `elo`. The seed decides which mistakes are made: keep one for a whole game.
    pub fn new(elo: u32, seed: u64) -> Self {
        Self { elo: elo.clamp(Self::MIN_ELO, Self::MAX_ELO), seed }
    }

    /// The level.
    pub fn elo(self) -> u32 {
        self.elo
    }

    fn interpolate(self, quantity: impl Fn(&Rung) -> f64) -> f64 {
        let elo = self.elo;
        let upper = LADDER.iter().position(|rung| rung.elo >= elo).unwrap_or(1).max(1);
        let low = &LADDER[upper - 1];
        let high = &LADDER[upper];
        quantity(low)
            + (quantity(high) - quantity(low)) * f64::from(elo - low.elo) / f64::from(high.elo - low.elo)
    }

    pub(crate) fn nodes(self, root: &Position) -> u64 {
        let is_drilled = needs_technique(root);
        self.interpolate(|rung| if is_drilled { rung.drilled_nodes } else { rung.nodes }.ln()).exp().round()
            as u64
    }

    /// A move of the opening that a player of this level would know.
    pub(crate) fn book_move(self, position: &Position) -> Option<Move> {
        let plies = 2 * (position.fullmove_number().max(1) - 1).min(100) + position.side_to_move() as u32;
        let known_plies = LEAST_BOOK_PLIES + self.elo / ELO_PER_BOOK_PLY;
        book::choose(position, self.seed).filter(|_| plies < known_plies)
    }

    pub(crate) fn handicap(self) -> Handicap {
        let misjudgement = self.interpolate(|rung| rung.misjudgement) as i32;
        Handicap {
            seed: self.seed,
            misjudgement,
            oversight: (self.interpolate(|rung| rung.oversight) * 65_536.0) as i32,
        }
    }
}

/// The flaws that a strength puts into the tree.
#[derive(Clone, Copy)]
pub(crate) struct Handicap {
    seed: u64,
    misjudgement: i32,
    /// Out of 65,536.
    oversight: i32,
}

impl Handicap {
    /// A number below 65,536 that is fixed for a key.
    fn dice(self, key: u64) -> i32 {
        ((key ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as i32
    }

    /// Half the error belongs to the pawn structure, so that it lasts like a wrong idea and not like a twitch.
    #[cold]
    pub(crate) fn misjudge(self, position: &Position, eval: Score) -> Score {
        let for_white = self.dice(position.key()) + self.dice(position.pawn_key()) - 65_536;
        let error = [for_white, -for_white][position.side_to_move()] * self.misjudgement / 65_536;
        Score::evaluation(eval.units() + error)
    }

    /// Captures from far away and deep in a line are the easiest to miss.
    #[cold]
    pub(crate) fn overlooks(self, position: &Position, mv: Move, ply: usize) -> bool {
        let difficulty = (1 + i32::from(mv.from().distance(mv.to())) + ply.min(3) as i32).min(6);
        !needs_technique(position)
            && self.dice(position.key() ^ u64::from(mv.to_bits())) < self.oversight * difficulty / 6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_up_sees_more_and_errs_less() {
        let traits = |elo| {
            let strength = Strength { elo, seed: 0 };
            (strength.nodes(&Position::start()), strength.handicap())
        };
        for elo in (Strength::MIN_ELO..Strength::MAX_ELO).step_by(100) {
            let (nodes, flaws) = traits(elo);
            let (more_nodes, fewer_flaws) = traits(elo + 100);
            assert!(nodes < more_nodes, "{elo}");
            assert!(flaws.misjudgement > fewer_flaws.misjudgement || fewer_flaws.misjudgement == 0, "{elo}");
            assert!(flaws.oversight >= fewer_flaws.oversight, "{elo}");
        }
    }
}
