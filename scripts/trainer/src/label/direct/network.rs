//! Reads the network file that Stockfish 15.1 writes on `export_net`.

use std::array::from_fn;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

/// The format's version, and the hash that stands for the shape below.
const SIGNATURE: [u32; 2] = [0x7af3_2f20, 0x1c10_2ef2];
pub const WIDTH: usize = 1024;
/// Eleven kinds of piece, since the kings count as one, on 64 squares.
pub const INPUTS_PER_KING: usize = 11 * 64;
const INPUTS: usize = 32 * INPUTS_PER_KING;
pub const HEADS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i16; WIDTH]);

pub struct TeacherNetwork {
    pub bias: Row,
    pub rows: Vec<Row>,
    /// What each input adds straight to the output of each head.
    pub shortcuts: Vec<[i32; HEADS]>,
    pub heads: Vec<Head>,
}

/// The dense layers for one range of piece counts.
pub struct Head {
    pub first: Dense<WIDTH, 16>,
    pub second: Dense<32, 32>,
    pub last: Dense<32, 1>,
}

#[repr(C, align(64))]
pub struct Dense<const IN: usize, const OUT: usize> {
    /// Bytes in the file, widened so that the products vectorise.
    weights: [[i16; IN]; OUT],
    biases: [i32; OUT],
}

impl<const IN: usize, const OUT: usize> Dense<IN, OUT> {
    fn read(file: &mut &[u8]) -> Option<Self> {
        let biases = take(file)?;
        let weights = take::<[[i8; IN]; OUT]>(file)?.map(|row| row.map(i16::from));
        Some(Self { weights, biases })
    }

    pub fn apply(&self, inputs: &[i16; IN]) -> [i32; OUT] {
        from_fn(|unit| self.biases[unit].wrapping_add(dot(&self.weights[unit], inputs)))
    }
}

#[inline(never)]
fn dot<const N: usize>(weights: &[i16; N], inputs: &[i16; N]) -> i32 {
    weights.iter().zip(inputs).map(|(&weight, &input)| i32::from(weight) * i32::from(input)).sum()
}

impl TeacherNetwork {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display();
        let file = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let mut rest = &file[..];
        ensure!(take(&mut rest) == Some(SIGNATURE), "{name} is not a network of Stockfish 15.1's shape");
        Self::read(&mut rest)
            .filter(|_| rest.is_empty())
            .with_context(|| format!("{name} is damaged: its size is wrong"))
    }

    fn read(file: &mut &[u8]) -> Option<Self> {
        let description_length = take::<u32>(file)?;
        *file = file.get(description_length as usize..)?;
        let _hash: u32 = take(file)?;
        let bias = take(file)?;
        let rows = (0..INPUTS).map(|_| take(file)).collect::<Option<_>>()?;
        let shortcuts = (0..INPUTS).map(|_| take(file)).collect::<Option<_>>()?;
        let head = |_| {
            let _hash: u32 = take(file)?;
            Some(Head { first: Dense::read(file)?, second: Dense::read(file)?, last: Dense::read(file)? })
        };
        Some(Self { bias, rows, shortcuts, heads: (0..HEADS).map(head).collect::<Option<_>>()? })
    }
}

fn take<T: Pod>(file: &mut &[u8]) -> Option<T> {
    file.split_off(..size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
