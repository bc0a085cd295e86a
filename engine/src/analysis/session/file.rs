//! The format of a session, which `docs/sessions.md` describes: a header, and a body in Borsh.

use std::io::{self, Read};

use borsh::{BorshDeserialize, BorshSerialize};
use tabiya_rules::{Game, Move, Position, Variant};

use super::notes::Notes;
use super::{SessionError, Study};
use crate::draws::MOST_PLIES_LEFT;
use crate::score::{Bound, MAX_PLY, Score};
use crate::search::Line;
use crate::table::Entry;

const MAGIC: [u8; 8] = *b"TABIYASN";
pub(super) const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;
const BOUNDS: [Option<Bound>; 4] = [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)];

/// Structs that are stored field by field. Borsh's own derive would add six crates to every caller's build.
macro_rules! stored {
    ($(struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        struct $name { $($(#[$doc])* $field: $type,)* }

        impl BorshSerialize for $name {
            fn serialize<W: io::Write>(&self, writer: &mut W) -> io::Result<()> {
                ($(&self.$field,)*).serialize(writer)
            }
        }

        impl BorshDeserialize for $name {
            fn deserialize_reader<R: Read>(reader: &mut R) -> io::Result<Self> {
                Ok(Self { $($field: BorshDeserialize::deserialize_reader(reader)?,)* })
            }
        }
    )*};
}

stored! {
    struct Header {
        magic: [u8; 8],
        version: u32,
        /// The body's CRC-32.
        checksum: u32,
    }

    struct Body {
        evaluator: u32,
        studies: Vec<StoredStudy>,
        notes: Vec<StoredNote>,
    }

    struct StoredStudy {
        fen: String,
        is_chess960: bool,
        moves: Vec<u16>,
        excluded: Vec<u16>,
        depth: u8,
        is_outdated: bool,
        lines: Vec<StoredLine>,
    }

    struct StoredLine {
        score: i16,
        selective_depth: u8,
        moves: Vec<u16>,
    }

    struct StoredNote {
        key: u64,
        best_move: u16,
        score: i16,
        depth: u8,
        /// The bound, plus 4 if it was on a PV.
        flags: u8,
    }
}

#[derive(Default)]
pub(super) struct Contents {
    /// Stands for the network and the version of Tabiya that gave the scores.
    pub evaluator: u32,
    pub studies: Vec<Study>,
    pub notes: Notes,
}

impl Contents {
    pub(super) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let body = borsh::to_vec(&Body {
            evaluator: self.evaluator,
            studies: self.studies.iter().map(store_study).collect(),
            notes: self.notes.0.iter().map(store_note).collect(),
        })?;
        let header = Header { magic: MAGIC, version: VERSION, checksum: crc32fast::hash(&body) };
        Ok([borsh::to_vec(&header)?, body].concat())
    }

    pub(super) fn read(mut file: impl Read) -> Result<Self, SessionError> {
        let mut header = Vec::new();
        let mut body = Vec::new();
        if file.by_ref().take(size_of::<Header>() as u64).read_to_end(&mut header)? == 0 {
            return Ok(Self::default());
        }
        if !header.starts_with(&MAGIC) {
            return Err(SessionError::NotASession);
        }
        let Header { version, checksum, .. } =
            borsh::from_slice(&header).map_err(|_| SessionError::Damaged)?;
        if version != VERSION {
            return Err(SessionError::Version(version));
        }
        file.take(MAX_BYTES).read_to_end(&mut body)?;
        Some(&body[..])
            .filter(|body| crc32fast::hash(body) == checksum)
            .and_then(Self::from_body)
            .ok_or(SessionError::Damaged)
    }

    fn from_body(body: &[u8]) -> Option<Self> {
        let Body { evaluator, studies, notes } = borsh::from_slice(body).ok()?;
        let studies = studies.into_iter().map(load_study).collect::<Option<_>>()?;
        Some(Self { evaluator, studies, notes: Notes(notes.into_iter().map(load_note).collect()) })
    }
}

fn store_moves(moves: &[Move]) -> Vec<u16> {
    moves.iter().map(|mv| mv.to_bits()).collect()
}

fn load_moves(moves: Vec<u16>) -> Option<Vec<Move>> {
    moves.into_iter().map(Move::from_bits).collect()
}

fn load_score(score: i16, plies_left: u32) -> Option<Score> {
    Score::from_stored(score, 0, plies_left)
        .map(|score| if score.is_decisive() { score } else { Score::evaluation(score.units()) })
}

fn store_study(study: &Study) -> StoredStudy {
    let line = |line: &Line| StoredLine {
        score: line.score.to_stored(0),
        selective_depth: line.selective_depth as u8,
        moves: store_moves(&line.moves),
    };
    StoredStudy {
        fen: study.game.start().to_string(),
        is_chess960: study.game.start().variant() == Variant::Chess960,
        moves: store_moves(study.game.moves()),
        excluded: store_moves(&study.excluded),
        depth: study.depth as u8,
        is_outdated: study.is_outdated,
        lines: study.lines.iter().map(line).collect(),
    }
}

fn load_study(stored: StoredStudy) -> Option<Study> {
    let StoredStudy { fen, is_chess960, moves, excluded, depth, is_outdated, lines } = stored;
    let variant = if is_chess960 { Variant::Chess960 } else { Variant::Standard };
    let mut game = Game::new(Position::from_fen(&fen, variant).ok()?);
    load_moves(moves)?.into_iter().try_for_each(|mv| game.play_on(mv)).ok()?;
    let line = |StoredLine { score, selective_depth, moves }| {
        let moves = load_moves(moves).filter(|moves| !moves.is_empty())?;
        moves.iter().try_fold(game.position().clone(), |position, &mv| position.play(mv)).ok()?;
        Some(Line::new(load_score(score, MAX_PLY as u32)?, moves, selective_depth.into()))
    };
    let lines = lines.into_iter().map(line).collect::<Option<Vec<_>>>().filter(|lines| !lines.is_empty())?;
    Some(Study { game, depth: depth.into(), lines, is_outdated, excluded: load_moves(excluded)? })
}

fn store_note((&key, note): (&u64, &Entry)) -> StoredNote {
    let (score, bound) = note.result.map_or((0, 0), |(score, bound)| (score.to_stored(0), bound as u8));
    StoredNote {
        key,
        best_move: note.best_move.map_or(0, Move::to_bits),
        score,
        depth: note.depth as u8,
        flags: bound | u8::from(note.was_pv) << 2,
    }
}

fn load_note(StoredNote { key, best_move, score, depth, flags }: StoredNote) -> (u64, Entry) {
    let result = load_score(score, MOST_PLIES_LEFT).zip(BOUNDS[usize::from(flags & 3)]);
    (
        key,
        Entry {
            best_move: Move::from_bits(best_move),
            result,
            raw_eval: None,
            depth: depth.into(),
            was_pv: flags & 4 != 0,
        },
    )
}
