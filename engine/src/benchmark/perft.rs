//! Counting the leaves of the move tree, to check and time the move generator.

use tabiya_rules::{Move, MoveList, MoveSet, Position};

use crate::platform::{self, cpu::Cpu};
use crate::search::Signals;

/// The deepest count. A deeper one would never finish, or would overflow the stack on a line of forced moves.
pub const MAX_PERFT_DEPTH: u32 = 64;

/// Counts the leaves of the move tree at `depth`, and passes each move's share to `report`.
/// `None` if it was stopped, or `depth` is over [`MAX_PERFT_DEPTH`].
pub fn perft(
    position: &Position,
    depth: u32,
    signals: &Signals,
    mut report: impl FnMut(Move, u64),
) -> Option<u64> {
    if depth > MAX_PERFT_DEPTH {
        return None;
    }
    let Some(below) = depth.checked_sub(1) else { return Some(1) };
    let cpu = Cpu::best();
    let mut total = 0;
    for mv in position.legal_moves() {
        let child = position.play_unchecked(mv);
        let leaves = match below {
            0 => 1,
            1 => child.count_legal_moves() as u64,
            _ => count(cpu, &child, below, signals),
        };
        if signals.is_stopped() {
            return None;
        }
        report(mv, leaves);
        total += leaves;
    }
    Some(total)
}

/// For a depth of 2 or more. The last ply is counted without being played.
fn count(cpu: Cpu, position: &Position, depth: u32, signals: &Signals) -> u64 {
    cpu.run(
        #[inline(always)]
        || {
            let mut moves = MoveList::new();
            let mut leaves = 0;
            position.generate(MoveSet::All, &mut moves);
            if depth > 2 {
                platform::let_host_run();
            }
            for &mv in &moves {
                let child = position.play_unchecked(mv);
                if depth == 2 {
                    leaves += child.count_legal_moves() as u64;
                } else if !signals.is_stopped() {
                    leaves += count(cpu, &child, depth - 1, signals);
                }
            }
            leaves
        },
    )
}
