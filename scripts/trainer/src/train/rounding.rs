//! Rounding the first layer to bytes so that the errors cancel. A position has about a hundred inputs on, and many
//! come together, so one that is rounded up can make good another that is rounded down.

use std::array::from_fn;

use rayon::prelude::*;
use tabiya::training::InputList;
use tabiya::training::numbering::INPUTS;

use crate::data::Sample;

/// Units that one thread rounds together.
const UNITS: usize = 32;
const PASSES: usize = 5;
/// Each input counts as if it were also on alone in so many views, so a rare one keeps to its nearest bytes.
const LONE_VIEWS: f32 = 100.0;

type Row = [f32; UNITS];

/// The bytes for `exact`, which has a row for each input, that best keep the units' sums in these positions.
pub fn round(exact: &[f32], samples: &[Sample]) -> Vec<i8> {
    let users = users_by_input(samples);
    let rows = exact.as_chunks::<UNITS>().0;
    let slices = rows.len() / INPUTS;
    let round_slice = |slice| {
        let exact: Vec<_> = rows.iter().skip(slice).step_by(slices).copied().collect();
        round_rows(&exact, &users, 2 * samples.len())
    };
    let rounded: Vec<_> = (0..slices).into_par_iter().map(round_slice).collect();
    let weights = (0..rows.len()).flat_map(|row| rounded[row % slices][row / slices]);
    weights.map(|weight| weight as i8).collect()
}

/// The views in which each input is on. A sample has two.
fn users_by_input(samples: &[Sample]) -> Vec<Vec<u32>> {
    let mut users = vec![Vec::new(); INPUTS];
    let mut list = InputList::default();
    for (sample, view) in samples.iter().zip((0..).step_by(2)) {
        list.fill(&sample.scene());
        for &[ours, theirs] in list.as_slice() {
            users[ours as usize].push(view);
            users[theirs as usize].push(view + 1);
        }
    }
    users
}

/// Moves one row at a time to the bytes that suit its users best.
fn round_rows(exact: &[Row], users: &[Vec<u32>], views: usize) -> Vec<Row> {
    let mut rows = exact.to_vec();
    let mut errors = vec![[0.0; UNITS]; views];
    for _ in 0..PASSES {
        for ((row, exact), users) in rows.iter_mut().zip(exact).zip(users) {
            let mut total: Row = from_fn(|i| LONE_VIEWS * (row[i] - exact[i]));
            users.iter().for_each(|&view| add(&mut total, &errors[view as usize]));
            let count = users.len() as f32 + LONE_VIEWS;
            let best: Row = from_fn(|i| nearest_byte(row[i] - total[i] / count));
            let change = from_fn(|i| best[i] - row[i]);
            users.iter().for_each(|&view| add(&mut errors[view as usize], &change));
            *row = best;
        }
    }
    rows
}

fn nearest_byte(weight: f32) -> f32 {
    weight.round_ties_even().clamp(-f32::from(i8::MAX), i8::MAX.into())
}

fn add(sums: &mut Row, terms: &Row) {
    (0..UNITS).for_each(|i| sums[i] += terms[i]);
}

#[cfg(test)]
mod tests {
    use tabiya_rules::Position;

    use super::*;

    #[test]
    fn the_errors_of_inputs_that_are_on_together_cancel() {
        const WIDTH: usize = 2 * UNITS;
        let sample = Sample::new(&Position::start(), 0);
        let mut list = InputList::default();
        list.fill(&sample.scene());
        let inputs = list.as_slice();
        let weight = |unit: usize| unit as f32 / 10.0 - 3.02;
        let exact: Vec<_> = (0..INPUTS * WIDTH).map(|index| weight(index % WIDTH)).collect();
        let worst_error = |bytes: Vec<i8>| {
            let error = |unit| {
                let terms = inputs.iter().map(|&[input, _]| bytes[input as usize * WIDTH + unit]);
                terms.map(|byte| f32::from(byte) - weight(unit)).sum::<f32>().abs()
            };
            (0..WIDTH).map(error).fold(0.0, f32::max)
        };
        assert!(worst_error(round(&exact, &[])) > 20.0);
        assert!(worst_error(round(&exact, &[sample; 2000])) < 1.0);
    }
}
