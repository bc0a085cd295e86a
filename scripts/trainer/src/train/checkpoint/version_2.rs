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

const BATCH: u64 = 16_384;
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
    model.samples = old.steps.saturating_mul(BATCH);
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
        for (row, input) in tile.rows[family.clone()].iter_mut().zip(family.map_while(old_input)) {
            // The viewer's king had a family for each square, and now has one for all.
            let before = shared_by(input).values;
            let after = tile.shared[number].values;
            *row = gather(&|old| &old.rows[input]);
            (0..UNITS).for_each(|i| row.values[i] += before[i] - after[i]);
        }
    }
    tile
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use tabiya::training::numbering::{OWN_KING, PASSERS};

    use crate::train::checkpoint;
    use crate::train::model::tests::counted_positions;

    /// The offsets are those of the released trainer's layout.
    #[test]
    fn a_version_2_checkpoint_resumes_with_its_network_and_its_moments() {
        let head = 32 * 3 * 256 + 3 * 2192;
        let (row, rows, families) = (2 + 32 + 64, 64_048, 944);
        let tile = (rows + families + 1) * row + 2 * 64;
        let mut floats = vec![0f32; 8 * head + 4 * tile];
        let value = |input: usize, unit: usize| 8 * head + unit / 64 * tile + input * row + 34 + unit % 64;
        // The opponent's knight on e4 is piece 3 on square 28. The viewer's king is piece 10.
        let (knight, king_on_b1) = (3 * 64 + 28, 10 * 64 + 1);
        floats[value(rows + knight, 130)] = 40.0 / 181.0;
        floats[value(10 * knight + 4, 130)] = -80.0 / 181.0;
        floats[value(rows + king_on_b1, 5)] = 9.0 / 181.0;
        floats[value(rows + families - 1, 255)] = 3.0 / 181.0;
        floats[value(rows - 1, 255)] = 4.0 / 181.0;
        floats[2 * head + 7 * 3 * 256 + 200] = 0.5;
        floats[2 * head + 7 * 3 * 256 + 256 + 200] = 0.125;
        let counts = [1234u64.to_le_bytes(), 0.25f64.to_le_bytes()];
        let file = [b"TABIYACK\x02\0\0\0", counts.as_flattened(), bytemuck::cast_slice(&floats)].concat();

        let mut model = checkpoint::read(&file).unwrap().into_model().unwrap();
        assert_eq!((model.steps, model.progress), (1234, 0.25));
        assert_eq!(model.heads[2].sparse[2][7].0[1][32 + 8], 0.125);
        let weights = model.weights();
        let weight = |input: usize, unit: usize| weights.inputs[input * 256 + unit];
        // Bucket 4 was that of a king on a2 or b2.
        assert_eq!([3, 4, 5, 6].map(|king| weight(knight * 33 + king, 130)), [40, -40, -40, 40]);
        assert_eq!([0, 1].map(|square| weight(OWN_KING.start + square, 5)), [0, 9]);
        assert_eq!(weight(PASSERS.start - 1, 255), 7);
        assert_eq!(weights.heads[2].sparse[200 / 4][0].0[7], [64, 0, 0, 0]);

        let (_, samples) = counted_positions(100, &mut Rng::with_seed(1));
        assert!(model.learn(&samples, 0.001).is_finite());
        assert!(checkpoint::read(&file[..file.len() - 4]).is_err());
    }
}
