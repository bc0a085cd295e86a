//! Checking the move numbers, which are all that shows a missing move when the rest happen to be legal.

use super::Fault;
use crate::{Color, Position};

/// A move that has a number before it.
#[derive(Clone, Copy)]
struct Numbered {
    line: usize,
    written: u32,
    side: Color,
    /// The plies by which the number is ahead of the move.
    lead: i64,
    ply: i64,
}

/// The numbers of one line of play.
#[derive(Default)]
pub(super) struct Numbering {
    numbered: Vec<Numbered>,
    /// The number that awaits its move, and whether it says that the move is Black's.
    pending: Option<(u32, bool)>,
    /// The line and the ply of the last move.
    last_move: (usize, i64),
}

/// Numbers that disagree with their moves.
pub(super) struct Disagreement {
    pub line: usize,
    pub fault: Fault,
    /// The numbers after it disagree too, so it is no slip of the pen.
    pub persists: bool,
}

fn ply(number: u32, is_black: bool) -> i64 {
    2 * i64::from(number) + i64::from(is_black)
}

impl Numbering {
    pub(super) fn number(&mut self, number: u32, is_black: bool) {
        self.pending = Some((number, is_black));
    }

    /// Notes a move that is played in `position`.
    pub(super) fn play(&mut self, position: &Position, line: usize) {
        let side = position.side_to_move();
        let actual = ply(position.fullmove_number(), side == Color::Black);
        self.last_move = (line, actual);
        let Some((written, has_ellipsis)) = self.pending.take() else { return };
        // Some people number Black's moves without the ellipsis.
        let is_black = has_ellipsis
            || (side == Color::Black
                && self.numbered.last().is_none_or(|last| last.written == written || last.ply == actual - 1));
        self.numbered.push(Numbered {
            line,
            written,
            side,
            lead: ply(written, is_black) - actual,
            ply: actual,
        });
    }

    /// The lead that the numbers keep from their start. After a FEN it may be any.
    pub(super) fn lead(&self) -> i64 {
        match self.numbered[..] {
            // The first is mistyped, or the side that moves first is numbered as White.
            [first, second, ..]
                if second.lead == 0 || (first.side == Color::Black && second.lead == first.lead - 1) =>
            {
                second.lead
            }
            [first, ..] => first.lead,
            [] => 0,
        }
    }

    /// The first place where the numbers leave `lead` and do not come straight back.
    pub(super) fn check(&self, lead: i64) -> Option<Disagreement> {
        let is_off = |index: usize| self.numbered.get(index).is_none_or(|numbered| numbered.lead != lead);
        let Some(index) = (0..self.numbered.len()).find(|&index| is_off(index) && is_off(index + 1)) else {
            return self.check_end();
        };
        let Numbered { line, written, side, ply, .. } = self.numbered[index];
        let later = &self.numbered[index + 1..];
        Some(Disagreement {
            line,
            fault: Fault::Numbering { written, side, number: ((ply + lead).max(2) / 2) as u32 },
            persists: index > 0 && !later.is_empty() && later.iter().all(|numbered| numbered.lead != lead),
        })
    }

    /// No later number shows a move too many at the end, but White's last move then has none.
    fn check_end(&self) -> Option<Disagreement> {
        let ((line, last_ply), [.., before, last]) = (self.last_move, &self.numbered[..]) else {
            return None;
        };
        let is_unnumbered =
            last.ply - before.ply <= 2 && last_ply == (last.ply | 1) + 1 && last.lead % 2 == 0;
        let fault = Fault::Syntax("the last move has no number, so a move before it may be doubled");
        is_unnumbered.then_some(Disagreement { line, fault, persists: false })
    }
}
