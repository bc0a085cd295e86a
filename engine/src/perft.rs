//! Counting the leaves of the move tree, to check and time the move generator.

use tabiya_rules::{Move, MoveList, MoveSet, Position};

use crate::{cpu::Cpu, search::Signals};

/// Deeper counts would never finish, or would overflow the stack on a line of forced moves.
pub(crate) const MAX_DEPTH: u32 = 64;

/// The total at `depth`, with each move's share passed to `report`. `None` if stopped.
pub(crate) fn divide(
    position: &Position,
    depth: u32,
    signals: &Signals,
    mut report: impl FnMut(Move, u64),
) -> Option<u64> {
    let Some(below) = depth.checked_sub(1) else { return Some(1) };
    let (cpu, mut total) = (Cpu::best(), 0);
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
            let (mut moves, mut leaves) = (MoveList::new(), 0);
            position.generate(MoveSet::All, &mut moves);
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
