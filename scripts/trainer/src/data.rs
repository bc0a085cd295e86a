//! Training data: labelled positions, stored in shards of whole games.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use tabiya::training::{Board, Scene, wins_at_least};
use tabiya_rules::{Bitboard, Color, MoveSet, Piece, Position, Role, Square};

const MAGIC: [u8; 8] = *b"TABIYADT";
const VERSION: u32 = 1;
const EXTENSION: &str = "shard";
/// The teacher's centipawns for a network output of 1.
pub const CENTIPAWNS_PER_OUTPUT: f32 = 200.0;
/// Larger scores say more about tactics than about the board.
pub const MAX_CENTIPAWNS: i32 = 2500;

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
        let Bitboard(occupied) = position.occupied();
        let occupied = if us == Color::White { occupied } else { occupied.swap_bytes() };
        let mut nibbles = 0;
        for (slot, square) in Bitboard(occupied).into_iter().enumerate() {
            let piece = position.piece_at(square.relative_to(us)).map_or(0, Piece::index);
            nibbles |= ((piece ^ us.index()) as u128) << (4 * slot);
        }
        Self { occupied, pieces: u128::to_le_bytes(nibbles), centipawns }
    }

    /// The output that the network should give.
    pub fn target(&self) -> f32 {
        f32::from(self.centipawns) / CENTIPAWNS_PER_OUTPUT
    }

    pub fn piece_count(&self) -> u32 {
        self.occupied.count_ones()
    }

    pub fn king(&self, color: Color) -> Square {
        let king = Piece::new(color, Role::King);
        self.placements().find(|&(_, piece)| piece == king).map_or(Square::A1, |(square, _)| square)
    }

    /// What the network's inputs are read from.
    #[inline(always)]
    pub fn scene(&self) -> Scene {
        Scene::new(Board::from_placements(self.placements()))
    }

    pub fn placements(&self) -> impl Iterator<Item = (Square, Piece)> {
        let nibbles = u128::from_le_bytes(self.pieces);
        let slots = Bitboard(self.occupied).into_iter().zip(0..32);
        slots.filter_map(move |(square, slot)| {
            Some((square, Piece::from_index((nibbles >> (4 * slot)) as usize & 15)?))
        })
    }
}

/// The winning chances that an output of the network stands for.
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// Whether a position is worth a label: the score of a pending capture cannot be read off the board.
pub fn is_quiet(position: &Position) -> bool {
    let mut quiet = !position.in_check() && position.has_legal_move();
    position.for_each_move(MoveSet::Noisy, |mv| {
        quiet = quiet && mv.promotion().is_none() && !wins_at_least(position, mv, 1);
    });
    quiet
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

/// Opens a shard at its first sample, once its header and its length have been checked.
pub fn open_shard(path: &Path) -> Result<(Header, fs::File)> {
    let name = path.display();
    let mut file = fs::File::open(path).with_context(|| format!("cannot read {name}"))?;
    let mut header = Header::zeroed();
    let has_header = file.read_exact(bytemuck::bytes_of_mut(&mut header)).is_ok();
    ensure!(has_header && header.magic == MAGIC, "{name} is not a Tabiya data shard");
    ensure!(header.version == VERSION, "{name} has format version {}, not {VERSION}", header.version);
    let found = file.metadata()?.len().saturating_sub(size_of::<Header>() as u64);
    let expected = header.samples.saturating_mul(size_of::<Sample>() as u64);
    ensure!(found == expected, "{name} has {found} bytes of samples, not {expected}");
    Ok((header, file))
}

/// Appends a shard's samples to `samples`.
pub fn read_shard(path: &Path, samples: &mut Vec<Sample>) -> Result<()> {
    let (header, mut file) = open_shard(path)?;
    let first = samples.len();
    samples.resize(first + header.samples as usize, Sample::zeroed());
    file.read_exact(bytemuck::cast_slice_mut(&mut samples[first..]))
        .with_context(|| format!("cannot read {}", path.display()))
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
        read_shard(&path, &mut read).unwrap();
        assert_eq!((open_shard(&path).unwrap().0.games, &read[..]), (3, &written[..]));

        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
        assert!(read_shard(&path, &mut read).unwrap_err().to_string().contains("bytes of samples"));
        fs::remove_file(path).unwrap();
    }
}
