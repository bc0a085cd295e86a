//! Reads the teacher's network file: the big network of Stockfish 17.1, or the network of Stockfish 15.1.

use std::array::from_fn;
use std::path::Path;

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use tabiya::training::{Inputs, LANES, QuadWeights, sparse_layer};

const VERSION: u32 = 0x7af3_2f20;
const COMPRESSED: &[u8] = b"COMPRESSED_LEB128";
/// Eleven kinds of piece, since the kings count as one, on 64 squares.
pub const INPUTS_PER_KING: usize = 11 * 64;
const INPUTS: usize = 32 * INPUTS_PER_KING;
pub const HEADS: usize = 8;
/// Units of the first layer that are summed at a time: few enough to stay in registers.
pub const BLOCK: usize = 512;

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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

/// Labelling waits on memory, so weights are held in bytes. All but one in a hundred fit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ByteBlock(pub [i8; BLOCK]);

/// What one input adds to the first layer.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub bytes: &'a [ByteBlock],
    /// The units whose weights do not fit, with what their bytes lack.
    pub excesses: &'a [(u16, i16)],
}

pub struct TeacherNetwork {
    pub shape: Shape,
    /// By the place of the viewer's king.
    pub biases: Vec<Vec<Block>>,
    rows: Vec<ByteBlock>,
    excesses: Vec<(u16, i16)>,
    /// Where each input's excesses begin, and then the end of the last.
    excess_starts: Vec<u32>,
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
    biases: [[i32; LANES]; N],
    weights: Vec<[QuadWeights; N]>,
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

    #[inline(always)]
    pub fn apply(&self, inputs: &[Inputs]) -> [[i32; LANES]; N] {
        let mut sums = sparse_layer(inputs, &self.weights);
        for (sum, &bias) in sums.as_flattened_mut().iter_mut().zip(self.biases.as_flattened()) {
            *sum = sum.wrapping_add(bias);
        }
        sums
    }
}

impl Head {
    fn read(file: &mut &[u8], width: usize) -> Option<Self> {
        let _hash: u32 = take(file)?;
        let (first, second) = (Layer::read(file, width)?, Layer::read(file, 2 * LANES)?);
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
        let mut weights = take_table::<i16>(file, INPUTS * shape.width)?;
        let shortcuts = take_table::<i32>(file, INPUTS * HEADS)?.as_chunks().0.to_vec();
        let heads = (0..HEADS).map(|_| Head::read(file, shape.width)).collect::<Option<_>>()?;
        let by_king = weights.chunks_mut(INPUTS_PER_KING * shape.width);
        let biases = by_king.map(|weights| centre_kings(weights, &bias)).collect();

        let byte = |weight: i16| weight.clamp(i8::MIN.into(), i8::MAX.into());
        let rows =
            weights.as_chunks().0.iter().map(|block| ByteBlock(block.map(|weight| byte(weight) as i8)));
        let (mut excesses, mut excess_starts) = (Vec::new(), vec![0]);
        for row in weights.chunks(shape.width) {
            excesses.extend(
                (0..).zip(row.iter().map(|&weight| weight - byte(weight))).filter(|unit| unit.1 != 0),
            );
            excess_starts.push(excesses.len() as u32);
        }
        Some(Self { shape, biases, rows: rows.collect(), excesses, excess_starts, shortcuts, heads })
    }

    pub fn row(&self, input: usize) -> Row<'_> {
        let (blocks, starts) = (self.shape.width / BLOCK, &self.excess_starts);
        let excesses = &self.excesses[starts[input] as usize..starts[input + 1] as usize];
        Row { bytes: &self.rows[input * blocks..][..blocks], excesses }
    }
}

/// The kings' rows are the largest, and two are always on. This moves their mean into the biases that it returns.
fn centre_kings(weights: &mut [i16], bias: &[i16]) -> Vec<Block> {
    let (width, mut bias) = (bias.len(), bias.to_vec());
    let kings = &mut weights[(INPUTS_PER_KING - 64) * width..];
    for (unit, bias) in bias.iter_mut().enumerate() {
        let mean =
            (kings[unit..].iter().step_by(width).map(|&weight| i32::from(weight)).sum::<i32>() / 64) as i16;
        kings[unit..].iter_mut().step_by(width).for_each(|weight| *weight = weight.wrapping_sub(mean));
        *bias = bias.wrapping_add(mean).wrapping_add(mean);
    }
    bias.as_chunks().0.iter().copied().map(Block).collect()
}

fn take<T: Pod>(file: &mut &[u8]) -> Option<T> {
    file.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
}

/// Takes `length` numbers, stored plainly or as signed LEB128.
fn take_table<N: Pod + TryFrom<i64>>(file: &mut &[u8], length: usize) -> Option<Vec<N>> {
    let Some(rest) = file.strip_prefix(COMPRESSED) else { return (0..length).map(|_| take(file)).collect() };
    *file = rest;
    let size = take::<u32>(file)? as usize;
    let (mut bytes, mut table) = (file.split_off(..size)?, vec![N::zeroed(); length]);
    for number in &mut table {
        *number = leb128::read::signed(&mut bytes).ok()?.try_into().ok()?;
    }
    bytes.is_empty().then_some(table)
}
