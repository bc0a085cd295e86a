//! From a line of input to a command. Nothing here depends on the engine's state.

use std::time::Duration;

use crate::rules::{FenError, MoveError, Variant};
use crate::{Clock, Color, Game, Limits, Position};

/// The time to take when only the opponent's clock is given.
const TIME_WITHOUT_A_CLOCK: Duration = Duration::from_millis(100);
/// The depth at which `go mate`, with no other limit, gives up.
const MATE_DEPTH_BASE: u32 = 12;
const MATE_DEPTH_PER_MOVE: u32 = 6;

#[derive(Debug, PartialEq)]
pub(super) enum Command {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: String,
    },
    /// The words after `position`.
    Position(String),
    Go(Go),
    Perft(i64),
    Stop,
    PonderHit,
    Quit,
    Display,
    Eval,
    Help,
    Bench,
    GenFens(String),
    /// Lists the tunable parameters.
    Spsa,
    /// `debug`, `register` or an empty line.
    Nothing,
    Unknown(String),
    /// A line that was refused for its length.
    TooLong {
        is_position: bool,
    },
}

/// The arguments of `go`, as they were given.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Go {
    times: [Option<i64>; 2],
    increments: [Option<i64>; 2],
    moves_to_go: Option<i64>,
    move_time: Option<i64>,
    depth: Option<i64>,
    nodes: Option<i64>,
    mate: Option<i64>,
    perft: Option<i64>,
    infinite: bool,
    pub ponder: bool,
    pub search_moves: Vec<String>,
    /// A limit whose number could not be read.
    pub unreadable: Option<String>,
}

/// The first word of `text`, and the rest.
fn split_word(text: &str) -> (&str, &str) {
    let is_gap = |c: char| c.is_whitespace() || c == '\0';
    let text = text.trim_matches(is_gap);
    text.split_once(is_gap).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// What comes before and after the first `keyword` that stands as a word of its own.
pub(super) fn split_at_keyword<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text.trim_end();
    let text = rest;
    while !rest.is_empty() {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim(), after.trim());
        }
        rest = after;
    }
    (text.trim(), "")
}

impl Command {
    /// As the protocol asks, unknown words before a command are skipped.
    pub(super) fn parse(line: &str) -> Self {
        let (first, _) = split_word(line);
        let mut rest = line;
        while !rest.is_empty() {
            let (word, arguments) = split_word(rest);
            if let Some(command) = Self::named(word, arguments) {
                return command;
            }
            rest = arguments;
        }
        if first.is_empty() { Self::Nothing } else { Self::Unknown(first.to_owned()) }
    }

    fn named(word: &str, arguments: &str) -> Option<Self> {
        Some(match word {
            "uci" => Self::Uci,
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "setoption" => {
                let (name, value) = split_at_keyword(arguments, "value");
                let words = name.split_whitespace().skip_while(|word| word.eq_ignore_ascii_case("name"));
                Self::SetOption { name: words.collect::<Vec<_>>().join(" "), value: value.to_owned() }
            }
            "position" => Self::Position(arguments.to_owned()),
            "go" => match Go::parse(arguments) {
                Go { perft: Some(depth), .. } => Self::Perft(depth),
                go => Self::Go(go),
            },
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "d" => Self::Display,
            "eval" => Self::Eval,
            "help" => Self::Help,
            "bench" => Self::Bench,
            "genfens" => Self::GenFens(arguments.to_owned()),
            "spsa" if cfg!(feature = "tune") => Self::Spsa,
            "debug" | "register" => Self::Nothing,
            _ => return None,
        })
    }
}

/// Any decimal number, saturating. Some clients send fractions.
pub(super) fn parse_number(word: &str) -> Option<i64> {
    word.parse()
        .ok()
        .or_else(|| word.parse::<f64>().ok().filter(|number| !number.is_nan()).map(|number| number as i64))
}

impl Go {
    fn parse(arguments: &str) -> Self {
        let mut go = Self::default();
        let mut lists_moves = false;
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            if let Some(slot) = go.number_named(word) {
                *slot = words.next_if(|word| parse_number(word).is_some()).and_then(parse_number);
                if slot.is_none() {
                    go.unreadable = Some(word.to_owned());
                }
                lists_moves = false;
                continue;
            }
            match word {
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => lists_moves = true,
                _ if lists_moves => go.search_moves.push(word.to_owned()),
                _ => {}
            }
        }
        go
    }

    fn number_named(&mut self, word: &str) -> Option<&mut Option<i64>> {
        Some(match word {
            "wtime" => &mut self.times[Color::White],
            "btime" => &mut self.times[Color::Black],
            "winc" => &mut self.increments[Color::White],
            "binc" => &mut self.increments[Color::Black],
            "movestogo" => &mut self.moves_to_go,
            "movetime" => &mut self.move_time,
            "depth" => &mut self.depth,
            "nodes" => &mut self.nodes,
            "mate" => &mut self.mate,
            "perft" => &mut self.perft,
            _ => return None,
        })
    }

    /// Whether only `stop` may bring the `bestmove`.
    pub(super) fn is_infinite(&self) -> bool {
        self.infinite || self.limits(Color::White) == Limits::default()
    }

    pub(super) fn limits(&self, mover: Color) -> Limits {
        let milliseconds = |number: i64| Duration::from_millis(number.max(0) as u64);
        let count = |number: i64| number.clamp(0, u32::MAX.into()) as u32;
        let clock = self.times[mover].filter(|_| !self.infinite).map(|remaining| Clock {
            remaining: milliseconds(remaining),
            increment: milliseconds(self.increments[mover].unwrap_or(0)),
            moves_to_go: self.moves_to_go.filter(|&moves| moves >= 1).map(count),
        });
        let mut limits = Limits {
            clock,
            time: self.move_time.map(milliseconds),
            depth: self.depth.map(count),
            nodes: self.nodes.map(|nodes| nodes.max(0) as u64),
            mate: self.mate.map(count),
        };
        // There may be no such mate, and the search must still end.
        if limits == (Limits { mate: limits.mate, ..Limits::default() }) {
            limits.depth = limits
                .mate
                .map(|moves| moves.saturating_mul(MATE_DEPTH_PER_MOVE).saturating_add(MATE_DEPTH_BASE));
        }
        // A limit was meant, so the search must end by itself.
        if limits == Limits::default()
            && !self.infinite
            && (self.times[!mover].is_some() || self.unreadable.is_some())
        {
            limits.time = Some(TIME_WITHOUT_A_CLOCK);
        }
        limits
    }
}

/// Unknown words are skipped, as the protocol asks, unless they could be moves that have lost their keyword.
fn read_start(words: &str, variant: Variant) -> Result<Position, String> {
    const USAGE: &str = "position takes 'startpos' or 'fen <FEN>', then 'moves <move>...'";
    const FEN_FIELDS: usize = 6;
    let words: Vec<_> = words.split_whitespace().collect();
    let keyword = words.iter().position(|&word| matches!(word, "startpos" | "fen")).ok_or(USAGE)?;
    let before = &words[..keyword];
    let after = &words[keyword + 1..];
    let read_fen = |fields: &[&str]| Position::from_fen(&fields.join(" "), variant);
    let (start, unknown) = match (words[keyword], read_fen(after)) {
        ("startpos", _) => (Ok(Position::start()), after),
        (_, Err(FenError::TrailingText(_))) if after.len() > FEN_FIELDS => {
            (read_fen(&after[..FEN_FIELDS]), &after[FEN_FIELDS..])
        }
        (_, start) => (start, &[][..]),
    };
    let start = start.map_err(|error| format!("bad FEN: {error}"))?;
    let is_stray =
        |word: &&str| !word.contains('/') && matches!(start.parse_move(word), Err(MoveError::Unreadable(_)));
    if before.iter().chain(unknown).all(is_stray) { Ok(start) } else { Err(USAGE.to_owned()) }
}

/// The game that the words after `position` describe.
pub(super) fn read_game(arguments: &str, variant: Variant) -> Result<Game, String> {
    let (start, moves) = split_at_keyword(arguments, "moves");
    let mut game = Game::new(read_start(start, variant)?);
    for (index, text) in moves.split_whitespace().enumerate() {
        let explain = |reason: String| format!("bad move {} of the list: {reason}", index + 1);
        if text == "0000" {
            game = Game::new(
                game.position().pass().ok_or_else(|| explain("a side in check cannot pass".to_owned()))?,
            );
        } else {
            let mv = game.position().parse_move(text).map_err(|error| explain(error.to_string()))?;
            game.play_on(mv).map_err(|error| explain(error.to_string()))?;
        }
    }
    Ok(game)
}

/// Runs every parser here on one line, for fuzzing.
#[cfg(fuzzing)]
pub fn exercise(line: &str) {
    match Command::parse(line) {
        Command::Position(arguments) => drop(read_game(&arguments, Variant::Standard)),
        Command::Go(go) => {
            assert_eq!(go.is_infinite(), go.infinite || go.limits(Color::Black) == Limits::default())
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn option_names_and_values_keep_their_words() {
        let expected =
            Command::SetOption { name: "Syzygy Path".to_owned(), value: r"C:\a  value b".to_owned() };
        assert_eq!(Command::parse("joho setoption\tname Syzygy   Path value C:\\a  value b "), expected);
    }

    #[test]
    fn position_skips_unknown_words_but_not_among_or_instead_of_moves() {
        let plies = |words: &str| read_game(words, Variant::Standard).map(|game| game.moves().len()).ok();
        let fen = Position::start();
        for words in
            ["joho startpos moves e2e4", "startpos joho moves e2e4", &format!("fen {fen} joho moves e2e4")]
        {
            assert_eq!(plies(words), Some(1), "{words}");
        }
        for words in
            ["startpos moves e2e4 joho", "startpos e2e4", "startpos move e2e4", &format!("fen {fen} e2e4")]
        {
            assert_eq!(plies(words), None, "{words}");
        }
    }

    #[test]
    fn go_takes_any_order_and_odd_numbers() {
        let go = Go::parse(
            "searchmoves e2e4 d2d4 movestogo -3 nodes 99999999999999999999999 btime -900 wtime 20.5",
        );
        assert_eq!(go.search_moves, ["e2e4", "d2d4"]);
        let clock = |milliseconds| Clock {
            remaining: Duration::from_millis(milliseconds),
            increment: Duration::ZERO,
            moves_to_go: None,
        };
        assert_eq!(go.limits(Color::White).clock, Some(clock(20)));
        assert_eq!(
            go.limits(Color::Black),
            Limits { clock: Some(clock(0)), nodes: Some(i64::MAX as u64), ..Limits::default() }
        );
        assert!(
            Go::parse("").is_infinite()
                && !Go::parse("depth x").is_infinite()
                && !Go::parse("btime 5").is_infinite()
        );
    }
}
