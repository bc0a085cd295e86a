//! The flags that several commands share.

use std::time::Duration;

use clap::{Args, builder::RangedU64ValueParser};
use fundu::{CustomDurationParser, CustomTimeUnit, SaturatingInto, TimeUnit};
use tabiya::rules::{Game, Position, Variant};
use tabiya::{Engine, Limits};

use super::{failure::Failure, lichess};

/// A number from 1 to `max`.
pub(super) fn up_to<T: TryFrom<u64> + Clone + Send + Sync>(max: usize) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=max as u64)
}

#[derive(Args, Clone)]
pub(super) struct PositionArguments {
    /// A FEN, quoted or not, or a Lichess analysis URL [default: the start position]
    #[arg(value_name = "FEN", allow_negative_numbers = true)]
    pub fen: Vec<String>,
    /// Moves to play from there, in SAN or UCI notation, such as "1. e4 e5 2. Nf3"
    #[arg(long)]
    pub moves: Option<String>,
    /// Read castling rights as Chess960, and write castling as king-takes-rook
    #[arg(long)]
    pub chess960: bool,
}

impl PositionArguments {
    pub(super) fn variant(&self) -> Variant {
        if self.chess960 { Variant::Chess960 } else { Variant::Standard }
    }

    pub(super) fn game(&self) -> Result<Game, Failure> {
        let text = if self.fen.is_empty() { "startpos".to_owned() } else { self.fen.join(" ") };
        let mut game = match lichess::read_url(&text) {
            Some(link) => {
                let link = link.map_err(Failure::new)?;
                let mut game =
                    start_game(&link.fen, if link.is_chess960 { Variant::Chess960 } else { self.variant() })?;
                let words: Vec<_> = move_words(&link.moves).take(link.ply.unwrap_or(usize::MAX)).collect();
                play_moves(&mut game, &words.join(" "))?;
                game
            }
            None => start_game(&text, self.variant())?,
        };
        play_moves(&mut game, self.moves.as_deref().unwrap_or_default())?;
        Ok(game)
    }
}

fn start_game(fen: &str, variant: Variant) -> Result<Game, Failure> {
    let start = if fen == "startpos" { Ok(Position::start()) } else { Position::from_fen(fen, variant) };
    start.map(Game::new).map_err(|error| Failure::new(format_args!("bad FEN: {error}")))
}

/// The moves in a list, without move numbers, commas or a result.
pub(super) fn move_words(list: &str) -> impl Iterator<Item = &str> {
    let is_number_mark = |c| c == '.' || c == '…';
    let words = list.split(|c: char| c.is_whitespace() || c == ',').map(move |word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.starts_with(is_number_mark) { rest.trim_start_matches(is_number_mark) } else { word }
    });
    words.filter(|word| !matches!(*word, "" | "e.p." | "*" | "1-0" | "0-1" | "1/2-1/2"))
}

fn play_moves(game: &mut Game, list: &str) -> Result<(), Failure> {
    for word in move_words(list) {
        let position = game.position();
        let (number, side) = (position.fullmove_number(), position.side_to_move());
        let mv = position
            .parse_move(word)
            .map_err(|error| Failure::new(format_args!("{side}'s move {number}: {error}")))?;
        game.play_on(mv).map_err(Failure::new)?;
    }
    Ok(())
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits for each position (the first one reached ends the search)")]
pub(super) struct LimitArguments {
    /// Search to this depth, in plies
    #[arg(long, value_name = "N", value_parser = up_to::<u32>(245))]
    depth: Option<u32>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search this long, such as 2s, 500ms or 1m
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
}

impl LimitArguments {
    pub(super) fn or(self, default: Limits) -> Limits {
        let mut limits = Limits::default();
        (limits.depth, limits.nodes, limits.time) = (self.depth, self.nodes, self.time);
        if limits == Limits::default() { default } else { limits }
    }
}

pub(super) fn parse_duration(text: &str) -> Result<Duration, String> {
    const UNITS: [CustomTimeUnit; 5] = [
        CustomTimeUnit::with_default(TimeUnit::MilliSecond, &["ms"]),
        CustomTimeUnit::with_default(TimeUnit::Second, &["s", "sec"]),
        CustomTimeUnit::with_default(TimeUnit::Minute, &["m", "min"]),
        CustomTimeUnit::with_default(TimeUnit::Hour, &["h"]),
        CustomTimeUnit::with_default(TimeUnit::Day, &["d"]),
    ];
    let parser = CustomDurationParser::builder()
        .time_units(&UNITS)
        .allow_time_unit_delimiter()
        .disable_infinity()
        .parse_multiple(None)
        .build();
    parser
        .parse(text.trim())
        .map(SaturatingInto::saturating_into)
        .map_err(|_| "write a time like 500ms, 2s, 1.5m, 3h or 1d".to_owned())
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArguments {
    /// Threads for each search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to::<usize>(Engine::MAX_THREADS))]
    threads: usize,
    /// Megabytes of hash table for each search
    #[arg(long, value_name = "MB", default_value_t = Engine::DEFAULT_HASH_MEGABYTES, value_parser = up_to::<usize>(Engine::MAX_HASH_MEGABYTES))]
    hash: usize,
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
}

impl EngineArguments {
    pub(super) fn build(&self) -> Result<Engine, Failure> {
        let mut engine = Engine::new()?;
        engine.set_hash(self.hash)?;
        engine.set_threads(self.threads)?;
        if let Some(folders) = &self.syzygy {
            let (count, problems) = engine.tablebases().open(folders);
            problems.iter().for_each(|problem| super::terminal::tell(format_args!("warning: {problem}")));
            if count == 0 {
                return Err(Failure::new(format_args!("there are no usable Syzygy tables in {folders}")));
            }
        }
        Ok(engine)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_every_spelling() {
        for text in ["90", "90s", " 90 sec", "+90.", "90000ms", "1.5m", "1.5 min", ".025h", "1m30s"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
        assert_eq!(parse_duration("1d"), Ok(Duration::from_secs(86_400)));
        assert!(["", "s", "-1s", "inf", "2 weeks"].iter().all(|text| parse_duration(text).is_err()));
    }
}
