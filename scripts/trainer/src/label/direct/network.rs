//! Reads the teacher's network file: the big network of Stockfish 17.1, or the network of Stockfish 15.1.

use std::array::from_fn;
use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use tabiya::training::{Inputs, LANES, QuadWeights};

const VERSION: u32 = 0x7af3_2f20;
const COMPRESSED: &[u8] = b"COMPRESSED_LEB128";
/// Eleven kinds of piece, since the kings count as one, on 64 squares.
pub const INPUTS_PER_KING: usize = 11 * 64;
const INPUTS: usize = KING_PLACES * INPUTS_PER_KING;
pub const HEADS: usize = 8;
/// The places of a king, once it is mirrored onto one wing.
pub const KING_PLACES: usize = 32;
/// Products that are computed at a time: so few that the rows in common use stay in the L1 cache.
pub const TILE: usize = size_of::<Inputs>();

/// What tells one teacher from another.
#[derive(Clone, Copy)]
pub struct Shape {
    hash: u32,
    pub width: usize,
    /// The output that the teacher prints as 1.00; for 17.1, with middlegame material.
    pub output_per_pawn: f32,
}

const SHAPES: [Shape; 2] = [
    Shape { hash: 0x1c10_20f2, width: 3072, output_per_pawn: 16.0 * 377.0 },
    Shape { hash: 0x1c10_2ef2, width: 1024, output_per_pawn: 16.0 * 361.0 },
];

/// The units of one tile: the first factor of each product, and the second.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Factors(pub [[i16; TILE]; 2]);

pub struct TeacherNetwork {
    pub shape: Shape,
    /// By tile.
    pub biases: Vec<Factors>,
    /// By the place of the viewer's king, tile and input.
    pub rows: Vec<[Factors; INPUTS_PER_KING]>,
    /// What each input adds straight to the output of each head.
    pub shortcuts: Vec<[i32; HEADS]>,
    pub heads: Vec<Head>,
}

/// The dense layers for one range of piece counts.
pub struct Head {
    pub first: Layer<1>,
    pub second: Layer<2>,
    pub output_bias: i32,
    pub output: [i8; 2 * LANES],
}

/// A layer of `N` times sixteen units.
pub struct Layer<const N: usize> {
    pub biases: [[i32; LANES]; N],
    /// By quad of inputs.
    pub weights: Vec<[QuadWeights; N]>,
}

impl<const N: usize> Layer<N> {
    fn read(file: &mut &[u8], inputs: usize) -> Option<Self> {
        let biases = take(file)?;
        let by_unit: &[[i8; 4]] = bytemuck::cast_slice(file.split_off(..N * LANES * inputs)?);
        let quad = |quad| {
            from_fn(|group| QuadWeights(from_fn(|i| by_unit[(group * LANES + i) * inputs / 4 + quad])))
        };
        Some(Self { biases, weights: (0..inputs / 4).map(quad).collect() })
    }
}

impl Head {
    fn read(file: &mut &[u8], width: usize) -> Option<Self> {
        let _hash: u32 = take(file)?;
        let first = Layer::read(file, width)?;
        let second = Layer::read(file, 2 * LANES)?;
        Some(Self { first, second, output_bias: take(file)?, output: take(file)? })
    }
}

impl TeacherNetwork {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display();
        let file = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let mut rest = &file[..];
        let signature = take(&mut rest);
        let shape = SHAPES.into_iter().find(|shape| signature == Some([VERSION, shape.hash]));
        let shape =
            shape.with_context(|| format!("{name} is not the big network of Stockfish 17.1 or 15.1"))?;
        Self::read(&mut rest, shape)
            .filter(|_| rest.is_empty())
            .with_context(|| format!("{name} is damaged: its size is wrong"))
    }

    fn read(file: &mut &[u8], shape: Shape) -> Option<Self> {
        let description_length = take::<u32>(file)?;
        *file = file.get(description_length as usize..)?;
        let _hash: u32 = take(file)?;
        let bias = take_table::<i16>(file, shape.width)?;
        let weights = take_table::<i16>(file, INPUTS * shape.width)?;
        let shortcuts = take_table::<i32>(file, INPUTS * HEADS)?.as_chunks().0.to_vec();
        let heads = (0..HEADS).map(|_| Head::read(file, shape.width)).collect::<Option<_>>()?;

        let tiles = shape.width / 2 / TILE;
        let factors =
            |row: &[i16], tile: usize| Factors([tile, tiles + tile].map(|at| row.as_chunks().0[at]));
        let mut rows = bytemuck::zeroed_vec::<[Factors; INPUTS_PER_KING]>(KING_PLACES * tiles);
        for (input, row) in weights.chunks(shape.width).enumerate() {
            let of_king = &mut rows[input / INPUTS_PER_KING * tiles..][..tiles];
            for (tile, rows) in of_king.iter_mut().enumerate() {
                rows[input % INPUTS_PER_KING] = factors(row, tile);
            }
        }
        let biases = (0..tiles).map(|tile| factors(&bias, tile)).collect();
        Some(Self { shape, biases, rows, shortcuts, heads })
    }

    /// The rows of one tile, for a king on this place.
    pub fn rows(&self, place: usize, tile: usize) -> &[Factors; INPUTS_PER_KING] {
        &self.rows[place * self.biases.len() + tile]
    }
}

fn take<T: Pod>(file: &mut &[u8]) -> Option<T> {
    file.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

/// Takes `length` numbers, stored plainly or as signed LEB128.
fn take_table<N: Pod + TryFrom<i64>>(file: &mut &[u8], length: usize) -> Option<Vec<N>> {
    let Some(rest) = file.strip_prefix(COMPRESSED) else { return (0..length).map(|_| take(file)).collect() };
    *file = rest;
    let size = take::<u32>(file)? as usize;
    let mut bytes = file.split_off(..size)?;
    let mut table = vec![N::zeroed(); length];
    for number in &mut table {
        *number = leb128::read::signed(&mut bytes).ok()?.try_into().ok()?;
    }
    bytes.is_empty().then_some(table)
}
