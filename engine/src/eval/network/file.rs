//! The network's file format, which `docs/network.md` describes.

use std::{mem::offset_of, sync::Arc};

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, pod_read_unaligned};

use super::{HIDDEN, Layers, Network, Weights, version_1};
use crate::eval::head::{DENSE, HEADS, Head, ReadyHead, SPARSE};
use crate::eval::inputs::INPUTS;
use crate::platform::memory::LargeBox;

const MAGIC: [u8; 8] = *b"TABIYANN";
const VERSION: u32 = 2;
const SHAPE: [u32; 5] = [HIDDEN as u32, INPUTS as u32, HEADS as u32, SPARSE as u32, DENSE as u32];

const _: () = assert!(cfg!(target_endian = "little"), "network files are little-endian");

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
#[non_exhaustive]
#[allow(missing_docs)]
pub enum NetworkError {
    #[error("{0}")]
    Io(#[from] std::io::Error),
    #[error("it is not a Tabiya network")]
    NotANetwork,
    #[error("its format version is {0}, and this Tabiya reads versions 1 and {VERSION}")]
    Version(u32),
    #[error("its shape is {0:?}, and this Tabiya needs {1:?}")]
    Shape([u32; 5], [u32; 5]),
    #[error("it is damaged: its size is wrong")]
    Size,
    #[error("it is damaged: its checksum does not match")]
    Checksum,
    #[error("it has a weight that is not a finite number")]
    NotFinite,
    #[error("there is no memory for it")]
    Memory,
}

pub(super) fn with_header(version: u32, shape: [u32; 5], body: &[u8]) -> Vec<u8> {
    let header = Header { magic: MAGIC, version, shape, checksum: crc32fast::hash(body), padding: [0; 28] };
    [bytes_of(&header), body].concat()
}

impl Weights {
    /// The contents of a network file.
    pub fn to_file(&self) -> Vec<u8> {
        with_header(VERSION, SHAPE, bytes_of(self))
    }
}

impl Network {
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(&MAGIC) {
            return Err(NetworkError::NotANetwork);
        }
        let (header, body) = bytes.split_at_checked(size_of::<Header>()).ok_or(NetworkError::Size)?;
        let header: Header = pod_read_unaligned(header);
        let (shape, size) = match header.version {
            1 => (version_1::SHAPE, size_of::<version_1::Weights>()),
            VERSION => (SHAPE, size_of::<Weights>()),
            other => return Err(NetworkError::Version(other)),
        };
        if header.shape != shape {
            return Err(NetworkError::Shape(header.shape, shape));
        }
        if header.checksum != crc32fast::hash(body) {
            return Err(NetworkError::Checksum);
        }
        if body.len() != size {
            return Err(NetworkError::Size);
        }
        if header.version == VERSION { read_current(body, header.checksum) } else { read_version_1(body) }
    }
}

fn read_current(body: &[u8], checksum: u32) -> Result<Network, NetworkError> {
    let mut layers = LargeBox::<Layers>::zeroed().ok_or(NetworkError::Memory)?;
    let (rest, heads) = body.split_at(offset_of!(Weights, heads));
    let (rows, bias) = rest.split_at(offset_of!(Weights, hidden_bias));
    layers.first.set_rows(cast_slice(rows));
    (layers.first.bias, layers.checksum) = (pod_read_unaligned(bias), checksum);
    for (ready, head) in layers.heads.iter_mut().zip(heads.chunks(size_of::<Head>())) {
        let head: Head = pod_read_unaligned(head);
        check_finite(cast_slice(bytes_of(&head.tail)))?;
        *ready = ReadyHead::new(&head);
    }
    Ok(Network::Current(Arc::new(layers)))
}

fn read_version_1(body: &[u8]) -> Result<Network, NetworkError> {
    let mut weights = LargeBox::<version_1::Weights>::zeroed().ok_or(NetworkError::Memory)?;
    bytes_of_mut(&mut *weights).copy_from_slice(body);
    check_finite(cast_slice(&weights.heads))?;
    check_finite(&weights.output_bias)?;
    Ok(Network::Version1(Arc::new(weights)))
}

fn check_finite(weights: &[f32]) -> Result<(), NetworkError> {
    if weights.iter().all(|weight| weight.is_finite()) { Ok(()) } else { Err(NetworkError::NotFinite) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_damage_is_named() {
        let mut weights = bytemuck::zeroed_box::<Weights>();
        for sound in [weights.to_file(), bytemuck::zeroed_box::<version_1::Weights>().to_file()] {
            assert!(Network::from_bytes(&sound).is_ok());
            let changed = |at: usize| {
                let mut bytes = sound.clone();
                bytes[at] ^= 4;
                Network::from_bytes(&bytes).err()
            };
            assert!(matches!(changed(0), Some(NetworkError::NotANetwork)));
            assert!(matches!(changed(8), Some(NetworkError::Version(5 | 6))));
            assert!(matches!(changed(12), Some(NetworkError::Shape(..))));
            assert!(matches!(changed(1000), Some(NetworkError::Checksum)));
            assert!(matches!(Network::from_bytes(&sound[..63]), Err(NetworkError::Size)));
            assert!(matches!(Network::from_bytes(&sound[..sound.len() - 1]), Err(NetworkError::Checksum)));
        }
        for (version, shape) in [(1, version_1::SHAPE), (VERSION, SHAPE)] {
            let short = with_header(version, shape, &[0; 64]);
            assert!(matches!(Network::from_bytes(&short), Err(NetworkError::Size)));
        }
        weights.heads[3].tail.output[5] = f32::NAN;
        assert!(matches!(Network::from_bytes(&weights.to_file()), Err(NetworkError::NotFinite)));
    }
}
