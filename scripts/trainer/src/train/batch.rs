//! Samples decoded into the lists of inputs that the two passes read.

use tabiya::training::{FEATURES, PIECE_SQUARES, Readings, View, output_bucket};
use tabiya_rules::{Color, Piece, Square};

use crate::data::{CENTIPAWNS_PER_OUTPUT, Sample};

/// Samples in a chunk: few enough that their gradients for one tile stay in the L2 cache.
pub const CHUNK: usize = 1024;

/// Lists of small numbers, stored end to end.
#[derive(Clone, Default)]
pub struct Lists {
    items: Vec<u16>,
    /// Where each list begins, and then the end of the last.
    starts: Vec<u32>,
}

impl Lists {
    fn clear(&mut self) {
        self.items.clear();
        self.starts.clear();
        self.starts.push(0);
    }

    fn push(&mut self, list: impl Iterator<Item = usize>) {
        self.items.extend(list.map(|item| item as u16));
        self.starts.push(self.items.len() as u32);
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[u16] {
        &self.items[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u16]> {
        self.starts.windows(2).map(|range| &self.items[range[0] as usize..range[1] as usize])
    }

    /// Makes list `n`, for each `n` below `count`, name those of `lists` that hold `n`.
    fn invert<'a>(&mut self, lists: impl Iterator<Item = &'a [u16]> + Clone, count: usize) {
        // A counting sort, in which each list's cursor runs from its end down to its start.
        self.starts.clear();
        self.starts.resize(count + 1, 0);
        lists.clone().flatten().for_each(|&item| self.starts[usize::from(item)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.items.resize(total as usize, 0);
        for (index, list) in lists.enumerate() {
            for &item in list {
                let cursor = &mut self.starts[usize::from(item)];
                *cursor -= 1;
                self.items[*cursor as usize] = index as u16;
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Label {
    pub bucket: usize,
    pub target: f32,
}

/// Samples for the forward pass. List `2 x sample + side` has the inputs that are on in that side's view.
#[derive(Clone, Default)]
pub struct Chunk {
    pub labels: Vec<Label>,
    pub features: Lists,
}

impl Chunk {
    pub fn fill(&mut self, samples: &[Sample]) {
        self.labels.clear();
        self.features.clear();
        for sample in samples {
            let target = f32::from(sample.centipawns) / CENTIPAWNS_PER_OUTPUT;
            self.labels.push(Label { bucket: output_bucket(sample.piece_count()), target });
            let (mut placements, mut count) = ([(Square::A1, Piece::WhiteKing); 32], 0);
            sample.placements().for_each(|placement| (placements[count], count) = (placement, count + 1));
            for view in views(sample) {
                self.features
                    .push(placements[..count].iter().map(|&(square, piece)| view.feature(piece, square)));
            }
        }
    }
}

fn views(sample: &Sample) -> [View; 2] {
    Color::ALL.map(|color| View::new(color, sample.king(color)))
}

/// Puts like samples together, so that they find their weights in the cache and their loops are predicted.
pub fn cluster(samples: &mut [Sample]) {
    let king_bucket = |view: View| (view.feature(Piece::WhitePawn, Square::A1) / PIECE_SQUARES) as u32;
    samples.sort_by_cached_key(|sample| {
        let [ours, theirs] = views(sample).map(king_bucket);
        ours << 16 | theirs << 8 | sample.piece_count()
    });
}

/// A sample to learn from: its place in the batch, and the loss's gradient with respect to its output.
#[derive(Clone, Copy)]
pub struct Mistake {
    pub sample: usize,
    pub bucket: usize,
    pub error: f32,
}

/// Samples for the backward pass. Each input has a list of the views (2 x mistake + side) in which it is on.
#[derive(Clone, Default)]
pub struct Lesson {
    pub mistakes: Vec<Mistake>,
    /// For each mistake, the gradient with respect to each reading.
    pub errors: Vec<Readings>,
    pub views: Lists,
}

impl Lesson {
    pub fn fill(&mut self, mistakes: &[Mistake], errors: &[Readings], batch: &[Chunk]) {
        mistakes.clone_into(&mut self.mistakes);
        errors.clone_into(&mut self.errors);
        let views = mistakes.iter().flat_map(|mistake| [0, 1].map(|side| 2 * mistake.sample + side));
        let features = views.map(|view| batch[view / (2 * CHUNK)].features.get(view % (2 * CHUNK)));
        self.views.invert(features, FEATURES);
    }
}
