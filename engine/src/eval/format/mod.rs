//! The network's file formats, which `docs/network.md` describes. Each earlier version carries its own constants.

mod body;
mod header;
pub mod version_1;
pub mod version_2;

use super::inputs::INPUTS;
use super::shape::{DENSE, HEADS, SPARSE, WIDTHS};
use super::weights::Weights;
use crate::platform::memory::LargeBox;
use header::File;
pub use header::NetworkError;

const VERSION: u32 = 3;
/// No network is as large.
pub(super) const MOST_BYTES: u64 = 64 << 20;

/// What a file holds.
pub(crate) enum Contents<'a> {
    Version1(LargeBox<version_1::Weights>),
    Current(Weights<'a>),
}

fn shape(width: usize) -> [u32; 5] {
    [width, INPUTS, HEADS, SPARSE, DENSE].map(|size| size as u32)
}

/// Checks a file, and returns its contents with their checksum.
pub(crate) fn read(bytes: &[u8]) -> Result<(Contents<'_>, u32), NetworkError> {
    let file = File::open(bytes)?;
    let contents = match file.header.version {
        version_1::VERSION => Contents::Version1(version_1::read(&file)?),
        version_2::VERSION => Contents::Current(version_2::read(&file)?),
        VERSION => {
            let stated = file.header.shape[0] as usize;
            let nearest = WIDTHS.into_iter().min_by_key(|width| width.abs_diff(stated)).unwrap_or(stated);
            Contents::Current(body::read(&file, shape(nearest))?)
        }
        other => return Err(NetworkError::Version(other)),
    };
    Ok((contents, file.header.checksum))
}

/// The file for these weights.
#[cfg(any(test, feature = "training"))]
pub fn write(weights: &Weights) -> Vec<u8> {
    header::write(VERSION, shape(weights.width()), &body::write(weights))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_damage_is_named() {
        let mut weights = Weights::zeroed(64);
        let old = Weights { inputs: vec![0; 64_048 * 256].into(), ..Weights::zeroed(256) };
        let version_2 = header::write(2, version_2::SHAPE, &body::write(&old));
        for sound in [write(&weights), version_2, bytemuck::zeroed_box::<version_1::Weights>().to_file()] {
            assert!(read(&sound).is_ok());
            let changed = |at: usize| {
                let mut bytes = sound.clone();
                bytes[at] ^= 4;
                read(&bytes).err()
            };
            assert!(matches!(changed(0), Some(NetworkError::NotANetwork)));
            assert!(matches!(changed(8), Some(NetworkError::Version(5..=7))));
            assert!(matches!(changed(12), Some(NetworkError::Shape(..))));
            assert!(matches!(changed(1000), Some(NetworkError::Checksum)));
            assert!(matches!(read(&sound[..63]), Err(NetworkError::Size)));
            assert!(matches!(read(&sound[..sound.len() - 1]), Err(NetworkError::Checksum)));

            let header = File::open(&sound).unwrap().header;
            let short = header::write(header.version, header.shape, &[0; 64]);
            assert!(matches!(read(&short), Err(NetworkError::Size)));
        }
        weights.heads[3].tail.output[5] = f32::NAN;
        assert!(matches!(read(&write(&weights)), Err(NetworkError::NotFinite)));
    }
}
