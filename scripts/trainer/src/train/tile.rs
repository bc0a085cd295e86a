//! A slice of the first layer, one cache line wide, which one thread trains alone.
//!
//! Both passes add up lines picked at random: weights on the way forward, and gradients on the way back. A tile
//! is narrow so that most of those stay in the cache. The loops are written to vectorise.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of_mut, cast_slice_mut};
use fastrand::Rng;
use tabiya::training::numbering::{INPUTS, Input, PLACEMENTS, families};
use tabiya::training::{ACTIVATION_ONE, HALF_TILE, TILE, Weights, prefetch};

use super::adam::{LearningRow, Step, to_byte};
use super::batch::{BATCH, Batch};

/// Any input can be masked to fit, which spares the bounds checks.
const PADDED_INPUTS: usize = INPUTS.next_power_of_two();
const ONE: f32 = ACTIVATION_ONE as f32;
const WEIGHT_LIMIT: f32 = i8::MAX as f32 / ONE;
const BIAS_LIMIT: f32 = 4.0;
const INITIAL_SPREAD: f32 = 0.04;
const INITIAL_BIAS: f32 = 0.15;
/// The rates of an input's own weights, against that of its family's.
const PLACEMENT_HASTE: f32 = 0.5;
const COUPLE_HASTE: f32 = 0.75;
/// Draws an input towards its family.
const OWN_DECAY: f32 = 0.05;
/// Too small to matter, this tells a row that equals its family's from one that no board has had.
const MET: f32 = 1e-9;
/// So many bytes can be added up in sixteen bits.
const SAFE_TERMS: usize = 256;
/// How many rows ahead the weights are fetched.
const LOOK_AHEAD: usize = 6;
/// The size that a unit's gradients should have as bytes: finely resolved, and seldom clipped.
const TYPICAL_BLAME: f32 = 22.0;
const LARGEST_SCALE: f32 = 10_000.0;
/// One in so many samples is measured for that.
const GAUGE_STRIDE: usize = 16;
const GAUGE_RATE: f32 = 0.1;

/// One view's units, clipped; or their gradients, as signed bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Units(pub [u8; TILE]);

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Bytes([i8; TILE]);

/// What is known of the size of each unit's gradients.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Gauge {
    /// Takes them to bytes.
    pub scales: [f32; TILE],
    /// The mean square of those bytes.
    pub squares: [f32; TILE],
}

pub struct Tile {
    pub rows: Vec<LearningRow>,
    /// Added to each row of a family, so that a rare input learns from its kin.
    pub shared: Vec<LearningRow>,
    pub bias: LearningRow,
    pub gauge: Gauge,
    families: Vec<Range<usize>>,
    /// By input: whether it has only its family's weights.
    is_tied: Vec<bool>,
    /// The rows as the forward pass reads them.
    quantised: Box<[Bytes; PADDED_INPUTS]>,
    /// By sample and view.
    pub units: Box<[[Units; 2]; BATCH]>,
}

impl Tile {
    pub fn blank() -> Self {
        let families = families();
        Self {
            rows: bytemuck::zeroed_vec(INPUTS),
            shared: bytemuck::zeroed_vec(families.len()),
            bias: LearningRow::zeroed(),
            gauge: Gauge { scales: [50.0; TILE], squares: [50.0; TILE] },
            families,
            is_tied: vec![false; INPUTS],
            quantised: bytemuck::zeroed_box(),
            units: bytemuck::zeroed_box(),
        }
    }

    pub fn random(rng: &mut Rng) -> Self {
        let mut tile = Self::blank();
        for (shared, _) in
            tile.shared.iter_mut().zip(&tile.families).filter(|(_, family)| is_placement(family))
        {
            shared.values = from_fn(|_| (rng.f32() * 2.0 - 1.0) * INITIAL_SPREAD);
        }
        tile.bias.values.fill(INITIAL_BIAS);
        tile.quantise();
        tile
    }

    /// Takes over one tile of a finished network. What the rows of a family have in common is shared again, or
    /// their decay would wear it away.
    pub fn import(weights: &Weights, index: usize) -> Self {
        let mut tile = Self::blank();
        let units: [usize; TILE] = from_fn(|i| unit_in_file(weights.width(), index, i));
        for (row, bytes) in tile.rows.iter_mut().zip(weights.inputs.chunks(weights.width())) {
            row.values = units.map(|unit| f32::from(bytes[unit]) / ONE);
        }
        tile.bias.values = units.map(|unit| f32::from(weights.bias[unit]) / ONE);
        for (family, shared) in tile.families.iter().zip(&mut tile.shared) {
            let is_met = |row: &&mut LearningRow| row.values != [0.0; TILE];
            let mut rows: Vec<_> = tile.rows[family.clone()].iter_mut().filter(is_met).collect();
            let count = rows.len().max(1) as f32;
            shared.values = from_fn(|i| rows.iter().map(|row| row.values[i]).sum::<f32>() / count);
            for row in &mut rows {
                row.values = from_fn(|i| row.values[i] - shared.values[i] + MET);
            }
        }
        tile.quantise();
        tile
    }

    /// Gives the tied inputs of each family their mean, and leaves the others as they are.
    pub fn tie(&mut self, is_tied: &[bool]) {
        for (family, shared) in self.families.iter().zip(&mut self.shared) {
            let tied = family.clone().filter(|&input| is_tied[input]);
            let met: Vec<_> =
                tied.map(|input| self.rows[input].values).filter(|row| *row != [0.0; TILE]).collect();
            let mean: [f32; TILE] =
                from_fn(|i| met.iter().map(|row| row[i]).sum::<f32>() / met.len().max(1) as f32);
            shared.values = from_fn(|i| shared.values[i] + mean[i]);
            for input in family.clone() {
                let own = &mut self.rows[input].values;
                *own = if is_tied[input] { [MET; TILE] } else { from_fn(|i| own[i] - mean[i]) };
            }
        }
        self.is_tied = is_tied.to_vec();
        self.quantise();
    }

    pub fn export(&mut self, weights: &mut Weights, index: usize) {
        self.quantise();
        let width = weights.width();
        let units: [usize; TILE] = from_fn(|i| unit_in_file(width, index, i));
        for (row, bytes) in weights.inputs.to_mut().chunks_mut(width).zip(self.quantised.iter()) {
            units.iter().zip(bytes.0).for_each(|(&unit, weight)| row[unit] = weight);
        }
        units.iter().zip(self.quantised_bias()).for_each(|(&unit, bias)| weights.bias[unit] = bias);
    }

    pub fn quantise(&mut self) {
        for (family, shared) in self.families.iter().zip(&self.shared) {
            // A couple that no board has had stays zero, which costs nothing in the file.
            let is_wanted = |&input: &usize| is_placement(family) || self.rows[input].values != [0.0; TILE];
            for input in family.clone().filter(is_wanted) {
                self.quantised[input] = quantise(&self.rows[input], shared);
            }
        }
    }

    fn quantised_bias(&self) -> [i16; TILE] {
        self.bias.values.map(|bias| (bias * ONE).round() as i16)
    }

    /// All that is learnt, for a checkpoint.
    pub fn state(&mut self) -> [&mut [u8]; 4] {
        let rows = cast_slice_mut(&mut self.rows);
        let shared = cast_slice_mut(&mut self.shared);
        [rows, shared, bytes_of_mut(&mut self.bias), bytes_of_mut(&mut self.gauge)]
    }

    pub fn forward(&mut self, batch: &Batch) {
        let bias = self.quantised_bias();
        for (units, inputs) in self.units.iter_mut().zip(batch.inputs()) {
            add_inputs(&self.quantised, &bias, inputs, units);
        }
    }

    /// Learns from the gradients that the heads have left in `units`. Only the rows that were used are touched.
    #[inline(never)]
    pub fn descend(&mut self, batch: &Batch, step: Step) {
        let kept: Vec<_> = batch.kept().map(|sample| sample as u16).collect();
        let evening = self
            .gauge
            .update(kept.iter().step_by(GAUGE_STRIDE).flat_map(|&sample| &self.units[usize::from(sample)]));
        self.bias.update(
            &add_blames(&self.units, [&kept; 2], &evening),
            Step { decay: 0.0, ..step },
            BIAS_LIMIT,
        );

        let used = batch.used();
        let mut next = 0;
        for (family, shared) in self.families.iter().zip(&mut self.shared) {
            let first = next;
            let mut total = [0.0; TILE];
            let haste = if is_placement(family) { PLACEMENT_HASTE } else { COUPLE_HASTE };
            let own_step = Step { decay: OWN_DECAY, ..step.hastened(haste) };
            while let Some(&input) = used.get(next).filter(|&&input| input < family.end) {
                let ahead = used[(next + LOOK_AHEAD).min(used.len() - 1)];
                bytemuck::bytes_of(&self.rows[ahead]).iter().step_by(64).for_each(prefetch);
                prefetch(&self.quantised[ahead]);
                let gradient = add_blames(&self.units, batch.users(input), &evening);
                if !self.is_tied[input] {
                    self.rows[input].update(&gradient, own_step, 2.0 * WEIGHT_LIMIT);
                }
                (0..TILE).for_each(|i| total[i] += gradient[i]);
                next += 1;
            }
            if next > first {
                shared.update(&total, step, WEIGHT_LIMIT);
            }
            used[first..next]
                .iter()
                .for_each(|&input| self.quantised[input] = quantise(&self.rows[input], shared));
        }
    }
}

fn is_placement(family: &Range<usize>) -> bool {
    PLACEMENTS.contains(&family.start)
}

/// A tile holds the first factors of its products and then the second. A file does so for all tiles together.
pub fn unit_in_file(width: usize, tile: usize, unit: usize) -> usize {
    unit / HALF_TILE * (width / 2) + tile * HALF_TILE + unit % HALF_TILE
}

impl Gauge {
    /// Measures some gradients, and returns the factors that make those of all units of one scale.
    fn update<'a>(&mut self, blames: impl Iterator<Item = &'a Units>) -> [f32; TILE] {
        let mut sizes = [1.0; TILE];
        let mut squares = [TYPICAL_BLAME / 2.0; TILE];
        let mut count = 1.0;
        for blames in blames {
            for i in 0..TILE {
                let blame = f32::from(blames.0[i] as i8);
                sizes[i] += blame.abs();
                squares[i] += blame * blame;
            }
            count += 1.0;
        }
        from_fn(|i| {
            // Weighing each gradient by its size ignores the zeros of a unit that is seldom on.
            let correction = (TYPICAL_BLAME * sizes[i] / squares[i]).powf(GAUGE_RATE);
            self.scales[i] = (self.scales[i] * correction).min(LARGEST_SCALE);
            self.squares[i] += GAUGE_RATE * (squares[i] / count - self.squares[i]);
            (self.squares[i] + 1.0).sqrt().recip()
        })
    }
}

#[inline(never)]
fn add_inputs(
    rows: &[Bytes; PADDED_INPUTS],
    bias: &[i16; TILE],
    inputs: &[[Input; 2]],
    units: &mut [Units; 2],
) {
    let mut ours = *bias;
    let mut theirs = *bias;
    for &[our_input, their_input] in inputs {
        add_row(&mut ours, &rows[our_input as usize % PADDED_INPUTS].0);
        add_row(&mut theirs, &rows[their_input as usize % PADDED_INPUTS].0);
    }
    (0..TILE).for_each(|i| units[0].0[i] = ours[i].clamp(0, ACTIVATION_ONE) as u8);
    (0..TILE).for_each(|i| units[1].0[i] = theirs[i].clamp(0, ACTIVATION_ONE) as u8);
}

#[inline(always)]
fn add_row(sums: &mut [i16; TILE], row: &[i8; TILE]) {
    for i in 0..TILE {
        sums[i] = sums[i].wrapping_add(row[i].into());
    }
}

/// The summed gradients of these samples, in the mover's view and in the opponent's.
#[inline(never)]
fn add_blames(blames: &[[Units; 2]; BATCH], users: [&[u16]; 2], evening: &[f32; TILE]) -> [f32; TILE] {
    let mut total = [0.0; TILE];
    for (side, users) in users.into_iter().enumerate() {
        for users in users.chunks(SAFE_TERMS) {
            let mut sums = [0; TILE];
            for &sample in users {
                add_row(&mut sums, bytemuck::cast_ref(&blames[usize::from(sample) % BATCH][side].0));
            }
            (0..TILE).for_each(|i| total[i] += f32::from(sums[i]) * evening[i]);
        }
    }
    total
}

#[inline(always)]
fn quantise(row: &LearningRow, shared: &LearningRow) -> Bytes {
    let mut bytes = Bytes::zeroed();
    (0..TILE).for_each(|i| bytes.0[i] = to_byte((row.values[i] + shared.values[i]) * ONE));
    bytes
}
