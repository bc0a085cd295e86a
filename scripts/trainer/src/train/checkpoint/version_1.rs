//! Checkpoints of version 1 hold a network of another shape, which can be saved but not trained further.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use tabiya::training::version_1::{
    ACTIVATION_ONE, HEADS, HIDDEN, KING_BUCKETS, READINGS, WEIGHT_ONE, Weights,
};

const TILE: usize = 128;
/// Weights, followed by their two moments.
type WithMoments<T> = [T; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Version1 {
    steps: u64,
    output_bias: [f32; HEADS],
    heads: [WithMoments<[[f32; 32]; 2 * READINGS + 2]>; HEADS],
    tiles: [Tile; HIDDEN / TILE],
}

/// A slice of the hidden layer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tile {
    shared: [WithMoments<[f32; TILE]>; 12 * 64],
    inputs: [[WithMoments<[f32; TILE]>; 12 * 64]; KING_BUCKETS],
    bias: WithMoments<[f32; TILE]>,
    readings: [WithMoments<[f32; TILE]>; HEADS * 2 * READINGS],
}

/// The network file, unless the size is wrong.
pub fn network(body: &[u8]) -> Option<Vec<u8>> {
    let mut old = (body.len() == size_of::<Version1>()).then(bytemuck::zeroed_box::<Version1>)?;
    bytemuck::bytes_of_mut(&mut *old).copy_from_slice(body);
    let round = |value: f32, one: i16| (value * f32::from(one)).round_ties_even();
    let tile = |unit: usize| &old.tiles[unit / TILE];

    let mut weights = bytemuck::zeroed_box::<Weights>();
    for (bucket, rows) in weights.inputs.iter_mut().enumerate() {
        for (input, row) in rows.iter_mut().enumerate() {
            let weight =
                |i: usize| tile(i).shared[input][0][i % TILE] + tile(i).inputs[bucket][input][0][i % TILE];
            *row = from_fn(|i| round(weight(i), ACTIVATION_ONE).max(-127.0) as i8);
        }
    }
    weights.hidden_bias = from_fn(|i| round(tile(i).bias[0][i % TILE], ACTIVATION_ONE) as i16);
    for (index, row) in weights.readings.as_flattened_mut().as_flattened_mut().iter_mut().enumerate() {
        *row = from_fn(|i| round(tile(i).readings[index][0][i % TILE], WEIGHT_ONE) as i16);
    }
    weights.heads = old.heads.map(|head| head[0]);
    weights.output_bias = old.output_bias;
    Some(weights.to_file())
}

#[cfg(test)]
mod tests {
    use crate::train::convert::{Options, run};

    /// The offsets are those of the released trainer's layout.
    #[test]
    fn a_version_1_checkpoint_becomes_its_network() {
        let heads = 8 * 3 * 10 * 32;
        let tile_rows = 11 * 768 + 1 + 64;
        let mut floats = vec![0f32; 8 + heads + 6 * tile_rows * 3 * 128];
        let weight =
            |tile: usize, row: usize, unit: usize| 8 + heads + (tile * tile_rows + row) * 3 * 128 + unit;
        floats[..8].fill(0.25);
        floats[weight(1, 70, 2)] = 0.25;
        floats[weight(1, 3 * 768 + 70, 2)] = -0.5;
        let folder = tempfile::tempdir().unwrap();
        let options = Options { checkpoint: folder.path().join("old"), output: folder.path().join("new") };
        let file = [&b"TABIYACK\x01\0\0\0"[..], &[0; 8], bytemuck::cast_slice(&floats)].concat();
        std::fs::write(&options.checkpoint, &file).unwrap();

        run(&options).unwrap();
        let network = std::fs::read(&options.output).unwrap();
        let in_bucket = |bucket: usize| network[64 + (bucket * 768 + 70) * 768 + 130] as i8;
        assert_eq!([in_bucket(1), in_bucket(2)], [40, -40]);
        assert_eq!(tabiya::training::evaluate_with(&network, &[Default::default()]).unwrap(), [98]);

        std::fs::write(&options.checkpoint, &file[..file.len() - 4]).unwrap();
        assert!(format!("{:#}", run(&options).unwrap_err()).contains("damaged"));
    }
}
