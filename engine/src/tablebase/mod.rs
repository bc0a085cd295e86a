//! Syzygy endgame tablebases: results inside the tree, and a ranking of moves at the root.

#[cfg(feature = "syzygy")]
mod cache;
#[cfg_attr(not(feature = "syzygy"), path = "absent.rs")]
mod prober;
mod rounding;

use std::{io, path::PathBuf, sync::Arc};

use tabiya_rules::{Move, Position};

use crate::draws::{self, RepetitionStack};
use crate::score::Score;
use prober::Prober;
use rounding::Countdown;

/// Tables round some distances, so with fewer plies than this to spare the distance alone decides.
const PLIES_OF_CAUTION: i32 = 10;
/// Above any distance in a table.
const CERTAIN: i32 = 1 << 20;

/// How a game ends with best play, for one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Wdl {
    Loss,
    Draw,
    Win,
}

/// What the tables say about a line, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TablebaseVerdict {
    /// The result.
    pub outcome: Wdl,
    /// The plies until the capture, pawn move or mate that keeps a win or a loss. It is known only when the position
    /// itself is in a distance table.
    pub plies_to_zeroing: Option<u32>,
}

impl TablebaseVerdict {
    /// For the side that moved here.
    pub(crate) fn for_parent(self) -> Self {
        Self { outcome: [Wdl::Win, Wdl::Draw, Wdl::Loss][self.outcome as usize], plies_to_zeroing: None }
    }

    /// For a line that the search has followed into the tables.
    pub(crate) fn behind(score: Score) -> Option<Self> {
        let outcome = if score.is_win() { Wdl::Win } else { Wdl::Loss };
        score.plies_to_tablebase().map(|_| Self { outcome, plies_to_zeroing: None })
    }

    pub(crate) fn score(self) -> Score {
        [-Score::tablebase_win_in(1), Score::DRAW, Score::tablebase_win_in(1)][self.outcome as usize]
    }
}

/// How good a root move is. Moves of equal `order` are left for the search to choose from.
#[derive(Clone, Copy)]
pub(crate) struct Rank {
    pub order: i32,
    /// `None` where the tables cannot tell whether the win comes in time.
    pub verdict: Option<TablebaseVerdict>,
}

/// A table, or a folder of them, that cannot be used. The engine plays on without it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TablebaseError {
    /// A folder cannot be listed.
    #[error("cannot read the tablebase folder {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    /// A file is no table.
    #[error("cannot use the table {}: {}", .0.display(), .1)]
    TranspositionTable(PathBuf, io::Error),
    /// A table turned out to be damaged, or could not be opened, when it was first needed.
    #[error("{0}; playing on without it")]
    Probe(String),
}

/// An engine's Syzygy endgame tables, and how it uses them. Without the `syzygy` feature, none can be opened.
#[derive(Clone)]
pub struct Tablebases {
    prober: Option<Arc<Prober>>,
    /// The CRC-32 of the names of the tables, in their order.
    names: u32,
    /// The most pieces for which to probe.
    pub piece_limit: u32,
    /// The least depth at which to probe with that many.
    pub probe_depth: i32,
    /// Whether a win that takes too long is a draw.
    pub obeys_fifty_move_rule: bool,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self { prober: None, names: 0, piece_limit: 7, probe_depth: 1, obeys_fifty_move_rule: true }
    }
}

impl Tablebases {
    /// Replaces the tables with those in a list of folders, separated as in `PATH`. Returns their number, and what
    /// could not be used.
    pub fn open(&mut self, folders: &str) -> (usize, Vec<TablebaseError>) {
        let mut prober = Prober::default();
        let mut names = Vec::new();
        let mut problems = Vec::new();
        for folder in split_folders(folders) {
            let entries = match folder.read_dir() {
                Ok(entries) => entries,
                Err(error) => {
                    problems.push(TablebaseError::Folder(folder, error));
                    continue;
                }
            };
            let is_table =
                |path: &PathBuf| path.extension().is_some_and(|end| end == "rtbw" || end == "rtbz");
            for path in entries.flatten().map(|entry| entry.path()).filter(is_table) {
                match prober.add(&path) {
                    Ok(()) => names.extend(path.file_name().map(|name| name.to_string_lossy().into_owned())),
                    Err(error) => problems.push(TablebaseError::TranspositionTable(path, error)),
                }
            }
        }
        let count = names.len();
        names.sort();
        names.dedup();
        self.names = crc32fast::hash(names.concat().as_bytes());
        self.prober = (count > 0).then(|| Arc::new(prober));
        (count, problems)
    }

    /// Stands for the tables and these settings. It is 0 if none is in use.
    pub(crate) fn fingerprint(&self) -> u32 {
        if !self.is_open() || self.piece_limit == 0 {
            return 0;
        }
        let settings = (self.names, self.piece_limit, self.probe_depth, self.obeys_fifty_move_rule);
        crc32fast::hash(format!("{settings:?}").as_bytes()).max(1)
    }

    /// Whether there are any tables.
    pub fn is_open(&self) -> bool {
        self.prober.is_some()
    }

    /// What has gone wrong in searches since the last call. Each fault is told only once.
    pub fn take_faults(&mut self) -> Vec<TablebaseError> {
        self.prober.iter().flat_map(|prober| prober.take_faults()).map(TablebaseError::Probe).collect()
    }

    fn prober_for(&self, position: &Position, depth: i32) -> Option<&Prober> {
        let prober = self.prober.as_deref()?;
        let pieces = position.occupied().count();
        let limit = self.piece_limit.min(prober.max_pieces());
        let is_covered = pieces < limit || (pieces == limit && depth >= self.probe_depth);
        (is_covered && position.castling_rooks().is_empty()).then_some(prober)
    }

    /// The result of a position whose halfmove clock is zero.
    #[inline(never)]
    pub(crate) fn probe_in_tree(&self, position: &Position, depth: i32) -> Option<Wdl> {
        let distance = self.prober_for(position, depth)?.distance_on_arrival(position)?;
        Some(self.result(distance, draws::MOST_PLIES_LEFT as i32))
    }

    fn result(&self, distance: i32, plies_left: i32) -> Wdl {
        match distance {
            _ if self.obeys_fifty_move_rule && distance.abs() > plies_left => Wdl::Draw,
            0 => Wdl::Draw,
            1.. => Wdl::Win,
            _ => Wdl::Loss,
        }
    }

    /// `None` if a table is missing.
    pub(crate) fn rank_root_move(
        &self,
        position: &Position,
        repetitions: &RepetitionStack,
        mv: Move,
    ) -> Option<Rank> {
        let mut distance = self.distance_of_move(position, repetitions, mv)?;
        let plies_left = if self.obeys_fifty_move_rule {
            draws::plies_left(position).max(1)
        } else {
            draws::MOST_PLIES_LEFT
        } as i32;
        let child = position.play_unchecked(mv);
        let is_on_the_edge =
            self.obeys_fifty_move_rule && distance.abs() == plies_left && child.halfmove_clock() > 0;
        let is_in_time = match self.prober.as_deref().filter(|_| is_on_the_edge) {
            Some(prober) => Countdown::new(prober).is_in_time(&child, distance < 0, plies_left as u32 - 1),
            None => Some(true),
        };
        distance += distance.signum() * i32::from(is_in_time == Some(false));
        // After a repetition, only the shortest way is sure not to run into a third.
        let is_urgent = distance.abs() + PLIES_OF_CAUTION > plies_left || repetitions.has_repeats();
        let urgency = if is_urgent { distance.abs() } else { 0 };
        let outcome = self.result(distance, plies_left);
        let plies_to_zeroing = (outcome != Wdl::Draw).then_some(distance.unsigned_abs());
        Some(Rank {
            // An open case lies between those that are in time and those that are not.
            order: distance.signum() * (CERTAIN - 2 * urgency - i32::from(is_in_time.is_none())),
            verdict: is_in_time.map(|_| TablebaseVerdict { outcome, plies_to_zeroing }),
        })
    }

    /// The same from the result tables alone, which take the halfmove clock to be zero.
    pub(crate) fn rank_by_result(
        &self,
        position: &Position,
        repetitions: &RepetitionStack,
        mv: Move,
    ) -> Option<Rank> {
        let prober = self.prober_for(position, i32::MAX)?;
        let child = position.play_unchecked(mv);
        let is_claimed = self.is_claimed(repetitions, &child) && !child.is_checkmate();
        let distance = if is_claimed { 0 } else { -prober.distance_on_arrival(&child)? };
        let outcome = self.result(distance, draws::MOST_PLIES_LEFT as i32);
        let is_sure = outcome == Wdl::Draw || !self.obeys_fifty_move_rule || child.halfmove_clock() <= 1;
        let verdict = is_sure.then_some(TablebaseVerdict { outcome, plies_to_zeroing: None });
        Some(Rank { order: distance.signum() * (CERTAIN - distance.abs()), verdict })
    }

    fn is_claimed(&self, repetitions: &RepetitionStack, child: &Position) -> bool {
        repetitions.times_seen(child) >= 2 || (self.obeys_fifty_move_rule && draws::plies_left(child) == 0)
    }

    /// Plies, counting this move, until the capture, pawn move or mate that keeps its result: positive for a
    /// win, negative for a loss, zero for a draw.
    fn distance_of_move(&self, position: &Position, repetitions: &RepetitionStack, mv: Move) -> Option<i32> {
        let prober = self.prober_for(position, i32::MAX)?;
        let child = position.play_unchecked(mv);
        Some(if child.is_checkmate() {
            1
        } else if child.halfmove_clock() == 0 {
            -prober.distance_on_arrival(&child)?
        } else if self.is_claimed(repetitions, &child) {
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
    #[cfg(feature = "syzygy")]
    #[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
    fn the_known_endings_agree_with_the_tables() {
        use tabiya_rules::{Color, Piece, Role, Setup, Square};

        let mut tables = Tablebases::default();
        tables.open(&format!("{}/syzygy", std::env::var("TABIYA_TEST_DATA").unwrap()));
        let mut rng = fastrand::Rng::with_seed(13);
        for extra in [None, Some(Role::Bishop), Some(Role::Pawn)] {
            let mut draws = 0;
            // Every placement of king and pawn against king, and some with one more piece.
            for index in 0..1 << 19 {
                let mut setup = Setup::default();
                let attacker = Color::ALL[rng.usize(..2)];
                let square = |shift: usize| Square::ALL[index >> shift & 63].relative_to(attacker);
                setup.board[rng.choice(Square::ALL).unwrap()] = extra.map(|role| Piece::new(attacker, role));
                for (shift, color, role) in
                    [(0, attacker, Role::Pawn), (6, attacker, Role::King), (12, !attacker, Role::King)]
                {
                    setup.board[square(shift)] = Some(Piece::new(color, role));
                }
                setup.side_to_move = if index >> 18 == 0 { attacker } else { !attacker };
                let Ok(position) = setup.build() else { continue };
                let is_known = crate::eval::endings::is_known_draw(&position);
                if is_known || (extra.is_none() && position.occupied().count() == 3) {
                    assert_eq!(tables.probe_in_tree(&position, 1) == Some(Wdl::Draw), is_known, "{position}");
                    draws += usize::from(
                        is_known && position.occupied().count() == 3 + u32::from(extra.is_some()),
                    );
                }
            }
            assert!(draws > 300, "{extra:?}: {draws}");
        }
    }

    #[test]
    fn drive_letters_and_spaces_survive_splitting() {
        assert_eq!(split_folders(r"C:\End Games;;D:/tb 5;"), [r"C:\End Games", "D:/tb 5"].map(PathBuf::from));
        assert_eq!(split_folders("/a:/b").len(), if cfg!(windows) { 1 } else { 2 });
    }
}
