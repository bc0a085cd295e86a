//! A batch of samples, decoded into the lists that the first layer's two passes read.

use rayon::prelude::*;
use tabiya::training::numbering::{INPUTS, Input};
use tabiya::training::{InputList, head_index};

use crate::data::Sample;

/// A sample's place in a batch has sixteen bits.
pub const BATCH: usize = 32_768;
const PART: usize = 2048;

#[derive(Default)]
pub struct Batch {
    /// By the number of pieces, so that each head's are together, and loops over their inputs are predicted.
    samples: Vec<Sample>,
    parts: Vec<Lists<[Input; 2]>>,
    /// Whether each sample is learnt from.
    is_kept: Vec<bool>,
    /// For the mover's view and the opponent's, by input: the samples kept that have it on.
    users: [Lists<u16>; 2],
    /// The inputs that have any users.
    used: Vec<usize>,
}

/// Lists, stored end to end.
#[derive(Clone, Default)]
struct Lists<T> {
    items: Vec<T>,
    /// Where each list begins, and then the end of the last.
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    #[inline(always)]
    fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|range| &self.items[range[0] as usize..range[1] as usize])
    }
}

impl Batch {
    pub fn fill(&mut self, samples: &[Sample]) {
        assert!(samples.len() <= BATCH);
        samples.clone_into(&mut self.samples);
        self.samples.sort_unstable_by_key(Sample::piece_count);
        self.is_kept = vec![false; samples.len()];
        self.parts.resize(samples.len().div_ceil(PART), Lists::default());
        let parts = self.parts.par_iter_mut().zip(self.samples.par_chunks(PART));
        parts.for_each(|(part, samples)| list_inputs(samples, part));
    }

    /// Each sample's inputs, as the mover and the opponent see them.
    pub fn inputs(&self) -> impl Iterator<Item = &[[Input; 2]]> + Clone {
        self.parts.iter().flat_map(Lists::iter)
    }

    /// Each head's samples, with the marks for those that it keeps.
    pub fn by_head(&mut self) -> impl Iterator<Item = (&[Sample], &mut [bool])> {
        let mut samples = &self.samples[..];
        let mut is_kept = &mut self.is_kept[..];
        (0..).map_while(move |head| {
            let count = samples.partition_point(|sample| head_index(sample.piece_count()) == head);
            samples.split_off(..count).zip(is_kept.split_off_mut(..count))
        })
    }

    /// The places of the samples kept.
    pub fn kept(&self) -> impl Iterator<Item = usize> {
        (0..self.is_kept.len()).filter(|&sample| self.is_kept[sample])
    }

    pub fn sort_by_input(&mut self) {
        let samples = self.inputs().zip(0..).filter(|&(_, sample)| self.is_kept[usize::from(sample)]);
        let (kept, mut users): (Vec<_>, _) = (samples.collect(), [Lists::default(), Lists::default()]);
        users.par_iter_mut().enumerate().for_each(|(side, users)| invert(&kept, side, users));
        self.users = users;
        self.used =
            (0..INPUTS).filter(|&input| self.users(input).iter().any(|users| !users.is_empty())).collect();
    }

    /// The inputs that the samples kept have on, in order.
    pub fn used(&self) -> &[usize] {
        &self.used
    }

    /// The samples kept that have this input on: in the mover's view, and in the opponent's.
    #[inline(always)]
    pub fn users(&self, input: usize) -> [&[u16]; 2] {
        [self.users[0].get(input), self.users[1].get(input)]
    }
}

#[inline(never)]
fn list_inputs(samples: &[Sample], lists: &mut Lists<[Input; 2]>) {
    let mut list = InputList::default();
    lists.items.clear();
    lists.starts = vec![0];
    for sample in samples {
        list.fill(&sample.scene());
        lists.items.extend_from_slice(list.as_slice());
        lists.starts.push(lists.items.len() as u32);
    }
}

/// A counting sort, in which each input's cursor runs from the end of its list down to the start.
#[inline(never)]
fn invert(samples: &[(&[[Input; 2]], u16)], side: usize, users: &mut Lists<u16>) {
    let mut starts = vec![0; INPUTS + 1];
    let mut total = 0;
    for (inputs, _) in samples {
        inputs.iter().for_each(|input| starts[input[side] as usize] += 1);
    }
    for start in &mut starts {
        total += *start;
        *start = total;
    }
    let mut items = vec![0; total as usize];
    for &(inputs, sample) in samples.iter().rev() {
        for input in inputs {
            let cursor = &mut starts[input[side] as usize];
            *cursor -= 1;
            items[*cursor as usize] = sample;
        }
    }
    *users = Lists { items, starts };
}
