//! Checkpoints of version 2. Their network has the inputs of a version 2 file, and each of their four tiles has
//! 64 consecutive units. They go on as a current model with the same output and the same moments.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use tabiya::training::numbering::{COUPLES, families};
use tabiya::training::version_2::{INPUTS, KING_BUCKETS, WIDTH, old_input};

use crate::train::adam::{LearningRow, Parameters};
use crate::train::head::LearningHead;
use crate::train::model::Model;
use crate::train::tile::{Tile, unit_in_file};

const UNITS: usize = 64;
const TILES: usize = WIDTH / UNITS;
const PLACEMENT_FAMILIES: usize = 12 * 64;
const COUPLE_FAMILIES: usize = 176;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Version2 {
    steps: u64,
    progress: f64,
    heads: [OldHead; 8],
    tiles: [OldTile; TILES],
}

/// Weights, each followed by its two moments.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldHead {
    sparse: [[[f32; WIDTH]; 3]; 32],
    tail: [[f32; 2192]; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldTile {
    rows: [OldRow; INPUTS],
    shared: [OldRow; PLACEMENT_FAMILIES + COUPLE_FAMILIES],
    bias: OldRow,
    scales: [f32; UNITS],
    squares: [f32; UNITS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldRow {
    square: f32,
    filled: f32,
    means: [u16; UNITS],
    values: [f32; UNITS],
}

/// The model, unless the size is wrong.
pub fn model(body: &[u8]) -> Option<Model> {
    let mut old = (body.len() == size_of::<Version2>()).then(bytemuck::zeroed_box::<Version2>)?;
    bytemuck::bytes_of_mut(&mut *old).copy_from_slice(body);
    let tiles = (0..TILES).map(|index| tile(&old.tiles, index)).collect();
    let mut model = Model::new(tiles, old.heads.iter().map(head).collect());
    model.steps = old.steps;
    model.progress = old.progress;
    Some(model)
}

fn head(old: &OldHead) -> LearningHead {
    let row = |tile: usize, unit: usize| {
        Parameters(
            old.sparse[unit].each_ref().map(|numbers| from_fn(|i| numbers[unit_in_file(WIDTH, tile, i)])),
        )
    };
    let sparse = (0..TILES).map(|tile| from_fn(|unit| row(tile, unit))).collect();
    LearningHead { sparse, tail: Parameters(old.tail) }
}

fn tile(old: &[OldTile; TILES], index: usize) -> Tile {
    let sources: [_; UNITS] = from_fn(|i| {
        let unit = unit_in_file(WIDTH, index, i);
        (&old[unit / UNITS], unit % UNITS)
    });
    let gather = |row: &dyn Fn(&OldTile) -> &OldRow| LearningRow {
        square: sources.iter().map(|(tile, _)| row(tile).square).sum::<f32>() / UNITS as f32,
        filled: row(&old[0]).filled,
        means: sources.map(|(tile, i)| row(tile).means[i]),
        values: sources.map(|(tile, i)| row(tile).values[i]),
    };
    let mut tile = Tile::blank();
    tile.bias = gather(&|old| &old.bias);
    tile.gauge.scales = sources.map(|(tile, i)| tile.scales[i]);
    tile.gauge.squares = sources.map(|(tile, i)| tile.squares[i]);

    let families = families();
    let first_couple = families.partition_point(|family| family.start < COUPLES.start);
    for (number, family) in families.into_iter().enumerate() {
        let shared_by = |input: usize| {
            let couples = number.checked_sub(first_couple).map(|couples| PLACEMENT_FAMILIES + couples);
            gather(&|old| &old.shared[couples.unwrap_or(input / KING_BUCKETS)])
        };
        let Some(first) = old_input(family.start) else { break };
        tile.shared[number] = shared_by(first);
        for (row, input) in tile.rows[family.clone()].iter_mut().zip(family.filter_map(old_input)) {
            // The viewer's king had a family for each square, and now has one for all.
            let before = shared_by(input).values;
            let after = tile.shared[number].values;
            *row = gather(&|old| &old.rows[input]);
            (0..UNITS).for_each(|i| row.values[i] += before[i] - after[i]);
        }
    }
    tile
}
