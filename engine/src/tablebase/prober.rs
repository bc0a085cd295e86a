//! Reading Syzygy files, through `shakmaty-syzygy`. A missing or damaged table gives `None`.

use std::path::Path;
use std::sync::Arc;

use shakmaty::{Bitboard, Board, ByColor, ByRole, CastlingMode, Chess, FromSetup, Setup};
use shakmaty_syzygy::{Dtz, Tablebase};
use tabiya_rules::{Color, Position, Role};

use super::cache::CachedFiles;

pub(super) struct Prober(Tablebase<Chess>);

impl Default for Prober {
    fn default() -> Self {
        Self(Tablebase::with_filesystem(Arc::new(CachedFiles::new())))
    }
}

impl Prober {
    pub(super) fn add(&mut self, table: &Path) -> std::io::Result<()> {
        self.0.add_file(table)
    }

    pub(super) fn max_pieces(&self) -> u32 {
        self.0.max_pieces() as u32
    }

    /// From the result table, for a position just after a capture or pawn move: ±1 for a win or a loss, ±101
    /// for one that the fifty-move rule spoils, 0 for a draw.
    pub(super) fn distance_on_arrival(&self, position: &Position) -> Option<i32> {
        let result = self.0.probe_wdl_after_zeroing(&convert(position)?);
        result.inspect_err(|error| log::debug!("{error}")).ok().map(|wdl| Dtz::before_zeroing(wdl).0)
    }

    /// From the distance table: plies to the next capture, pawn move or mate, negative when losing.
    pub(super) fn distance_to_zeroing(&self, position: &Position) -> Option<i32> {
        let distance = self.0.probe_dtz(&convert(position)?);
        distance.inspect_err(|error| log::debug!("{error}")).ok().map(|dtz| dtz.ignore_rounding().0)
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
