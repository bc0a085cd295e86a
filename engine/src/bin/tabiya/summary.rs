//! `tabiya summary`: one player's summary from the parts of a review.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use tabiya::Profile;
use tabiya::show::{ProfileTable, json};

use super::failure::{Failure, Finish};
use super::files::input::{self, EncodingArgument, Input};
use super::terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:
  tabiya review games.pgn --player Doe --shard 1/2 --json -o part1.jsonl
  tabiya review games.pgn --player Doe --shard 2/2 --json -o part2.jsonl
  tabiya summary part1.jsonl part2.jsonl")]
pub(super) struct Options {
    /// What review --player --json wrote, in any order; - is stdin
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Deserialize)]
struct Record {
    game: Option<usize>,
    share: Option<json::Share>,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let mut shares = BTreeMap::new();
    for input in Input::all_of(&options.files, EncodingArgument { encoding: None }, &["json", "jsonl"])? {
        for record in serde_json::Deserializer::from_reader(input.lines()?.into_text()).into_iter() {
            let Record { game: Some(game), share: Some(share) } = record.map_err(input.cannot_read())? else {
                continue;
            };
            if shares.insert(game, share).is_some() {
                return Err(input.cannot_read()(format!(
                    "game {game} comes twice, so these are not the parts of one review"
                )));
            }
        }
    }
    let name = shares.values().next().map(|share| share.player().to_owned());
    let name = name.ok_or_else(|| {
        Failure::new(format_args!(
            "no game in {} was reviewed with --player and --json",
            input::names(&options.files)
        ))
    })?;
    let mut profile = Profile::default();
    for share in shares.into_values() {
        if share.player() != name {
            return Err(Failure::new(format_args!(
                "the parts are of two players, '{name}' and '{}'",
                share.player()
            )));
        }
        profile.add(share.into_performance().ok_or(Failure::new("the parts were made by a later Tabiya"))?);
    }
    terminal::print(&write(&name, &profile, options.json))?;
    Ok(Finish::Complete)
}

pub(super) fn write(name: &str, profile: &Profile, as_json: bool) -> String {
    if as_json {
        terminal::json(&json::Player::new(name, profile)) + "\n"
    } else {
        ProfileTable::new(name, profile).to_string()
    }
}
