//! Games that people played. Quick games seldom find their closed structures and their even material by themselves.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use tabiya_rules::pgn::Record;
use tabiya_rules::{Move, Position};

use super::policy::Example;
use crate::import::for_each_game;

/// Few games are longer, and those that are would count for too much.
pub const LAST_PLY: usize = 300;
/// Games have their first plies in common, so the earlier of these are drawn less often.
const COMMON_PLIES: usize = 16;

#[derive(Default)]
pub struct Library {
    pub games: Vec<Line>,
}

pub struct Line {
    pub start: Position,
    pub moves: Vec<Move>,
}

impl Library {
    pub fn read(files: &[PathBuf]) -> Result<Self> {
        let mut library = Self::default();
        for_each_game(files, |record| {
            library.add(record);
            Ok(())
        })?;
        ensure!(files.is_empty() || !library.is_empty(), "--games has no game with a move");
        Ok(library)
    }

    fn add(&mut self, record: &Record) {
        let moves: Vec<_> = record.line.nodes.iter().map_while(|node| node.mv).collect();
        if !moves.is_empty() {
            self.games.push(Line { start: record.start.clone(), moves });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// Any moment of any game, if there are games.
    pub fn draw(&self, rng: &mut Rng) -> Option<Example> {
        loop {
            let game = rng.choice(&self.games)?;
            let ply = rng.usize(..LAST_PLY);
            if ply < game.moves.len() && ply >= rng.usize(..COMMON_PLIES) {
                return Some(game.at(ply));
            }
        }
    }
}

impl Line {
    fn at(&self, ply: usize) -> Example {
        let played = &self.moves[..ply];
        let position = played.iter().fold(self.start.clone(), |position, &mv| position.play_unchecked(mv));
        Example { position, last_move: played.last().copied(), chosen: self.moves[ply] }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn library_of(pgn: &str) -> Result<Library> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, pgn)?;
        Library::read(&[file.path().to_owned()])
    }

    #[test]
    fn it_draws_every_move_of_the_main_lines_and_the_first_least_often() {
        let ending = "[FEN \"7k/8/8/8/8/8/8/KR6 w - - 0 1\"]\n\n1. Rg1 Kh7 *";
        let library = library_of(&format!("1. e4 (1. d4) e5 2. Nf3 -- 3. Bc4 *\n\n{ending}")).unwrap();
        let mut rng = Rng::with_seed(1);
        let mut counts = BTreeMap::new();
        for _ in 0..900 {
            let Example { position, last_move, chosen } = library.draw(&mut rng).unwrap();
            let san = position.to_san(chosen).unwrap();
            assert_eq!(last_move.is_none(), san == "e4" || san == "Rg1");
            *counts.entry(san).or_insert(0) += 1;
        }
        assert!(counts.keys().eq(["Kh7", "Nf3", "Rg1", "e4", "e5"]), "{counts:?}");
        assert!(counts["Nf3"] > 2 * counts["e4"], "{counts:?}");
    }

    #[test]
    fn files_without_a_move_are_refused_and_no_files_give_nothing() {
        let error = library_of("[Event \"?\"]\n\n*").err().unwrap();
        assert!(error.to_string().contains("no game with a move"));
        assert!(Library::read(&[]).unwrap().draw(&mut Rng::with_seed(1)).is_none());
    }
}
