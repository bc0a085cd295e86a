//! Reading Syzygy files, through `shakmaty-syzygy`. A missing or damaged table gives `None`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use shakmaty::{Bitboard, Board, ByColor, ByRole, CastlingMode, Chess, FromSetup, Setup};
use shakmaty_syzygy::{Dtz, Metric, ProbeError, SyzygyError, Tablebase};
use tabiya_rules::{Color, Position, Role};

use super::cache::CachedFiles;

pub(super) struct Prober {
    tables: Tablebase<Chess>,
    faults: Mutex<Faults>,
}

#[derive(Default)]
struct Faults {
    causes: HashSet<String>,
    untold: Vec<String>,
}

impl Default for Prober {
    fn default() -> Self {
        Self { tables: Tablebase::with_filesystem(Arc::new(CachedFiles::new())), faults: Mutex::default() }
    }
}

impl Prober {
    pub(super) fn add(&mut self, table: &Path) -> std::io::Result<()> {
        self.tables.add_file(table)
    }

    pub(super) fn take_faults(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock().unwrap_or_else(PoisonError::into_inner).untold)
    }

    /// A table that the user does not have is no fault.
    fn note(&self, error: &SyzygyError) {
        let SyzygyError::ProbeFailed { metric, material, error } = error else { return };
        let file = format!("{material}.{}", if *metric == Metric::Wdl { "rtbw" } else { "rtbz" });
        let (cause, fault) = match &**error {
            // A drive that has gone strikes table after table, and once is enough to tell.
            ProbeError::Read { error } if error.raw_os_error().is_some() => {
                (error.to_string(), format!("cannot read the table {file}: {error}"))
            }
            _ => (file.clone(), format!("the table {file} is damaged")),
        };
        let mut faults = self.faults.lock().unwrap_or_else(PoisonError::into_inner);
        if faults.causes.insert(cause) {
            faults.untold.push(fault);
        }
    }

    pub(super) fn max_pieces(&self) -> u32 {
        self.tables.max_pieces() as u32
    }

    /// From the result table, for a position just after a capture or pawn move: ±1 for a win or a loss, ±101
    /// for one that the fifty-move rule spoils, 0 for a draw.
    pub(super) fn distance_on_arrival(&self, position: &Position) -> Option<i32> {
        let result = self.tables.probe_wdl_after_zeroing(&convert(position)?);
        result.inspect_err(|error| self.note(error)).ok().map(|wdl| Dtz::before_zeroing(wdl).0)
    }

    /// From the distance table: plies to the next capture, pawn move or mate, negative when losing.
    pub(super) fn distance_to_zeroing(&self, position: &Position) -> Option<i32> {
        let distance = self.tables.probe_dtz(&convert(position)?);
        distance.inspect_err(|error| self.note(error)).ok().map(|dtz| dtz.ignore_rounding().0)
    }
}

fn convert(position: &Position) -> Option<Chess> {
    let [pawn, knight, bishop, rook, queen, king] = Role::ALL.map(|role| Bitboard(position.by_role(role).0));
    let [white, black] = Color::ALL.map(|color| Bitboard(position.by_color(color).0));
    let setup = Setup {
        board: Board::try_from_bitboards(
            ByRole { pawn, knight, bishop, rook, queen, king },
            ByColor { white, black },
        )
        .ok()?,
        turn: shakmaty::Color::from_white(position.side_to_move() == Color::White),
        ep_square: position.en_passant().map(|square| shakmaty::Square::new(square as u32)),
        ..Setup::empty()
    };
    Chess::from_setup(setup, CastlingMode::Standard)
        .map_or_else(|error| error.ignore_impossible_check().ok(), Some)
}
