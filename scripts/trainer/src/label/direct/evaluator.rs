//! Evaluates the teacher's network on many positions at once.
//!
//! Its first layer is far larger than any cache, but all views with the king on one place share a 32nd of it. So
//! the views are sorted by that place, and a position costs no more for being unlike all others.

use bytemuck::Zeroable;
use tabiya::training::{Inputs, LANES, QuadWeights, sparse_layer};
use tabiya_rules::{Color, Role};

use super::network::{Factors, Head, INPUTS_PER_KING, KING_PLACES, TILE, TeacherNetwork};
use crate::data::Sample;

const ACTIVATION_ONE: i32 = 127;
const WEIGHT_ONE: i32 = 64;
/// The first layer's last unit skips the other layers, and this is its 1 in the output.
const OUTPUT_ONE: i64 = 9600;
/// Views that go through a tile together: enough to pay for fetching its rows, and few enough for the L2 cache.
const VIEWS_AT_A_TIME: usize = 2048;

/// The weighted sums of a head's first layer.
type Sums = [i32; LANES];

/// One side's view of a sample.
#[derive(Clone, Copy)]
struct View {
    inputs: [u16; 32],
    pieces: u8,
    viewer: Color,
    sample: u32,
}

impl View {
    /// The view, with the place of its king.
    fn new(samples: &[Sample], index: usize, viewer: Color) -> (usize, Self) {
        let king = samples[index].king(viewer);
        let flip = super::mirror::flip(viewer, king);
        let mut view = Self { inputs: [0; 32], pieces: 0, viewer, sample: index as u32 };
        for (input, (square, piece)) in view.inputs.iter_mut().zip(samples[index].placements()) {
            let is_theirs = piece.color() != viewer && piece.role() != Role::King;
            let kind = 2 * piece.role().index() + usize::from(is_theirs);
            *input = (kind * 64 + (square.index() ^ flip)) as u16;
            view.pieces += 1;
        }
        let seen_king = king.index() ^ flip;
        (KING_PLACES - 1 - (seen_king / 8 * 4 + seen_king % 4), view)
    }

    fn inputs(&self) -> &[u16] {
        &self.inputs[..self.pieces.into()]
    }
}

fn head_index(pieces: usize) -> usize {
    (pieces - 1) / 4
}

impl TeacherNetwork {
    /// Gives each sample the teacher's score.
    pub fn label(&self, samples: &mut [Sample]) {
        for (output, sample) in self.outputs(samples).into_iter().zip(samples) {
            sample.centipawns = (100.0 * output as f32 / self.shape.output_per_pawn).round() as i16;
        }
    }

    fn outputs(&self, samples: &[Sample]) -> Vec<i32> {
        let mut by_place = vec![Vec::new(); KING_PLACES];
        for index in 0..samples.len() {
            for viewer in Color::ALL {
                let (place, view) = View::new(samples, index, viewer);
                by_place[place].push(view);
            }
        }
        let mut sums = vec![Sums::zeroed(); samples.len()];
        let mut shortcuts = vec![0; samples.len()];
        for (place, views) in by_place.iter_mut().enumerate() {
            // Loops of one length are predicted, and the heads' weights stay in the cache.
            views.sort_unstable_by_key(|view| (view.pieces, view.viewer.index()));
            for views in views.chunks(VIEWS_AT_A_TIME) {
                for (view, part) in views.iter().zip(self.sums_of(place, views)) {
                    add(&mut sums[view.sample as usize], &part);
                    shortcuts[view.sample as usize] += self.shortcut(place, view);
                }
            }
        }
        let output = |(index, sample): (usize, &Sample)| {
            let head = &self.heads[head_index(sample.piece_count() as usize)];
            shortcuts[index] / 2 + run_head(head, sums[index])
        };
        samples.iter().enumerate().map(output).collect()
    }

    /// What each view adds to the first layer of its head.
    #[inline(never)]
    fn sums_of(&self, place: usize, views: &[View]) -> Vec<Sums> {
        let mut sums = vec![Sums::zeroed(); views.len()];
        for (tile, bias) in self.biases.iter().enumerate() {
            let rows = self.rows(place, tile);
            // A view's products are multiplied one turn late, when they have reached the cache.
            let mut products = [Inputs::zeroed(); 16];
            for (views, sums) in views.chunks(products.len()).zip(sums.chunks_mut(products.len())) {
                for (view, products) in views.iter().zip(&mut products) {
                    multiply(rows, bias, view.inputs(), products);
                }
                for ((view, sums), products) in views.iter().zip(sums).zip(&products) {
                    let [part] = sparse_layer(std::slice::from_ref(products), self.weights_for(view, tile));
                    add(sums, &part);
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn weights_for(&self, view: &View, tile: usize) -> &[[QuadWeights; 1]; TILE / 4] {
        let weights = &self.heads[head_index(view.pieces.into())].first.weights;
        &weights.as_chunks().0[view.viewer.index() * self.biases.len() + tile]
    }

    fn shortcut(&self, place: usize, view: &View) -> i32 {
        let rows = &self.shortcuts[place * INPUTS_PER_KING..];
        let head = head_index(view.pieces.into());
        let sum: i32 = view.inputs().iter().map(|&input| rows[usize::from(input)][head]).sum();
        if view.viewer == Color::White { sum } else { -sum }
    }
}

#[inline(never)]
fn multiply(rows: &[Factors; INPUTS_PER_KING], bias: &Factors, inputs: &[u16], products: &mut Inputs) {
    let [mut first, mut second] = bias.0;
    for &input in inputs {
        let row = &rows[usize::from(input)].0;
        (0..TILE).for_each(|i| first[i] = first[i].wrapping_add(row[0][i]));
        (0..TILE).for_each(|i| second[i] = second[i].wrapping_add(row[1][i]));
    }
    let clip = |sum: i16| sum.clamp(0, ACTIVATION_ONE as i16);
    (0..TILE).for_each(|i| products.0[i] = ((clip(first[i]) * clip(second[i])) >> 7) as u8);
}

#[inline(always)]
fn add(sums: &mut Sums, terms: &Sums) {
    (0..LANES).for_each(|i| sums[i] = sums[i].wrapping_add(terms[i]));
}

fn run_head(head: &Head, mut sums: Sums) -> i32 {
    let clip = |sum: i32| (sum / WEIGHT_ONE).clamp(0, ACTIVATION_ONE);
    let square = |sum: i32| (i64::from(sum).pow(2) >> 19).min(ACTIVATION_ONE.into()) as i32;
    add(&mut sums, &head.first.biases[0]);
    let [units @ .., skip] = sums;
    let mut inputs = Inputs::zeroed();
    for (index, &sum) in units.iter().enumerate() {
        inputs.0[index] = square(sum) as u8;
        inputs.0[units.len() + index] = clip(sum) as u8;
    }
    let mut second = sparse_layer(&[inputs], &head.second.weights);
    second.iter_mut().zip(&head.second.biases).for_each(|(sums, biases)| add(sums, biases));
    let terms =
        second.as_flattened().iter().zip(head.output).map(|(&sum, weight)| clip(sum) * i32::from(weight));
    let output = terms.fold(head.output_bias, i32::wrapping_add);
    output + (i64::from(skip) * OUTPUT_ONE / i64::from(ACTIVATION_ONE * WEIGHT_ONE)) as i32
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};
    use std::process::Command;

    use tabiya_rules::Position;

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
        let samples: Vec<_> = positions.iter().map(|position| Sample::new(position, 0)).collect();
        for ((position, pawns), output) in positions.iter().zip(for_white).zip(network.outputs(&samples)) {
            let ours = output as f32 / printed_pawn(position);
            let difference = ours - pawns * [1.0, -1.0][position.side_to_move()];
            assert!(difference.abs() <= 0.011, "{position}: {difference}");
        }
    }
}
