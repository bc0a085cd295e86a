//! Evaluates the teacher's network. Positions may come in any order, but like ones are quicker.

use std::array::from_fn;

use tabiya_rules::{Bitboard, Color, File, Piece, Position, Role, Square};

use super::network::{HEADS, Head, INPUTS_PER_KING, Row, TeacherNetwork, WIDTH};

const ACTIVATION_ONE: i32 = 127;
const WEIGHT_ONE: i32 = 64;
/// The first layer's last unit skips the other layers, and this is its 1 in the output.
const OUTPUT_ONE: i64 = 9600;
/// The output that the teacher prints as 1.00.
const OUTPUT_PER_PAWN: f32 = 5776.0;

/// The first layer for one side and one square of its king, on the board that was last seen that way.
#[derive(Clone, Copy)]
struct Sums {
    row: Row,
    shortcuts: [i32; HEADS],
    board: [Bitboard; 12],
}

pub struct Evaluator<'a> {
    network: &'a TeacherNetwork,
    sums: [Vec<Sums>; 2],
}

impl<'a> Evaluator<'a> {
    pub fn new(network: &'a TeacherNetwork) -> Self {
        let empty = Sums { row: network.bias, shortcuts: [0; HEADS], board: [Bitboard::EMPTY; 12] };
        Self { network, sums: from_fn(|_| vec![empty; Square::ALL.len()]) }
    }

    /// The score for the side to move.
    pub fn centipawns(&mut self, position: &Position) -> i32 {
        let us = position.side_to_move();
        let head = (position.occupied().count() as usize - 1) / 4;
        let (mut products, mut shortcut) = (Row([0; WIDTH]), 0);
        for ((color, sign), half) in [(us, 1), (!us, -1)].into_iter().zip(products.0.chunks_mut(WIDTH / 2)) {
            let sums = &mut self.sums[color][position.king(color).index()];
            sums.update(self.network, position, color);
            multiply_halves(&sums.row, half);
            shortcut += sign * sums.shortcuts[head];
        }
        let output = shortcut / 2 + run_head(&self.network.heads[head], &products);
        (100.0 * output as f32 / OUTPUT_PER_PAWN).round() as i32
    }
}

impl Sums {
    fn update(&mut self, network: &TeacherNetwork, position: &Position, viewer: Color) {
        // The teacher looks from the viewer's back rank, with its king on files e to h.
        let king = position.king(viewer);
        let flip = 56 * viewer.index() + if king.file() < File::E { 7 } else { 0 };
        let seen_king = king.index() ^ flip;
        let first_input = (31 - (seen_king / 8 * 4 + seen_king % 4)) * INPUTS_PER_KING;
        for piece in Piece::ALL {
            let is_theirs = piece.color() != viewer && piece.role() != Role::King;
            let kind = 2 * piece.role().index() + usize::from(is_theirs);
            let input = |square: Square| first_input + kind * 64 + (square.index() ^ flip);
            let now = position.pieces(piece.color(), piece.role());
            let before = std::mem::replace(&mut self.board[piece], now);
            (now & !before).into_iter().for_each(|square| self.add::<1>(network, input(square)));
            (before & !now).into_iter().for_each(|square| self.add::<-1>(network, input(square)));
        }
    }

    #[inline(never)]
    fn add<const SIGN: i16>(&mut self, network: &TeacherNetwork, input: usize) {
        for (sum, weight) in self.row.0.iter_mut().zip(&network.rows[input].0) {
            *sum = sum.wrapping_add(weight.wrapping_mul(SIGN));
        }
        for (sum, weight) in self.shortcuts.iter_mut().zip(network.shortcuts[input]) {
            *sum += i32::from(SIGN) * weight;
        }
    }
}

#[inline(never)]
fn multiply_halves(row: &Row, products: &mut [i16]) {
    let clip = |sum: i16| sum.clamp(0, ACTIVATION_ONE as i16);
    let (low, high) = row.0.split_at(WIDTH / 2);
    for ((product, &low), &high) in products.iter_mut().zip(low).zip(high) {
        *product = (clip(low) * clip(high)) >> 7;
    }
}

fn run_head(head: &Head, products: &Row) -> i32 {
    let clip = |sum: i32| (sum / WEIGHT_ONE).clamp(0, ACTIVATION_ONE) as i16;
    let square = |sum: i32| (i64::from(sum).pow(2) >> 19).min(ACTIVATION_ONE.into()) as i16;
    let [units @ .., skip] = head.first.apply(&products.0);
    let mut inputs = [0; 32];
    for (index, &sum) in units.iter().enumerate() {
        (inputs[index], inputs[units.len() + index]) = (square(sum), clip(sum));
    }
    let [output] = head.last.apply(&head.second.apply(&inputs).map(clip));
    output + (i64::from(skip) * OUTPUT_ONE / i64::from(ACTIVATION_ONE * WEIGHT_ONE)) as i32
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::label::{DEFAULT_TEACHER, openings};

    #[test]
    #[ignore = "needs Stockfish 15.1"]
    fn scores_are_those_that_the_teacher_prints() {
        let mut rng = fastrand::Rng::with_seed(4);
        let starts = std::iter::repeat_with(|| openings::random_start(&mut rng));
        let positions: Vec<_> = starts.filter(|position| !position.in_check()).take(150).collect();
        let folder = tempfile::tempdir().unwrap();
        let mut teacher = Command::new(DEFAULT_TEACHER);
        let mut teacher =
            teacher.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let evals = positions.iter().map(|position| format!("position fen {position}\neval\n"));
        let commands = format!("export_net teacher.nnue\n{}quit\n", evals.collect::<String>());
        teacher.stdin.take().unwrap().write_all(commands.as_bytes()).unwrap();
        let printed = String::from_utf8(teacher.wait_with_output().unwrap().stdout).unwrap();
        let pawns =
            |line: &str| line.strip_prefix("NNUE evaluation")?.split_whitespace().next()?.parse().ok();
        let for_white: Vec<f32> = printed.lines().filter_map(pawns).collect();
        assert_eq!(for_white.len(), positions.len());

        let network = TeacherNetwork::load(&folder.path().join("teacher.nnue")).unwrap();
        let mut evaluator = Evaluator::new(&network);
        for (position, pawns) in positions.iter().zip(for_white) {
            let expected = (pawns * [100.0, -100.0][position.side_to_move()]).round() as i32;
            assert!((evaluator.centipawns(position) - expected).abs() <= 1, "{position}");
        }
    }
}
