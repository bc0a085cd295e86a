//! Tying rare inputs to their families. Their rows are then copies, which take no room in a compressed file.

use std::cmp::Reverse;

use tabiya::training::numbering::INPUTS;

use super::batch::{BATCH, Batch};
use crate::data::Sample;

/// Enough to count some hundreds of uses of an input that is neither common nor rare.
pub const SAMPLES_COUNTED: usize = 100 * BATCH;

/// For each input, whether it is not among the so many that `samples` use most.
pub fn rare_inputs(samples: &[Sample], common: usize) -> Vec<bool> {
    let mut uses = vec![0_u32; INPUTS];
    let mut batch = Batch::default();
    for samples in samples.chunks(BATCH) {
        batch.fill(samples);
        batch.inputs().flatten().flatten().for_each(|&input| uses[input as usize] += 1);
    }
    let mut inputs: Vec<_> = (0..INPUTS).collect();
    inputs.sort_by_key(|&input| Reverse(uses[input]));
    let mut is_rare = vec![true; INPUTS];
    inputs.into_iter().take(common).for_each(|input| is_rare[input] = false);
    is_rare
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use fastrand::Rng;
    use tabiya::training::numbering::families;

    use super::*;
    use crate::train::model::Model;
    use crate::train::model::tests::counted_positions;

    #[test]
    fn only_the_common_inputs_get_rows_of_their_own() {
        let mut rng = Rng::with_seed(1);
        let (_, samples) = counted_positions(2000, &mut rng);
        let mut model = Model::random(64, &mut rng);
        let rows_after_training = |model: &mut Model| {
            (0..10).for_each(|_| _ = model.learn(&samples, 0.02));
            model.weights().inputs.chunks(64).collect::<HashSet<_>>().len()
        };
        let most = families().len() + 500;
        assert!(rows_after_training(&mut model) > 2 * most);
        model.tie(&rare_inputs(&samples, 500));
        assert!((most - 300..=most).contains(&rows_after_training(&mut model)));
    }
}
