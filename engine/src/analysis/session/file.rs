//! The format of a session, which `docs/sessions.md` describes: a header, and a body in Borsh.

use std::io::{self, Read};

use tabiya_rules::{Game, Move, Position, Variant};

use super::notes::Notes;
use super::{SessionError, Study};
use crate::history::MOST_PLIES_LEFT;
use crate::score::{Bound, MAX_PLY, Score};
use crate::search::Line;
use crate::table::Entry;

const MAGIC: [u8; 8] = *b"TABIYASN";
pub(super) const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;
const BOUNDS: [Option<Bound>; 4] = [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)];

/// The magic number, the version, and the body's CRC-32.
type Header = ([u8; 8], u32, u32);
type Body = (u32, Vec<StoredStudy>, Vec<StoredNote>);
/// The start's FEN, whether it is Chess960, the moves, the moves left out, the depth, whether it is outdated, the lines.
type StoredStudy = (String, bool, Vec<u16>, Vec<u16>, u8, bool, Vec<StoredLine>);
/// The score, the selective depth, the moves.
type StoredLine = (i16, u8, Vec<u16>);
/// The key, the move, the score, the depth, and the bound plus 4 if it was on a PV.
type StoredNote = (u64, u16, i16, u8, u8);

#[derive(Default)]
pub(super) struct Contents {
    /// Stands for the network and the version of Tabiya that gave the scores.
    pub evaluator: u32,
    pub studies: Vec<Study>,
    pub notes: Notes,
}

impl Contents {
    pub(super) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let body: Body = (
            self.evaluator,
            self.studies.iter().map(store_study).collect(),
            self.notes.0.iter().map(store_note).collect(),
        );
        let body = borsh::to_vec(&body)?;
        let header: Header = (MAGIC, VERSION, crc32fast::hash(&body));
        Ok([borsh::to_vec(&header)?, body].concat())
    }

    pub(super) fn read(mut file: impl Read) -> Result<Self, SessionError> {
        let (mut header, mut body) = (Vec::new(), Vec::new());
        if file.by_ref().take(size_of::<Header>() as u64).read_to_end(&mut header)? == 0 {
            return Ok(Self::default());
        }
        if !header.starts_with(&MAGIC) {
            return Err(SessionError::NotASession);
        }
        let (_, version, checksum): Header = borsh::from_slice(&header).map_err(|_| SessionError::Damaged)?;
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
        let (evaluator, studies, notes): Body = borsh::from_slice(body).ok()?;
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

fn store_study(Study { game, depth, lines, is_outdated, excluded }: &Study) -> StoredStudy {
    let line = |line: &Line| (line.score.to_stored(0), line.selective_depth as u8, store_moves(&line.moves));
    let (fen, is_chess960) = (game.start().to_string(), game.start().variant() == Variant::Chess960);
    (
        fen,
        is_chess960,
        store_moves(game.moves()),
        store_moves(excluded),
        *depth as u8,
        *is_outdated,
        lines.iter().map(line).collect(),
    )
}

fn load_study((fen, is_chess960, moves, excluded, depth, is_outdated, lines): StoredStudy) -> Option<Study> {
    let variant = if is_chess960 { Variant::Chess960 } else { Variant::Standard };
    let mut game = Game::new(Position::from_fen(&fen, variant).ok()?);
    load_moves(moves)?.into_iter().try_for_each(|mv| game.play_on(mv)).ok()?;
    let line = |(score, selective_depth, moves): StoredLine| {
        let moves = load_moves(moves).filter(|moves| !moves.is_empty())?;
        moves.iter().try_fold(game.position().clone(), |position, &mv| position.play(mv)).ok()?;
        Some(Line::new(load_score(score, MAX_PLY as u32)?, moves, selective_depth.into()))
    };
    let lines = lines.into_iter().map(line).collect::<Option<Vec<_>>>().filter(|lines| !lines.is_empty())?;
    Some(Study { game, depth: depth.into(), lines, is_outdated, excluded: load_moves(excluded)? })
}

fn store_note((&key, note): (&u64, &Entry)) -> StoredNote {
    let (score, bound) = note.result.map_or((0, 0), |(score, bound)| (score.to_stored(0), bound as u8));
    (
        key,
        note.best_move.map_or(0, Move::to_bits),
        score,
        note.depth as u8,
        bound | u8::from(note.was_pv) << 2,
    )
}

fn load_note((key, mv, score, depth, flags): StoredNote) -> (u64, Entry) {
    let result = load_score(score, MOST_PLIES_LEFT).zip(BOUNDS[usize::from(flags & 3)]);
    (
        key,
        Entry {
            best_move: Move::from_bits(mv),
            result,
            raw_eval: None,
            depth: depth.into(),
            was_pv: flags & 4 != 0,
        },
    )
}
