//! OpenBench's `genfens N seed S book <None or path>`: random, playable openings for generating data.

use std::{fs::File, path::Path};

use fastrand::Rng;

use super::{command::split_at_keyword, output::Output};
use crate::rules::pgn::{Entry, Reader};
use crate::rules::{Variant, text::Lines};
use crate::{Engine, Game, Limits, Position, Request, Signals};

const PLIES_FROM_START: u32 = 8;
const PLIES_FROM_BOOK: u32 = 4;
const VETTING_NODES: u64 = 2000;
/// How uneven an opening may be, in centipawns. Each rejection adds one, so that any book yields.
const MAX_IMBALANCE: i32 = 200;
const MAX_TRIES: i32 = 20_000;

pub(super) fn run(out: &Output, arguments: &str, signals: &Signals) -> Result<(), String> {
    let number = |text: &str| text.split_whitespace().next()?.parse::<u64>().ok();
    let count = number(arguments).ok_or("genfens takes a count, then 'seed <number> book <None or path>'")?;
    let mut rng = Rng::with_seed(number(split_at_keyword(arguments, "seed").1).unwrap_or(0));
    let (starts, plies) = match split_at_keyword(arguments, "book").1 {
        book if matches!(book.split_whitespace().next(), None | Some("None")) => {
            (vec![Position::start()], PLIES_FROM_START)
        }
        book => (read_book(book)?, PLIES_FROM_BOOK),
    };
    // An engine of its own leaves the user's last search there to be saved.
    let mut engine = Engine::new().map_err(|error| error.to_string())?;
    for _ in (0..count).take_while(|_| !signals.is_stopped()) {
        let mut attempt = |tries| {
            let game = random_opening(rng.choice(&starts)?, plies + rng.u32(0..2), &mut rng)?;
            let request = Request::new(Limits::nodes(VETTING_NODES)).signals(signals);
            let imbalance = engine.search(&game, request).score()?.centipawns()?.abs();
            (imbalance <= MAX_IMBALANCE + tries).then_some(game)
        };
        let game = (0..MAX_TRIES).find_map(&mut attempt).ok_or("no playable opening comes from this book")?;
        out.note(format!("genfens {}", game.position()));
    }
    Ok(())
}

fn random_opening(start: &Position, plies: u32, rng: &mut Rng) -> Option<Game> {
    let mut game = Game::new(start.clone());
    for _ in 0..plies {
        game.play_on(rng.choice(game.position().legal_moves())?).ok()?;
    }
    (game.ending().is_none() && game.claims().is_empty()).then_some(game)
}

/// Further arguments may follow the path, and the path may hold spaces: the longest that is a file wins.
fn read_book(words: &str) -> Result<Vec<Position>, String> {
    let ends = std::iter::once(words.len()).chain(words.rmatch_indices(' ').map(|(index, _)| index));
    let path = ends
        .map(|end| &words[..end])
        .find(|path| Path::new(path).is_file())
        .ok_or(format!("there is no book {words}"))?;
    let is_pgn = Path::new(path).extension().is_some_and(|end| end.eq_ignore_ascii_case("pgn"));
    let read = || if is_pgn { read_games(File::open(path)?) } else { read_positions(File::open(path)?) };
    read().map_err(|error| format!("cannot read the book {path}: {error}"))
}

type Book = Result<Vec<Position>, Box<dyn std::error::Error>>;

/// OpenBench does not say which variant a book is for. Read as Chess960, `KQkq` means the right rooks in both.
fn read_positions(file: File) -> Book {
    let mut positions = Vec::new();
    for line in Lines::of_file(file) {
        let line = line?;
        if !line.text.trim().is_empty() {
            let position = Position::from_fen(&line.text, Variant::Chess960);
            positions.push(position.map_err(|error| format!("line {}: {error}", line.number))?);
        }
    }
    Ok(positions)
}

/// The last position of each game.
fn read_games(file: File) -> Book {
    let mut positions = Vec::new();
    for entry in Reader::new(file) {
        match entry? {
            Entry::Game(record) => {
                positions.extend(record.line.nodes.iter().try_fold(record.start, |at, node| node.play(&at)))
            }
            Entry::Faulty(game) => return Err(game),
            _ => {}
        }
    }
    Ok(positions)
}
