//! Evaluates the teacher's network. Positions may come in any order, but like ones are quicker.

use std::array::from_fn;

use bytemuck::Zeroable;
use tabiya::training::{Inputs, prefetch};
use tabiya_rules::{Bitboard, Color, Piece, Position, Role, Square};

use super::network::{BLOCK, Block, HEADS, Head, INPUTS_PER_KING, Row, TeacherNetwork};

const ACTIVATION_ONE: i32 = 127;
const WEIGHT_ONE: i32 = 64;
/// The first layer's last unit skips the other layers, and this is its 1 in the output.
const OUTPUT_ONE: i64 = 9600;

/// The first layer for one side and one square of its king, on the board that was last seen that way.
#[derive(Clone)]
struct Sums {
    row: Vec<Block>,
    shortcuts: [i32; HEADS],
    board: [Bitboard; 12],
}

pub struct Evaluator<'a> {
    network: &'a TeacherNetwork,
    sums: [Vec<Sums>; 2],
    products: Vec<Inputs>,
    /// The rows of the pieces that have arrived, and of those that have left.
    changes: [Vec<Row<'a>>; 2],
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a TeacherNetwork) -> Self {
        // No position is near these full boards, so each starts afresh.
        let stale =
            Sums { row: network.biases[0].clone(), shortcuts: [0; HEADS], board: [Bitboard::FULL; 12] };
        Self {
            network,
            sums: from_fn(|_| vec![stale.clone(); Square::ALL.len()]),
            products: vec![Inputs::zeroed(); network.shape.width / size_of::<Inputs>()],
            changes: Default::default(),
        }
    }

    /// The score for the side to move.
    pub fn centipawns(&mut self, position: &Position) -> i32 {
        (100.0 * self.output(position) as f32 / self.network.shape.output_per_pawn).round() as i32
    }

    fn output(&mut self, position: &Position) -> i32 {
        let us = position.side_to_move();
        let head = (position.occupied().count() as usize - 1) / 4;
        let (mut shortcut, half) = (0, self.products.len() / 2);
        for ((color, sign), products) in [(us, 1), (!us, -1)].into_iter().zip(self.products.chunks_mut(half))
        {
            let sums = &mut self.sums[color][position.king(color).index()];
            sums.list_changes(self.network, position, color, &mut self.changes);
            sums.apply(&self.changes, bytemuck::cast_slice_mut(products));
            shortcut += sign * sums.shortcuts[head];
        }
        shortcut / 2 + run_head(&self.network.heads[head], &self.products)
    }
}

impl Sums {
    fn list_changes<'a>(
        &mut self,
        network: &'a TeacherNetwork,
        position: &Position,
        viewer: Color,
        changes: &mut [Vec<Row<'a>>; 2],
    ) {
        let flip = super::flip(position, viewer);
        let seen_king = position.king(viewer).index() ^ flip;
        let place = 31 - (seen_king / 8 * 4 + seen_king % 4);
        changes.iter_mut().for_each(Vec::clear);
        let board = Piece::ALL.map(|piece| position.pieces(piece.color(), piece.role()));
        let differences: u32 = board.iter().zip(self.board).map(|(&now, then)| (now ^ then).count()).sum();
        if differences > position.occupied().count() {
            self.row.copy_from_slice(&network.biases[place]);
            (self.shortcuts, self.board) = ([0; HEADS], [Bitboard::EMPTY; 12]);
        }
        for piece in Piece::ALL {
            let is_theirs = piece.color() != viewer && piece.role() != Role::King;
            let kind = 2 * piece.role().index() + usize::from(is_theirs);
            let now = board[piece];
            for square in now ^ std::mem::replace(&mut self.board[piece], now) {
                let (input, has_left) =
                    (place * INPUTS_PER_KING + kind * 64 + (square.index() ^ flip), !now.contains(square));
                let row = network.row(input);
                row.excesses.iter().step_by(16).chain(row.excesses.last()).for_each(prefetch);
                row.bytes[0].0.iter().step_by(64).take(3).for_each(prefetch);
                changes[usize::from(has_left)].push(row);
                for (sum, weight) in self.shortcuts.iter_mut().zip(network.shortcuts[input]) {
                    *sum += if has_left { -weight } else { weight };
                }
            }
        }
    }

    /// Updates the row, and multiplies its halves.
    #[inline(never)]
    fn apply(&mut self, [arrived, left]: &[Vec<Row>; 2], products: &mut [[u8; BLOCK]]) {
        for (index, block) in self.row.iter_mut().enumerate() {
            let mut sums = block.0;
            for row in arrived {
                let weights = &row.bytes[index].0;
                for i in 0..BLOCK {
                    sums[i] = sums[i].wrapping_add(weights[i].into());
                }
            }
            for row in left {
                let weights = &row.bytes[index].0;
                for i in 0..BLOCK {
                    sums[i] = sums[i].wrapping_sub(weights[i].into());
                }
            }
            block.0 = sums;
        }
        let units: &mut [i16] = bytemuck::cast_slice_mut(&mut self.row);
        for (rows, sign) in [(arrived, 1), (left, -1)] {
            for row in rows {
                for &(unit, excess) in row.excesses {
                    units[usize::from(unit)] = units[usize::from(unit)].wrapping_add(sign * excess);
                }
            }
        }
        let clip = |sum: i16| sum.clamp(0, ACTIVATION_ONE as i16);
        let (low, high) = self.row.split_at(products.len());
        for ((products, low), high) in products.iter_mut().zip(low).zip(high) {
            (0..BLOCK).for_each(|i| products[i] = ((clip(low.0[i]) * clip(high.0[i])) >> 7) as u8);
        }
    }
}

fn run_head(head: &Head, products: &[Inputs]) -> i32 {
    let clip = |sum: i32| (sum / WEIGHT_ONE).clamp(0, ACTIVATION_ONE);
    let square = |sum: i32| (i64::from(sum).pow(2) >> 19).min(ACTIVATION_ONE.into()) as i32;
    let ([[units @ .., skip]], mut inputs) = (head.first.apply(products), Inputs::zeroed());
    for (index, &sum) in units.iter().enumerate() {
        (inputs.0[index], inputs.0[units.len() + index]) = (square(sum) as u8, clip(sum) as u8);
    }
    let second = head.second.apply(&[inputs]);
    let terms =
        second.as_flattened().iter().zip(head.output).map(|(&sum, weight)| clip(sum) * i32::from(weight));
    let output = terms.fold(head.output_bias, i32::wrapping_add);
    output + (i64::from(skip) * OUTPUT_ONE / i64::from(ACTIVATION_ONE * WEIGHT_ONE)) as i32
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};
    use std::process::Command;

    use super::*;
    use crate::label::openings;

    /// The output that Stockfish 17.1 prints as 1.00, which follows the material.
    fn printed_pawn(position: &Position) -> f32 {
        let material: u32 = position.placements().map(|(_, piece)| [1, 3, 3, 5, 9, 0][piece.role()]).sum();
        let m = material.clamp(17, 78) as f32 / 58.0;
        16.0 * (386.83 - 36.83 * m + 40.93 * m.powi(2) - 13.50 * m.powi(3))
    }

    #[test]
    #[ignore = "needs Stockfish 17.1 and its big network, as STOCKFISH and TEACHER_NETWORK"]
    fn scores_are_those_that_the_teacher_prints() {
        let mut rng = fastrand::Rng::with_seed(4);
        let starts = std::iter::repeat_with(|| openings::random_start(&mut rng));
        let positions: Vec<_> = starts.filter(|position| !position.in_check()).take(10_000).collect();
        let mut commands = tempfile::tempfile().unwrap();
        positions.iter().for_each(|position| writeln!(commands, "position fen {position}\neval").unwrap());
        commands.rewind().unwrap();
        let variable = |name| std::env::var_os(name).expect(name);
        let printed = Command::new(variable("STOCKFISH")).stdin(commands).output().unwrap().stdout;
        let pawns =
            |line: &str| line.strip_prefix("NNUE evaluation")?.split_whitespace().next()?.parse().ok();
        let for_white: Vec<f32> = String::from_utf8(printed).unwrap().lines().filter_map(pawns).collect();
        assert_eq!(for_white.len(), positions.len());

        let network = TeacherNetwork::load(variable("TEACHER_NETWORK").as_ref()).unwrap();
        let mut evaluator = Evaluator::new(&network);
        for (position, pawns) in positions.iter().zip(for_white) {
            let ours = evaluator.output(position) as f32 / printed_pawn(position);
            let difference = ours - pawns * [1.0, -1.0][position.side_to_move()];
            assert!(difference.abs() <= 0.011, "{position}: {difference}");
        }
    }
}
