//! Training data: labelled positions, stored in shards of whole games.

use std::path::{Path, PathBuf};
use std::{fs, io::Write};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use tabiya_rules::{Bitboard, Color, Piece, Position, Square};

const MAGIC: [u8; 8] = *b"TABIYADT";
const VERSION: u32 = 1;
const EXTENSION: &str = "shard";

const _: () = assert!(cfg!(target_endian = "little"), "shards are little-endian");

/// A position turned so that White is to move, with the teacher's score for White.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, packed(2))]
pub struct Sample {
    occupied: u64,
    /// One `Piece` index for each occupied square from a1, low nibble first.
    pieces: [u8; 16],
    pub centipawns: i16,
}

impl Sample {
    pub fn new(position: &Position, centipawns: i16) -> Self {
        let us = position.side_to_move();
        let occupied: Bitboard =
            position.occupied().into_iter().map(|square| square.relative_to(us)).collect();
        let mut pieces = [0; 16];
        let in_order = occupied.into_iter().filter_map(|square| position.piece_at(square.relative_to(us)));
        for (slot, piece) in in_order.enumerate() {
            let color = if piece.color() == us { Color::White } else { Color::Black };
            pieces[slot / 2] |= (Piece::new(color, piece.role()) as u8) << (slot % 2 * 4);
        }
        Self { occupied: occupied.0, pieces, centipawns }
    }

    pub fn placements(&self) -> impl Iterator<Item = (Square, Piece)> {
        let nibbles = u128::from_le_bytes(self.pieces);
        let slots = Bitboard(self.occupied).into_iter().zip(0..32);
        slots.filter_map(move |(square, slot)| {
            Some((square, Piece::from_index((nibbles >> (4 * slot)) as usize & 15)?))
        })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    magic: [u8; 8],
    version: u32,
    pub games: u32,
    pub samples: u64,
}

pub fn shard_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{number:06}.{EXTENSION}"))
}

/// The shards in a folder, in order of their numbers.
pub fn list_shards(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    Ok(paths)
}

/// Writes through a temporary file, so that a killed run leaves no half-written one.
pub fn write_atomically(path: &Path, parts: &[&[u8]]) -> Result<()> {
    let partial = path.with_extension("partial");
    let write = || {
        let mut file = fs::File::create(&partial)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        fs::rename(&partial, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn write_shard(path: &Path, games: u32, samples: &[Sample]) -> Result<()> {
    let header = Header { magic: MAGIC, version: VERSION, games, samples: samples.len() as u64 };
    write_atomically(path, &[bytemuck::bytes_of(&header), bytemuck::cast_slice(samples)])
}

/// Appends a shard's samples to `samples`, and returns its number of games.
pub fn read_shard(path: &Path, samples: &mut Vec<Sample>) -> Result<u32> {
    let name = path.display();
    let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() >= size_of::<Header>() && bytes.starts_with(&MAGIC),
        "{name} is not a Tabiya data shard"
    );
    let (header, body) = bytes.split_at(size_of::<Header>());
    let header: Header = bytemuck::pod_read_unaligned(header);
    ensure!(header.version == VERSION, "{name} has format version {}, not {VERSION}", header.version);
    let expected = header.samples.saturating_mul(size_of::<Sample>() as u64);
    ensure!(body.len() as u64 == expected, "{name} has {} bytes of samples, not {expected}", body.len());
    samples.extend(body.chunks_exact(size_of::<Sample>()).map(bytemuck::pod_read_unaligned::<Sample>));
    Ok(header.games)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_shows_the_mover_as_white() {
        let sample = Sample::new(&"4k2r/8/8/8/8/8/P7/1K6 b".parse().unwrap(), 7);
        let seen: Position = "1k6/p7/8/8/8/8/8/4K2R w".parse().unwrap();
        assert!(sample.placements().eq(seen.placements()));
    }

    #[test]
    fn shards_read_back_and_damage_is_named() {
        let path = std::env::temp_dir().join(format!("tabiya-{}.shard", std::process::id()));
        let written = [Sample::new(&Position::start(), -12)];
        write_shard(&path, 3, &written).unwrap();
        let mut read = Vec::new();
        assert_eq!(read_shard(&path, &mut read).unwrap(), 3);
        assert_eq!(read, written);

        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
        assert!(read_shard(&path, &mut read).unwrap_err().to_string().contains("bytes of samples"));
        fs::remove_file(path).unwrap();
    }
}
