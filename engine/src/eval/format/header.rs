//! What the files of every version have in common: a header with a magic number, the shape and a checksum.

use bytemuck::{Pod, Zeroable, pod_read_unaligned};

const MAGIC: [u8; 8] = *b"TABIYANN";

const _: () = assert!(cfg!(target_endian = "little"), "network files are little-endian");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    magic: [u8; 8],
    pub version: u32,
    pub shape: [u32; 5],
    pub checksum: u32,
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
    #[error("its format version is {0}, and this Tabiya reads versions 1 to 3")]
    Version(u32),
    #[error("its shape is {0:?}, and this Tabiya needs one like {1:?}")]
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

/// A file that begins like a network.
pub(super) struct File<'a> {
    pub header: Header,
    body: &'a [u8],
}

impl<'a> File<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(&MAGIC) {
            return Err(NetworkError::NotANetwork);
        }
        let (header, body) = bytes.split_at_checked(size_of::<Header>()).ok_or(NetworkError::Size)?;
        Ok(Self { header: pod_read_unaligned(header), body })
    }

    /// All after the header, if it is whole and of this shape and size.
    pub(super) fn body(&self, shape: [u32; 5], size: usize) -> Result<&'a [u8], NetworkError> {
        if self.header.shape != shape {
            return Err(NetworkError::Shape(self.header.shape, shape));
        }
        if self.header.checksum != crc32fast::hash(self.body) {
            return Err(NetworkError::Checksum);
        }
        if self.body.len() != size {
            return Err(NetworkError::Size);
        }
        Ok(self.body)
    }
}

#[cfg(any(test, feature = "training"))]
pub(super) fn write(version: u32, shape: [u32; 5], body: &[u8]) -> Vec<u8> {
    let header = Header { magic: MAGIC, version, shape, checksum: crc32fast::hash(body), padding: [0; 28] };
    [bytemuck::bytes_of(&header), body].concat()
}

pub(super) fn check_finite(weights: &[f32]) -> Result<(), NetworkError> {
    if weights.iter().all(|weight| weight.is_finite()) { Ok(()) } else { Err(NetworkError::NotFinite) }
}
