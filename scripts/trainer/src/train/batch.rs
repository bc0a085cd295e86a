//! Samples decoded into the lists of inputs that the two passes read.

use tabiya::training::{FEATURES, View, output_bucket};
use tabiya_rules::{Color, Role, Square};

use crate::data::{CENTIPAWNS_PER_OUTPUT, Sample};

/// Samples in a chunk: few enough that their gradients for one tile stay in the L2 cache.
pub const CHUNK: usize = 1024;

#[derive(Clone, Default)]
pub struct Decoded {
    /// The inputs that are on, for the mover's view and the opponent's.
    features: [[u16; 32]; 2],
    pieces: usize,
    pub bucket: usize,
    pub target: f32,
}

impl Decoded {
    pub fn new(sample: &Sample) -> Self {
        let mut decoded =
            Self { target: f32::from(sample.centipawns) / CENTIPAWNS_PER_OUTPUT, ..Self::default() };
        let mut kings = [Square::A1; 2];
        sample
            .placements()
            .filter(|(_, piece)| piece.role() == Role::King)
            .for_each(|(square, king)| kings[king.color()] = square);
        let views = Color::ALL.map(|color| View::new(color, kings[color]));
        for (square, piece) in sample.placements() {
            for (features, view) in decoded.features.iter_mut().zip(views) {
                features[decoded.pieces] = view.feature(piece, square) as u16;
            }
            decoded.pieces += 1;
        }
        decoded.bucket = output_bucket(decoded.pieces as u32);
        decoded
    }

    pub fn features(&self, side: usize) -> &[u16] {
        &self.features[side][..self.pieces]
    }
}

#[derive(Clone, Default)]
pub struct Chunk {
    pub samples: Vec<Decoded>,
    /// The views (2 x sample + side) in which each input is on, input after input.
    views: Vec<u16>,
    /// Where each input's views begin, and then the end of the last.
    starts: Vec<u32>,
}

impl Chunk {
    pub fn fill(&mut self, samples: &[Sample]) {
        self.samples.clear();
        self.samples.extend(samples.iter().map(Decoded::new));
        let lists = || self.samples.iter().flat_map(|sample| [sample.features(0), sample.features(1)]);

        // A counting sort, in which each input's cursor runs from the end of its views down to their start.
        self.starts.clear();
        self.starts.resize(FEATURES + 1, 0);
        lists().flatten().for_each(|&feature| self.starts[usize::from(feature)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.views.resize(total as usize, 0);
        lists().enumerate().for_each(|(view, features)| {
            for &feature in features {
                let cursor = &mut self.starts[usize::from(feature)];
                *cursor -= 1;
                self.views[*cursor as usize] = view as u16;
            }
        });
    }

    /// For each input in turn, the views in which it is on.
    pub fn views_by_feature(&self) -> impl Iterator<Item = &[u16]> {
        self.starts.windows(2).map(|range| &self.views[range[0] as usize..range[1] as usize])
    }
}
