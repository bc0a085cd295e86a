//! The play after a key, as problemists give it: the threat, and each defence that parries it.

use tabiya_rules::{Move, Position};

use super::prover::{Solver, Stopped};

/// After so many of the attacker's moves only the longest defence is followed, or the tree would be unreadable.
const MOVES_IN_FULL: u32 = 2;

/// A move of the side that mates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attack {
    /// The move.
    pub mv: Move,
    /// The moves that would mate soonest if the defender could pass. A check and a waiting move have none.
    pub threats: Vec<Move>,
    /// The replies that parry every threat. From the third move on, only the one that holds out longest.
    pub defences: Vec<Defence>,
}

/// A reply, and how it is met.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Defence {
    /// The reply.
    pub mv: Move,
    /// A move that mates soonest.
    pub answer: Attack,
    /// The other moves that mate as soon.
    pub duals: Vec<Move>,
}

/// The play after `mv`, which mates in `moves` and follows `earlier` moves of the attacker's.
pub(super) fn after(
    solver: &mut Solver,
    position: &Position,
    mv: Move,
    moves: u32,
    earlier: u32,
) -> Result<Attack, Stopped> {
    let position = position.play_unchecked(mv);
    let is_in_full = earlier < MOVES_IN_FULL;
    let mut threats = Vec::new();
    let mut threat_length = 0;
    if let Some(passed) = position.pass().filter(|_| is_in_full)
        && let Some(length) = shortest(solver, &passed, moves - 1)?
    {
        threats = mating(solver, &passed, &passed.legal_moves(), length)?;
        threat_length = length;
    }

    let mut replies = Vec::new();
    for reply in position.legal_moves() {
        let next = position.play_unchecked(reply);
        if mating(solver, &next, &threats, threat_length)?.is_empty() {
            replies.extend(shortest(solver, &next, moves - 1)?.map(|length| (reply, next, length)));
        }
    }
    replies.sort_by_key(|&(_, _, length)| std::cmp::Reverse(length));
    replies.truncate(if is_in_full { usize::MAX } else { 1 });

    let mut defences = Vec::new();
    for (reply, next, length) in replies {
        if let [first, duals @ ..] = &mating(solver, &next, &next.legal_moves(), length)?[..] {
            let answer = after(solver, &next, *first, length, earlier + 1)?;
            defences.push(Defence { mv: reply, answer, duals: duals.to_vec() });
        }
    }
    Ok(Attack { mv, threats, defences })
}

fn shortest(solver: &mut Solver, position: &Position, most: u32) -> Result<Option<u32>, Stopped> {
    for length in 1..=most {
        if solver.can_mate(position, length)? {
            return Ok(Some(length));
        }
    }
    Ok(None)
}

/// Those of the candidates that are legal and mate in `length`.
fn mating(
    solver: &mut Solver,
    position: &Position,
    candidates: &[Move],
    length: u32,
) -> Result<Vec<Move>, Stopped> {
    let mut found = Vec::new();
    for &mv in candidates {
        if position.is_legal(mv) && solver.is_lost(&position.play_unchecked(mv), length - 1)? {
            found.push(mv);
        }
    }
    Ok(found)
}
