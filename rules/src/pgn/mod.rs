//! PGN as people really have it, read one game at a time, and written back in standard form.
//!
//! The reader takes UTF-8, UTF-16 (with a byte order mark) and code pages, any line ends, every notation that
//! [`Position::parse_move`] knows, null moves, games without tags or a result, and text between games. A
//! faulty game comes back as its own text with the cause, and reading goes on with the next. Move
//! numbers are checked: where they show that a move is missing the game is faulty, and where they leave a doubt it has
//! a [`Warning`]. So has a line that is read only up to an illegal move, whose rest is [kept as text](Variation::unread).
//!
//! ```
//! use tabiya_rules::pgn::{Entry, Reader};
//!
//! let mut reader = Reader::new("1.e4 {best by test} e7e5 2. ♘f3!? *".as_bytes());
//! let Some(Ok(Entry::Game(game))) = reader.next() else { panic!() };
//! assert_eq!(game.to_string(), "1. e4 { best by test } 1... e5 2. Nf3 $5 *\n\n");
//! ```

mod draft;
mod lexer;
mod numbering;
mod parser;
mod reader;
mod writer;

pub use reader::Reader;

use crate::{FenError, Move, MoveError, Position};

/// How deep variations may nest.
pub const MAX_NESTING: usize = 64;
/// The longest move or other word, in bytes. Comments and tag values are bounded only by the next two limits.
pub const MAX_TOKEN_BYTES: usize = 255;
/// The longest line, in bytes. A longer one ends the reading with an I/O error.
pub const MAX_LINE_BYTES: usize = crate::text::MAX_LINE_BYTES;
/// The longest game, in bytes. A longer one ends the reading with an I/O error.
pub const MAX_GAME_BYTES: usize = 4 << 20;
/// The most moves, numbers, glyphs, comments and brackets in a game. More end the reading with an I/O error.
pub const MAX_GAME_TOKENS: usize = 1_000_000;

/// One piece of a PGN file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant)]
pub enum Entry {
    /// A game.
    Game(Record),
    /// A game that could not be read.
    Faulty(Box<FaultyGame>),
    /// A line that belongs to no game, such as a title. It is written back behind PGN's `%` escape.
    Text(String),
}

/// A game with its tags, comments and variations.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The tags, in their order.
    pub tags: Vec<Tag>,
    /// Where the game starts. The writer does not derive the `FEN` tag from it.
    pub start: Position,
    /// The main line.
    pub line: Variation,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`: from the end of the moves, or else from the `Result` tag.
    pub result: &'static str,
    /// Reasons to doubt that this is the game that was meant.
    pub warnings: Vec<Warning>,
}

/// Something amiss in a game that was read all the same.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct Warning {
    /// From 1.
    pub line: usize,
    /// What is amiss.
    pub fault: Fault,
}

/// A tag pair. Its value keeps its spelling, so that it is written back exactly as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    name: String,
    spelling: String,
}

/// A sequence of moves.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The comments before the first move.
    pub comments: Vec<String>,
    /// The moves.
    pub nodes: Vec<Node>,
    /// The text from an illegal move on, which is written back as it is. Usually empty.
    pub unread: String,
}

/// A move with its annotations.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The move, or `None` for a null move.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs: 1 is `!`, 2 `?`, 3 `!!`, 4 `??`, 5 `!?` and 6 `?!`.
    pub nags: Vec<u8>,
    /// The comments after the move.
    pub comments: Vec<String>,
    /// Lines that could have been played instead.
    pub variations: Vec<Variation>,
}

/// A game that could not be read, and why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("game {number}, line {line}: {fault}")]
#[non_exhaustive]
pub struct FaultyGame {
    /// Its place among the games of the file, from 1.
    pub number: usize,
    /// The line of the fault, from 1.
    pub line: usize,
    /// The first thing that is wrong with it.
    pub fault: Fault,
    /// Those that could be read.
    pub tags: Vec<Tag>,
    /// The game as it stood in the file.
    pub text: String,
}

/// What is wrong with a game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    #[error("{side}'s move {number}: {error}")]
    Move { side: crate::Color, number: u32, error: MoveError },
    #[error("bad FEN tag: {0}")]
    Fen(FenError),
    #[error("{side}'s move {number}: {error}; the line is read up to there, and the rest is kept as text")]
    Unread { side: crate::Color, number: u32, error: MoveError },
    #[error(
        "castling rights were dropped that only Chess960 has; if it is that, say so, or write the files of the rooks"
    )]
    Castling,
    #[error("the variant '{0}' is neither standard chess nor Chess960")]
    Variant(String),
    #[error("variations are nested more than {MAX_NESTING} deep")]
    Nesting,
    #[error("a word is longer than {MAX_TOKEN_BYTES} bytes")]
    TokenLength,
    #[error("{0}")]
    Syntax(&'static str),
    #[error("the number {written} stands before {side}'s move {number}, so a move may be missing or doubled")]
    Numbering { written: u32, side: crate::Color, number: u32 },
}

impl Warning {
    /// A warning on a line, from 1.
    pub fn new(line: usize, fault: Fault) -> Self {
        Self { line, fault }
    }
}

impl Tag {
    /// A tag. Whatever could break out of it is escaped or replaced.
    pub fn new(name: &str, value: &str) -> Self {
        let spelling = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        Self { name: name.replace(|c| !is_name_char(c), "_"), spelling }
    }

    /// The tag's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tag's value, with its escapes undone.
    pub fn value(&self) -> String {
        let mut chars = self.spelling.chars().peekable();
        let unescaped = || {
            let c = chars.next()?;
            Some(chars.next_if(|&next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c))
        };
        std::iter::from_fn(unescaped).collect()
    }
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '+' | '#' | '=' | ':' | '-')
}

impl Record {
    /// The record of a game, with its result, and with the tags that a start other than the standard one needs.
    pub fn from_game(game: &crate::Game, mut tags: Vec<Tag>) -> Self {
        let start = game.start().clone();
        let result = game.ending().map_or("*", crate::Ending::result);
        tags.push(Tag::new("Result", result));
        if start.variant() == crate::Variant::Chess960 {
            tags.push(Tag::new("Variant", "Chess960"));
        }
        if start != Position::start() {
            tags.extend([Tag::new("SetUp", "1"), Tag::new("FEN", &start.to_x_fen())]);
        }
        Self { tags, start, line: Variation::from_moves(game.moves()), result, warnings: Vec::new() }
    }

    /// The value of the first tag with this name, in any case.
    pub fn tag(&self, name: &str) -> Option<String> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name)).map(Tag::value)
    }
}

impl From<&crate::Game> for Record {
    fn from(game: &crate::Game) -> Self {
        Self::from_game(game, Vec::new())
    }
}

impl From<&Record> for Record {
    fn from(record: &Record) -> Self {
        record.clone()
    }
}

impl Variation {
    /// A line of moves without annotations.
    pub fn from_moves(moves: &[Move]) -> Self {
        Self { nodes: moves.iter().map(|&mv| Node::new(Some(mv))).collect(), ..Self::default() }
    }
}

impl Node {
    /// A move, or a null move, without annotations.
    pub fn new(mv: Option<Move>) -> Self {
        Self { mv, nags: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }

    /// The value of the last command with this name in its comments, such as `0.25` for `eval` in `[%eval 0.25]`.
    pub fn command(&self, name: &str) -> Option<&str> {
        let start = format!("[%{name}");
        let mut rests = self.comments.iter().rev().filter_map(|comment| Some(comment.rsplit_once(&start)?.1));
        rests.find_map(|rest| Some(rest.strip_prefix(char::is_whitespace)?.split_once(']')?.0.trim()))
    }

    /// The mover's clock after the move, by its `[%clk]` command.
    pub fn seconds_left(&self) -> Option<f64> {
        let seconds = self
            .command("clk")?
            .split(':')
            .try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?));
        seconds.filter(|seconds| seconds.is_finite())
    }

    /// The position after this node, if it is legal in `position`.
    pub fn play(&self, position: &Position) -> Option<Position> {
        self.mv.map_or_else(|| position.pass(), |mv| position.play(mv).ok())
    }
}

/// The glyphs that have a suffix form, from 1.
const SUFFIXES: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
