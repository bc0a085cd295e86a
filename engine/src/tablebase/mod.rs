//! Syzygy endgame tablebases: results inside the tree, and a ranking of moves at the root.

#[cfg(feature = "syzygy")]
mod cache;
#[cfg_attr(not(feature = "syzygy"), path = "absent.rs")]
mod prober;

use std::path::PathBuf;

use tabiya_rules::{Game, Move, Position};

use crate::score::Score;
use prober::Prober;

/// The halfmove clock that a win must not pass.
const CLOCK_LIMIT: i32 = 100;
/// Tables round some distances, so this near the limit the distance alone decides.
const CLOCK_CAUTION: i32 = 90;
/// Above any distance in a table.
const CERTAIN: i32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Wdl {
    Loss,
    Draw,
    Win,
}

/// How good a root move is. Moves of equal `order` are left for the search to choose from.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    pub order: i32,
    pub score: Score,
}

pub(crate) struct Tablebases {
    prober: Option<Prober>,
    /// The most pieces for which to probe.
    pub piece_limit: u32,
    /// The least depth at which to probe with that many.
    pub probe_depth: i32,
    pub obeys_fifty_move_rule: bool,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self { prober: None, piece_limit: 7, probe_depth: 1, obeys_fifty_move_rule: true }
    }
}

impl Tablebases {
    /// Replaces the tables with those in a list of folders. Returns their number, and what could not be used.
    pub(crate) fn open(&mut self, folders: &str) -> (usize, Vec<String>) {
        let (mut prober, mut count, mut problems) = (Prober::default(), 0, Vec::new());
        for folder in split_folders(folders) {
            let entries = match folder.read_dir() {
                Ok(entries) => entries,
                Err(error) => {
                    problems.push(format!("cannot read the tablebase folder {}: {error}", folder.display()));
                    continue;
                }
            };
            let is_table =
                |path: &PathBuf| path.extension().is_some_and(|end| end == "rtbw" || end == "rtbz");
            for path in entries.flatten().map(|entry| entry.path()).filter(is_table) {
                match prober.add(&path) {
                    Ok(()) => count += 1,
                    Err(error) => problems.push(format!("cannot use the table {}: {error}", path.display())),
                }
            }
        }
        self.prober = (count > 0).then_some(prober);
        (count, problems)
    }

    pub(crate) fn is_open(&self) -> bool {
        self.prober.is_some()
    }

    fn prober_for(&self, position: &Position, depth: i32) -> Option<&Prober> {
        let prober = self.prober.as_ref()?;
        let (pieces, limit) = (position.occupied().count(), self.piece_limit.min(prober.max_pieces()));
        let is_covered = pieces < limit || (pieces == limit && depth >= self.probe_depth);
        (is_covered && position.castling_rooks().is_empty()).then_some(prober)
    }

    /// The result of a position whose halfmove clock is zero.
    #[inline(never)]
    pub(crate) fn probe_in_tree(&self, position: &Position, depth: i32) -> Option<Wdl> {
        let distance = self.prober_for(position, depth)?.distance_on_arrival(position)?;
        Some(self.result(distance, 0))
    }

    fn result(&self, distance: i32, clock: i32) -> Wdl {
        match distance {
            _ if self.obeys_fifty_move_rule && distance.abs() + clock > CLOCK_LIMIT => Wdl::Draw,
            0 => Wdl::Draw,
            1.. => Wdl::Win,
            _ => Wdl::Loss,
        }
    }

    /// `None` if a table is missing.
    pub(crate) fn rank_root_move(&self, game: &Game, mv: Move) -> Option<Rank> {
        let distance = self.distance_of_move(game, mv)?;
        let clock =
            if self.obeys_fifty_move_rule { game.position().halfmove_clock().min(99) as i32 } else { 0 };
        let final_clock = distance.abs() + clock;
        let keys = game.reversible_keys();
        let has_repeated =
            keys.len() > 100 || (1..keys.len()).any(|index| keys[..index].contains(&keys[index]));
        // After a repetition, only the shortest way is sure not to run into a third.
        let urgency = if final_clock > CLOCK_CAUTION || has_repeated { final_clock } else { 0 };
        let score = match self.result(distance, clock) {
            Wdl::Win => Score::tablebase_win_in(1),
            Wdl::Draw => Score::DRAW,
            Wdl::Loss => -Score::tablebase_win_in(1),
        };
        Some(Rank { order: distance.signum() * (CERTAIN - urgency), score })
    }

    /// Plies, counting this move, until the capture, pawn move or mate that keeps its result: positive for a
    /// win, negative for a loss, zero for a draw.
    fn distance_of_move(&self, game: &Game, mv: Move) -> Option<i32> {
        let (prober, child) =
            (self.prober_for(game.position(), i32::MAX)?, game.position().play_unchecked(mv));
        let is_third = game.reversible_keys().iter().filter(|&&key| key == child.key()).count() >= 2;
        Some(if child.is_checkmate() {
            1
        } else if child.halfmove_clock() == 0 {
            -prober.distance_on_arrival(&child)?
        } else if is_third || (self.obeys_fifty_move_rule && child.halfmove_clock() >= 100) {
            0
        } else {
            let distance = -prober.distance_to_zeroing(&child)?;
            distance + distance.signum()
        })
    }
}

/// Splits at `;`, and outside Windows also at a `:` that is not part of a drive letter.
fn split_folders(list: &str) -> Vec<PathBuf> {
    let mut folders = vec![String::new()];
    let mut chars = list.chars().peekable();
    while let (Some(c), Some(folder)) = (chars.next(), folders.last_mut()) {
        let ends_drive = folder.len() == 1 && folder != "." && matches!(chars.peek(), Some('\\' | '/'));
        if c == ';' || (c == ':' && !cfg!(windows) && !ends_drive) {
            folders.push(String::new());
        } else {
            folder.push(c);
        }
    }
    folders
        .iter()
        .map(|folder| folder.trim().trim_matches('"'))
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drive_letters_and_spaces_survive_splitting() {
        assert_eq!(split_folders(r"C:\End Games;;D:/tb 5;"), [r"C:\End Games", "D:/tb 5"].map(PathBuf::from));
        assert_eq!(split_folders("/a:/b").len(), if cfg!(windows) { 1 } else { 2 });
    }
}
