//! Networks of format version 1, which see only pieces on squares. They are evaluated from scratch.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use tabiya_rules::{Color, File, Position};

use super::header::{self, NetworkError, check_finite};
use crate::platform::memory::LargeBox;

pub(super) const VERSION: u32 = 1;
/// How many heads the number of pieces chooses between.
pub const HEADS: usize = 8;
/// How many sets of weights the place of the viewer's king chooses between.
pub const KING_BUCKETS: usize = 10;
/// The king's bucket, by rank and by file from a to d.
const BUCKETS: [[usize; 4]; 8] =
    [[0, 1, 2, 3], [4, 4, 5, 5], [6, 6, 7, 7], [8; 4], [9; 4], [9; 4], [9; 4], [9; 4]];
/// An output of 1, in the units of [`PAWN_UNITS`].
const OUTPUT_ONE: f32 = 400.0;
/// Hidden units for each side's view.
pub const HIDDEN: usize = 768;
/// Weighted sums that are taken of each view's hidden units.
pub const READINGS: usize = 4;
/// A hidden unit's value of 1, and its ceiling.
pub const ACTIVATION_ONE: i16 = 160;
/// A weight of 1 in a reading.
pub const WEIGHT_ONE: i16 = 192;
const READING_ONE: f32 = ACTIVATION_ONE.pow(2) as f32 * WEIGHT_ONE as f32;
/// The output that is shown as a pawn. It stays, whatever scale is fitted to later networks.
const PAWN_UNITS: i32 = 204;
const DENSE: usize = 32;
const SHAPE: [u32; 5] = [HIDDEN as u32, KING_BUCKETS as u32, HEADS as u32, READINGS as u32, DENSE as u32];

/// The weights, laid out as in the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// By king bucket, and by piece and square.
    pub inputs: [[[i8; HIDDEN]; 12 * 64]; KING_BUCKETS],
    /// The hidden units on an empty board.
    pub hidden_bias: [i16; HIDDEN],
    /// By head and view.
    pub readings: [[[[i16; HIDDEN]; READINGS]; 2]; HEADS],
    /// A row for each reading, the biases, and the output weights.
    pub heads: [[[f32; DENSE]; 2 * READINGS + 2]; HEADS],
    /// By head.
    pub output_bias: [f32; HEADS],
    padding: [u8; 32],
}

pub(super) fn read(file: &header::File) -> Result<LargeBox<Weights>, NetworkError> {
    let body = file.body(SHAPE, size_of::<Weights>())?;
    let mut weights = LargeBox::<Weights>::zeroed().ok_or(NetworkError::Memory)?;
    bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(body);
    check_finite(bytemuck::cast_slice(&weights.heads))?;
    check_finite(&weights.output_bias)?;
    Ok(weights)
}

impl Weights {
    /// The contents of a network file.
    #[cfg(any(test, feature = "training"))]
    pub fn to_file(&self) -> Vec<u8> {
        header::write(VERSION, SHAPE, bytemuck::bytes_of(self))
    }

    /// The score for the side to move.
    pub(crate) fn centipawns(&self, position: &Position) -> i32 {
        ((self.output(position) * OUTPUT_ONE) as i32).saturating_mul(100) / PAWN_UNITS
    }

    fn output(&self, position: &Position) -> f32 {
        let us = position.side_to_move();
        let head = (position.occupied().count() as usize - 2) / 4;
        let readings =
            [(us, 0), (!us, 1)].map(|(color, view)| self.read(position, color, &self.readings[head][view]));
        let [inputs @ .., bias, output] = &self.heads[head];
        let mut terms: [f32; DENSE] = from_fn(|i| {
            let unit = readings
                .as_flattened()
                .iter()
                .zip(inputs)
                .fold(bias[i], |sum, (reading, row)| sum + reading * row[i]);
            unit.max(0.0) * output[i]
        });
        for half in [DENSE / 2, DENSE / 4, DENSE / 8] {
            (0..half).for_each(|i| terms[i] += terms[half + i]);
        }
        readings[0][0] + readings[1][0] + terms[..DENSE / 8].iter().sum::<f32>() + self.output_bias[head]
    }

    fn read(
        &self,
        position: &Position,
        color: Color,
        weights: &[[i16; HIDDEN]; READINGS],
    ) -> [f32; READINGS] {
        let flip = 56 * color.index() + if position.king(color).file() >= File::E { 7 } else { 0 };
        let king = position.king(color).index() ^ flip;
        let rows = &self.inputs[BUCKETS[king / 8][king % 4]];
        let mut units = self.hidden_bias;
        for (square, piece) in position.placements() {
            let row = &rows[(piece.index() ^ color.index()) * 64 + (square.index() ^ flip)];
            units.iter_mut().zip(row).for_each(|(unit, &weight)| *unit = unit.wrapping_add(weight.into()));
        }
        let squares = units.map(|unit| unit.clamp(0, ACTIVATION_ONE).pow(2));
        weights.each_ref().map(|row| {
            let terms =
                squares.iter().zip(row).map(|(&square, &weight)| i32::from(square) * i32::from(weight));
            terms.fold(0, i32::wrapping_add) as f32 * READING_ONE.recip()
        })
    }
}
