//! Tabiya's own games as data. Their labels are deeper than the teacher's, and know how the game ended.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tabiya::training::{EVEN_ODDS_UNITS, OUTPUT_ONE};
use tabiya_rules::pgn::{Entry, Reader, Record};

use crate::data::{self, CENTIPAWNS_PER_OUTPUT, MAX_CENTIPAWNS, Sample, is_quiet, sigmoid};

/// Later on, the search's scores fade with the clock, which the network cannot see.
const MAX_HALFMOVE_CLOCK: u32 = 20;

#[derive(clap::Args)]
pub struct Options {
    /// PGN files with each mover's score in a comment, as match.py and fastchess write them.
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Folder for the shards, which are added to those already there.
    #[arg(long)]
    data: PathBuf,
    /// Positions in a shard.
    #[arg(long, default_value_t = 250_000)]
    shard_size: usize,
    /// The share of the game's result in each label, in percent.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u8).range(..100))]
    result_share: u8,
}

pub fn run(options: &Options) -> Result<()> {
    std::fs::create_dir_all(&options.data)
        .with_context(|| format!("cannot create {}", options.data.display()))?;
    let mut samples = Vec::new();
    let mut games = 0;
    let mut total = 0;
    for_each_game(&options.games, |record| {
        let new = label(record, f32::from(options.result_share) / 100.0);
        games += u32::from(!new.is_empty());
        total += new.len();
        samples.extend(new);
        if samples.len() >= options.shard_size {
            add_shard(&options.data, std::mem::take(&mut games), &std::mem::take(&mut samples))?;
        }
        Ok(())
    })?;
    ensure!(total > 0, "found no finished game with scores such as {{+0.31/12}} in its comments");
    add_shard(&options.data, games, &samples)?;
    eprintln!("{total} positions");
    Ok(())
}

/// Visits the games of PGN files, and reports those that cannot be read.
pub fn for_each_game(paths: &[PathBuf], mut visit: impl FnMut(&Record) -> Result<()>) -> Result<()> {
    for path in paths {
        let unreadable = || format!("cannot read {}", path.display());
        for entry in Reader::new(File::open(path).with_context(unreadable)?) {
            match entry.with_context(unreadable)? {
                Entry::Game(record) => visit(&record)?,
                Entry::Faulty(fault) => eprintln!("{}: skipped {fault}", path.display()),
                _ => {}
            }
        }
    }
    Ok(())
}

fn add_shard(folder: &Path, games: u32, samples: &[Sample]) -> Result<()> {
    match (0..u64::MAX).map(|number| data::shard_path(folder, number)).find(|path| !path.exists()) {
        Some(path) if !samples.is_empty() => data::write_shard(&path, games, samples),
        _ => Ok(()),
    }
}

/// The quiet positions of a finished game in which a quiet move was played.
fn label(record: &Record, result_share: f32) -> Vec<Sample> {
    let points = match record.result {
        "1-0" => [1.0, 0.0],
        "0-1" => [0.0, 1.0],
        "1/2-1/2" => [0.5, 0.5],
        _ => return Vec::new(),
    };
    let mut position = record.start.clone();
    let mut samples = Vec::new();
    for node in &record.line.nodes {
        let Some((mv, next)) = node.mv.zip(node.play(&position)) else { break };
        if let Some(output) = node.comments.iter().find_map(|comment| read_output(comment))
            && position.halfmove_clock() <= MAX_HALFMOVE_CLOCK
            && !position.is_noisy(mv)
            && is_quiet(&position)
        {
            let by_score = sigmoid(output);
            let chance = by_score + result_share * (points[position.side_to_move()] - by_score);
            let centipawns = (chance / (1.0 - chance)).ln() * CENTIPAWNS_PER_OUTPUT;
            if centipawns.abs() <= MAX_CENTIPAWNS as f32 {
                samples.push(Sample::new(&position, centipawns.round() as i16));
            }
        }
        position = next;
    }
    samples
}

/// A comment such as `+0.31/12 0.2s` as an output of the network. Mates and book moves have none.
fn read_output(comment: &str) -> Option<f32> {
    let pawns: f32 = comment.split_once('/')?.0.trim().parse().ok()?;
    Some(pawns * EVEN_ODDS_UNITS as f32 / OUTPUT_ONE as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(result: &str, result_share: f32) -> Vec<i16> {
        let moves = "1. e4 {0.00/9} d5 {0.00/9} 2. exd5 {+0.40/9} Qxd5 {-0.40/9} 3. Nc3 {+M9/9} Qa5 {book}";
        let pgn = format!("{moves} 4. d4 {{+1.00/9 0.1s}} {result}");
        let Some(Ok(Entry::Game(record))) = Reader::new(pgn.as_bytes()).next() else { panic!() };
        label(&record, result_share).iter().map(|sample| sample.centipawns).collect()
    }

    #[test]
    fn quiet_scored_positions_lean_towards_the_movers_result() {
        assert_eq!(labels("1-0", 0.0), [0, 0, ((EVEN_ODDS_UNITS + 1) / 2) as i16]);
        // Half of an even chance and half of a win is 3 to 1, and 200 ln 3 is 220.
        assert_eq!(labels("0-1", 0.5)[..2], [-220, 220]);
        assert!(labels("*", 0.5).is_empty());
    }
}
