//! The dense layer in training. It is small enough for one thread.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use fastrand::Rng;
use tabiya::training::{DENSE, Head, Readings, dense_dot};

use super::adam::{Parameters, Step};

const WEIGHTS: usize = size_of::<Head>() / size_of::<f32>();
const LIMIT: f32 = 8.0;
const INITIAL_SPREAD: f32 = 0.5;
/// Every sample has a say in these few weights, so they can learn faster than the rest.
pub const HASTE: f32 = 4.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct LearningHead(Parameters<WEIGHTS>);

impl LearningHead {
    pub fn new(head: &Head) -> Self {
        Self(Parameters::new(*cast_ref(head)))
    }

    /// It adds nothing to the output as yet.
    pub fn random(rng: &mut Rng) -> Self {
        let mut head = Head::zeroed();
        head.inputs.as_flattened_mut().fill_with(|| from_fn(|_| (rng.f32() * 2.0 - 1.0) * INITIAL_SPREAD));
        Self::new(&head)
    }

    pub fn weights(&self) -> &Head {
        cast_ref(self.0.values())
    }

    /// Adds one sample's part to `gradient`, and returns the error of each reading.
    pub fn pass_back(&self, readings: &Readings, error: f32, gradient: &mut Head) -> Readings {
        let (head, mut blame) = (self.weights(), [0.0; DENSE]);
        for (i, unit) in head.units(readings).into_iter().enumerate() {
            gradient.output[i] += error * unit;
            blame[i] = if unit > 0.0 { error * head.output[i] } else { 0.0 };
            gradient.bias[i] += blame[i];
        }
        let mut errors = Readings::default();
        for (view, errors) in errors.iter_mut().enumerate() {
            for (index, reading) in readings[view].into_iter().enumerate() {
                (0..DENSE).for_each(|i| gradient.inputs[view][index][i] += reading * blame[i]);
                errors[index] = dense_dot(blame, &head.inputs[view][index]);
            }
            errors[0] += error;
        }
        errors
    }

    pub fn descend(&mut self, gradient: &mut Head, step: &Step) {
        self.0.update(cast_mut(gradient), step, LIMIT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradients_match_finite_differences() {
        const NUDGE: f32 = 0.001;
        let mut rng = Rng::with_seed(1);
        let mut random = || rng.f32() - 0.5;
        let head: Head = bytemuck::cast(from_fn::<_, WEIGHTS, _>(|_| random()));
        let (readings, mut gradient): (Readings, _) = (from_fn(|_| from_fn(|_| random())), Head::zeroed());
        let errors = LearningHead::new(&head).pass_back(&readings, 1.0, &mut gradient);
        let slope = |other: &Head, read: &Readings| (other.apply(read) - head.apply(&readings)) / NUDGE;
        for (index, error) in errors.as_flattened().iter().enumerate() {
            let mut nudged = readings;
            nudged.as_flattened_mut()[index] += NUDGE;
            assert!((slope(&head, &nudged) - error).abs() < 0.01, "reading {index}");
        }
        for (index, gradient) in cast_ref::<_, [f32; WEIGHTS]>(&gradient).iter().enumerate() {
            let mut nudged = head;
            cast_mut::<_, [f32; WEIGHTS]>(&mut nudged)[index] += NUDGE;
            assert!((slope(&nudged, &readings) - gradient).abs() < 0.01, "weight {index}");
        }
    }
}
