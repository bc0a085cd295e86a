//! The format of a session, which `docs/sessions.md` describes: a header, and batches of changes in Borsh.

use std::io::{self, Read};

use borsh::{BorshDeserialize, BorshSerialize};

pub(super) const MAGIC: [u8; 8] = *b"TABIYASN";
pub(super) const VERSION: u32 = 2;
pub(super) const HEADER_BYTES: u64 = 24;

/// Structs that are stored field by field. Borsh's own derive would add six crates to every caller's build.
macro_rules! stored {
    ($($(#[$attribute:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$attribute])*
        pub(super) struct $name { $($(#[$doc])* pub $field: $type,)* }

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
    /// What follows the magic number and the version. Anything past the length is a save that was cut short.
    #[derive(Clone, Copy, Default)]
    struct Extent {
        length: u64,
        /// The CRC-32 of so many bytes.
        checksum: u32,
    }

    #[derive(Default)]
    struct Batch {
        studies: Vec<StoredStudy>,
        waypoints: Vec<u64>,
        games: Vec<StoredTags>,
        notes: Vec<StoredNotes>,
    }

    #[derive(Clone)]
    struct StoredStudy {
        key: u64,
        evaluator: u32,
        tables: u32,
        fen: String,
        is_chess960: bool,
        moves: Vec<u16>,
        excluded: Vec<u16>,
        depth: u8,
        lines: Vec<StoredLine>,
    }

    #[derive(Clone)]
    struct StoredLine {
        score: i16,
        selective_depth: u8,
        moves: Vec<u16>,
        /// Wins and losses in a thousand, unless they follow from the score.
        chances: Option<(u16, u16)>,
        /// The result, and the plies to zeroing.
        tablebase: Option<(u8, Option<u32>)>,
    }

    #[derive(Clone)]
    struct StoredTags {
        fen: String,
        tags: Vec<(String, String)>,
    }

    struct StoredNotes {
        evaluator: u32,
        tables: u32,
        notes: Vec<(u64, Note)>,
    }

    #[derive(Clone, Copy, PartialEq)]
    struct Note {
        best_move: u16,
        score: i16,
        depth: u8,
        /// The bound, plus 4 if it was on a PV.
        flags: u8,
    }

    struct Version1 {
        evaluator: u32,
        studies: Vec<Version1Study>,
        notes: Vec<(u64, Note)>,
    }

    struct Version1Study {
        fen: String,
        is_chess960: bool,
        moves: Vec<u16>,
        excluded: Vec<u16>,
        depth: u8,
        _is_outdated: bool,
        lines: Vec<(i16, u8, Vec<u16>)>,
    }
}

impl Extent {
    pub(super) fn followed_by(self, bytes: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        Self { length: self.length + bytes.len() as u64, checksum: hasher.finalize() }
    }

    pub(super) fn header(self) -> io::Result<Vec<u8>> {
        borsh::to_vec(&(MAGIC, VERSION, self))
    }
}

impl Batch {
    pub(super) fn is_empty(&self) -> bool {
        self.studies.is_empty() && self.waypoints.is_empty() && self.games.is_empty() && self.notes.is_empty()
    }

    pub(super) fn append(&mut self, later: Self) {
        self.studies.extend(later.studies);
        self.waypoints.extend(later.waypoints);
        self.games.extend(later.games);
        self.notes.extend(later.notes);
    }
}
