//! All that a session's file holds: reading it, in any version, and writing it anew.

use std::io::{self, Read};

use borsh::BorshDeserialize;

use super::error::SessionError;
use super::format::{Batch, Extent, MAGIC, StoredLine, StoredNotes, StoredStudy, VERSION, Version1};
use super::notes::Notes;
use super::studies::Studies;
use super::study;

#[derive(Default)]
pub(super) struct Contents {
    pub studies: Studies,
    pub notes: Notes,
    /// `None` unless the file has today's format, so that it can be added to.
    pub extent: Option<Extent>,
}

impl Contents {
    /// An empty file is a new session.
    pub(super) fn read(mut file: impl Read) -> Result<Self, SessionError> {
        let mut bytes = Vec::new();
        if file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)? == 0 {
            return Ok(Self::default());
        }
        if std::mem::take(&mut bytes) != MAGIC {
            return Err(SessionError::NotASession);
        }
        file.read_to_end(&mut bytes)?;
        let mut rest = &bytes[..];
        match u32::deserialize(&mut rest) {
            Ok(1) => Self::from_version_1(rest),
            Ok(VERSION) => Self::from_batches(rest),
            Ok(version) => return Err(SessionError::Version(version)),
            Err(_) => None,
        }
        .ok_or(SessionError::Damaged)
    }

    fn from_batches(mut rest: &[u8]) -> Option<Self> {
        let extent = Extent::deserialize(&mut rest).ok()?;
        let mut body = rest.get(..usize::try_from(extent.length).ok()?)?;
        if crc32fast::hash(body) != extent.checksum {
            return None;
        }
        let mut all = Batch::default();
        while !body.is_empty() {
            all.append(Batch::deserialize(&mut body).ok()?);
        }
        let mut contents = Self { extent: Some(extent), ..Self::default() };
        contents.notes.take_in(&all.notes);
        contents.studies.take_in(all);
        Some(contents)
    }

    /// That version did not say whether tables were in use, so they are taken to have been off.
    fn from_version_1(mut rest: &[u8]) -> Option<Self> {
        u32::deserialize(&mut rest).ok().filter(|&checksum| checksum == crc32fast::hash(rest))?;
        let Version1 { evaluator, studies, notes } = borsh::from_slice(rest).ok()?;
        let mut contents = Self::default();
        contents.notes.take_in(&[StoredNotes { evaluator, tables: 0, notes }]);
        for old in studies {
            let line = |(score, selective_depth, moves)| StoredLine {
                score,
                selective_depth,
                moves,
                chances: None,
                tablebase: None,
            };
            let mut stored = StoredStudy {
                key: 0,
                evaluator,
                tables: 0,
                fen: old.fen,
                is_chess960: old.is_chess960,
                moves: old.moves,
                excluded: old.excluded,
                depth: old.depth,
                lines: old.lines.into_iter().map(line).collect(),
            };
            let game = study::game_of(&stored)?;
            stored.key = super::key::of_game(&game);
            contents.studies.add(&game, stored);
        }
        Some(contents)
    }

    /// The body of a file that holds this and nothing that has been replaced.
    pub(super) fn to_body(&self) -> io::Result<Vec<u8>> {
        borsh::to_vec(&Batch { notes: self.notes.to_stored(), ..self.studies.to_batch() })
    }
}
