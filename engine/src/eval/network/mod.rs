//! The network's weights, which all threads share.

mod file;
pub mod version_1;

use std::{io::Read, path::Path, sync::Arc};

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

use super::first_layer::FirstLayer;
use super::head::{HEADS, Head, ReadyHead};
use super::inputs::INPUTS;
use crate::platform::memory::LargeBox;
pub use file::NetworkError;

/// Units of the first layer, for each side's view.
pub const HIDDEN: usize = 256;
/// A first-layer unit's value of 1, and its ceiling. Its square just fits in fifteen bits.
pub const ACTIVATION_ONE: i16 = 181;
/// An output of 1, in the search's units.
pub const OUTPUT_ONE: i32 = 400;

/// One number for each unit of the first layer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [i16; HIDDEN]);

/// What one input adds to each unit of the first layer. Bytes halve the traffic to the cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct InputRow(pub [i8; HIDDEN]);

/// The quantised weights, laid out as in the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// By input.
    pub inputs: [InputRow; INPUTS],
    /// The first layer on an empty board.
    pub hidden_bias: Row,
    /// By the number of pieces.
    pub heads: [Head; HEADS],
}

/// The same weights, laid out for speed.
#[derive(Zeroable)]
pub(crate) struct Layers {
    pub(super) first: FirstLayer,
    pub(super) heads: [ReadyHead; HEADS],
    /// That of the file.
    checksum: u32,
}

/// A checked network.
#[derive(Clone)]
pub(crate) enum Network {
    Current(Arc<LargeBox<Layers>>),
    Version1(Arc<LargeBox<version_1::Weights>>),
}

impl Network {
    /// The network inside the binary.
    pub(crate) fn embedded() -> Self {
        static FILE: &[u8] = include_bytes!(env!("TABIYA_NETWORK"));
        static NETWORK: Lazy<Network> =
            Lazy::new(|| Network::from_bytes(FILE).expect("the binary was built with a sound network"));
        NETWORK.clone()
    }

    /// Tells one network from another.
    pub(crate) fn checksum(&self) -> u32 {
        match self {
            Self::Current(layers) => layers.checksum,
            Self::Version1(weights) => crc32fast::hash(bytemuck::bytes_of::<version_1::Weights>(weights)),
        }
    }

    pub(crate) fn load(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe could block for ever.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(2 * size_of::<Weights>() as u64).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }
}
