//! Reviews the games of a PGN file, prints each explanation, and writes the games with their notes:
//! `cargo run --release --example explain games.pgn notes.pgn`.

use std::fs::File;
use std::io::Write;

use tabiya::rules::pgn::{Entry, Reader};
use tabiya::{Engine, Limits};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [games, notes] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        return Err("give a PGN file to read, and a new one to write".into());
    };
    let games = Reader::new(File::open(games)?);
    let mut notes = File::create_new(notes)?;
    let mut engine = Engine::new()?;

    for entry in games {
        match entry? {
            Entry::Game(record) => {
                let review = engine.review(record, Limits::default()).ok_or("nobody stops the review")?;
                for judgement in &review.moves {
                    if let Some(explanation) = judgement.explanation() {
                        println!("{} {explanation}", judgement.title());
                    }
                }
                write!(notes, "{}", review.annotated())?;
            }
            // A game with a fault, or the text between two games, is passed through.
            other => write!(notes, "{other}")?,
        }
    }
    Ok(())
}
