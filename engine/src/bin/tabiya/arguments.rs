//! The flags that several commands share.

use std::time::Duration;

use clap::{Args, builder::RangedU64ValueParser};
use fundu::{CustomDurationParser, CustomTimeUnit, SaturatingInto, TimeUnit};
use tabiya::{Conditions, Engine, Limits};

use super::failure::Failure;

/// A number from 1 to `max`.
pub(super) fn up_to<T: TryFrom<u64> + Clone + Send + Sync>(max: usize) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=max as u64)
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
        limits.depth = self.depth;
        limits.nodes = self.nodes;
        limits.time = self.time;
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

#[derive(Args, Clone, Debug)]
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
    pub(super) fn conditions(&self) -> Result<Conditions, Failure> {
        let mut engine = Engine::new()?;
        self.syzygy.iter().for_each(|folders| drop(engine.tablebases().open(folders)));
        Ok(engine.conditions())
    }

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
