//! The network's weights and their file format, which `docs/network.md` describes.

use std::{io::Read, path::Path, sync::Arc};

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

use super::features::{FEATURES, KING_BUCKETS, OUTPUT_BUCKETS};
use super::head::{DENSE, Head, READINGS};
use crate::memory::LargeBox;

/// Hidden units for each side's view.
pub const HIDDEN: usize = 768;
/// A hidden unit's value of 1, and its ceiling.
pub const ACTIVATION_ONE: i16 = 160;
/// A weight of 1 in a reading.
pub const WEIGHT_ONE: i16 = 192;
/// A reading of 1: a squared hidden unit times a weight.
pub const READING_ONE: f32 = ACTIVATION_ONE.pow(2) as f32 * WEIGHT_ONE as f32;
/// An output of 1, in the search's units.
pub const OUTPUT_ONE: i32 = 400;

const MAGIC: [u8; 8] = *b"TABIYANN";
const VERSION: u32 = 1;
const SHAPE: [u32; 5] =
    [HIDDEN as u32, KING_BUCKETS as u32, OUTPUT_BUCKETS as u32, READINGS as u32, DENSE as u32];
const FILE_SIZE: usize = size_of::<Header>() + size_of::<Weights>();

const _: () = assert!(cfg!(target_endian = "little"), "network files are little-endian");

/// One number for each hidden unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i16; HIDDEN]);

/// What one input adds to each hidden unit. Bytes halve the traffic to the cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct InputRow(pub [i8; HIDDEN]);

/// The quantised weights, laid out as in the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// By input.
    pub features: [InputRow; FEATURES],
    /// The hidden units on an empty board.
    pub hidden_bias: Row,
    /// By bucket: the weights of the mover's view, then of the opponent's.
    pub readings: [[[Row; READINGS]; 2]; OUTPUT_BUCKETS],
    /// By bucket.
    pub heads: [Head; OUTPUT_BUCKETS],
    /// By bucket.
    pub output_bias: [f32; OUTPUT_BUCKETS],
    padding: [u8; 32],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    shape: [u32; 5],
    checksum: u32,
    padding: [u8; 28],
}

/// Why a file is not a usable network.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NetworkError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it is not a Tabiya network")]
    NotANetwork,
    #[error("its format version is {0}, and this Tabiya reads version {VERSION}")]
    Version(u32),
    #[error("its shape is {0:?}, and this Tabiya needs {SHAPE:?}")]
    Shape([u32; 5]),
    #[error("it is damaged: its size is not {FILE_SIZE} bytes")]
    Size,
    #[error("it is damaged: its checksum does not match")]
    Checksum,
    #[error("it has a weight that is not a finite number")]
    NotFinite,
    #[error("there is no memory for it")]
    Memory,
}

impl Weights {
    /// The contents of a network file.
    pub fn to_file(&self) -> Vec<u8> {
        let body = bytemuck::bytes_of(self);
        let checksum = crc32fast::hash(body);
        let header = Header { magic: MAGIC, version: VERSION, shape: SHAPE, checksum, padding: [0; 28] };
        [bytemuck::bytes_of(&header), body].concat()
    }

    /// Replaces the weights with those of a network file, or says why it is none.
    pub fn read_from(&mut self, file: &[u8]) -> Result<(), String> {
        Network::from_bytes(file)
            .map(|network| self.clone_from(network.weights()))
            .map_err(|error| error.to_string())
    }
}

/// A checked network, shared between threads.
#[derive(Clone)]
pub(crate) struct Network(Arc<LargeBox<Weights>>);

impl Network {
    /// The network inside the binary.
    pub(crate) fn embedded() -> Self {
        static FILE: &[u8] = include_bytes!(env!("TABIYA_NETWORK"));
        static NETWORK: Lazy<Network> =
            Lazy::new(|| Network::from_bytes(FILE).expect("the binary was built with a sound network"));
        NETWORK.clone()
    }

    pub(crate) fn load(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe could block for ever.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(&MAGIC) {
            return Err(NetworkError::NotANetwork);
        }
        let (header, body) = bytes.split_at_checked(size_of::<Header>()).ok_or(NetworkError::Size)?;
        match bytemuck::pod_read_unaligned(header) {
            Header { version, .. } if version != VERSION => return Err(NetworkError::Version(version)),
            Header { shape, .. } if shape != SHAPE => return Err(NetworkError::Shape(shape)),
            _ if bytes.len() != FILE_SIZE => return Err(NetworkError::Size),
            Header { checksum, .. } if checksum != crc32fast::hash(body) => {
                return Err(NetworkError::Checksum);
            }
            _ => {}
        }
        let mut weights = LargeBox::<Weights>::zeroed().ok_or(NetworkError::Memory)?;
        bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(body);
        let mut floats = bytemuck::cast_slice::<_, f32>(&weights.heads).iter().chain(&weights.output_bias);
        if !floats.all(|weight| weight.is_finite()) {
            return Err(NetworkError::NotFinite);
        }
        Ok(Self(Arc::new(weights)))
    }

    #[inline(always)]
    pub(crate) fn weights(&self) -> &Weights {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_damage_is_named() {
        let sound = Network::embedded().weights().to_file();
        assert!(Network::from_bytes(&sound).is_ok());
        let changed = |at: usize| {
            let mut bytes = sound.clone();
            bytes[at] ^= 2;
            Network::from_bytes(&bytes).err()
        };
        assert!(matches!(changed(0), Some(NetworkError::NotANetwork)));
        assert!(matches!(changed(8), Some(NetworkError::Version(3))));
        assert!(matches!(changed(12), Some(NetworkError::Shape(_))));
        assert!(matches!(changed(100_000), Some(NetworkError::Checksum)));
        for length in [8, 63, 64, FILE_SIZE - 1] {
            assert!(matches!(Network::from_bytes(&sound[..length]), Err(NetworkError::Size)));
        }

        let mut weights = bytemuck::zeroed_box::<Weights>();
        weights.heads[3].output[5] = f32::NAN;
        assert!(matches!(Network::from_bytes(&weights.to_file()), Err(NetworkError::NotFinite)));
    }
}
