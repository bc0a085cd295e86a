//! Why a move is bad, in one sentence that states only what its line shows.

use crate::rules::{Color, Move, Position, Role, Square};
use crate::{Combination, Judgement, Motif, Tactic};

use super::text;

/// How much of a line is quoted where it has no point to come to.
const QUOTED_PLIES: usize = 4;
const LONGEST_QUOTED_MATE: usize = 9;
const ROLES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];

pub(super) enum Explanation {
    /// It quotes the refutation.
    Allows(String),
    /// It quotes the best line.
    Misses(String),
}

pub(super) fn explain(judgement: &Judgement) -> Option<Explanation> {
    let Judgement { position, allowed, missed, refutation, best_line, .. } = judgement;
    let played = judgement.played.filter(|_| judgement.mark.is_some() || judgement.missed_mate.is_some())?;
    let after = position.play_unchecked(played);
    let us = judgement.mover();
    let allows_material = || {
        let booty =
            booty(position, &[&[played], &allowed.moves[..]].concat(), !us).filter(|_| allowed.gain > 0)?;
        let is_target = |tactic: &Tactic| matches!(tactic.targets[..], [(role, _)] if booty == format!("wins a {}", ROLES[role]));
        let booty = if allowed
            .tactics
            .first()
            .is_some_and(|tactic| tactic.motif == Motif::HangingPiece && is_target(tactic))
        {
            "wins it"
        } else {
            &booty
        };
        let opening = allowed.tactics.first().map_or("Loses material".to_owned(), allowing);
        Some(Explanation::Allows(format!("{opening}; {} {booty}.", text::numbered(&after, &allowed.moves))))
    };
    let misses_material = || {
        let booty = booty(position, &missed.moves, us).filter(|_| missed.gain > 0)?;
        let chance = missed.tactics.first().map_or("a gain of material".to_owned(), device);
        Some(Explanation::Misses(format!(
            "Misses {chance}; {} {booty}.",
            text::numbered(position, &missed.moves)
        )))
    };
    Some(if let Some(moves) = judgement.allowed_mate {
        Explanation::Allows(format!("Allows {}.", mate(&after, refutation, moves, allowed)))
    } else if let Some(moves) = judgement.missed_mate {
        Explanation::Misses(format!("Missed {}.", mate(position, best_line, moves, missed)))
    } else if missed.gain > allowed.gain {
        misses_material().or_else(allows_material).unwrap_or_else(|| by_line(judgement, &after))
    } else {
        allows_material().or_else(misses_material).unwrap_or_else(|| by_line(judgement, &after))
    })
}

pub(super) fn quote(position: &Position, line: &[Move]) -> String {
    text::numbered(position, &line[..line.len().min(QUOTED_PLIES)])
}

fn by_line(judgement: &Judgement, after: &Position) -> Explanation {
    let Judgement { refutation, score_before, score_after, .. } = judgement;
    Explanation::Allows(match (judgement.allowed_draw, refutation.is_empty()) {
        (Some(rule), true) => format!("The game is {rule}."),
        (Some(rule), false) => format!("After {} the game can be {rule}.", quote(after, refutation)),
        (None, true) => format!("The score goes from {score_before} to {score_after}."),
        (None, false) => format!(
            "After {} the score is {score_after} instead of {score_before}.",
            quote(after, refutation)
        ),
    })
}

fn mate(position: &Position, line: &[Move], moves: i32, combination: &Combination) -> String {
    let pattern = combination.motifs().into_iter().map(Motif::name).find(|name| name.ends_with("mate"));
    let pattern = pattern.map(|name| format!(" ({name})")).unwrap_or_default();
    if line.len() <= LONGEST_QUOTED_MATE {
        format!("mate in {moves}{pattern}: {}", text::numbered(position, line))
    } else {
        format!("mate in {moves}{pattern}, beginning {}", quote(position, line))
    }
}

fn targets(tactic: &Tactic) -> String {
    let name = |&(role, square): &(Role, Square)| format!("the {} on {square}", ROLES[role]);
    tactic.targets.iter().map(name).collect::<Vec<_>>().join(" and ")
}

fn allowing(tactic: &Tactic) -> String {
    match tactic.motif {
        Motif::HangingPiece => format!("Leaves {} unprotected", targets(tactic)),
        Motif::Pin if tactic.ply == 0 => format!("Leaves {} pinned", targets(tactic)),
        _ => format!("Allows {}", device(tactic)),
    }
}

fn device(tactic: &Tactic) -> String {
    let name = tactic.motif.name();
    let targets = targets(tactic);
    match tactic.motif {
        Motif::HangingPiece => format!("that {targets} is unprotected"),
        Motif::TrappedPiece => format!("the trapping of {targets}"),
        Motif::CapturingDefender => format!("the capture of a defender, {targets}"),
        Motif::DiscoveredAttack => format!("a {name} on {targets}"),
        _ if targets.is_empty() => format!("a {name}"),
        _ => format!("a {name} of {targets}"),
    }
}

/// What the moves bring `winner`, such as "wins a rook for a bishop", if they bring anything.
fn booty(start: &Position, moves: &[Move], winner: Color) -> Option<String> {
    let mut position = start.clone();
    let mut taken = [0i32; 6];
    let mut promotes = false;
    for &mv in moves {
        let is_ours = position.side_to_move() == winner;
        position.captured_by(mv).into_iter().for_each(|role| taken[role] += if is_ours { 1 } else { -1 });
        promotes |= is_ours && mv.promotion().is_some();
        position = position.play_unchecked(mv);
    }
    if taken[Role::Knight] == -taken[Role::Bishop] {
        taken[Role::Knight] = 0;
        taken[Role::Bishop] = 0;
    }
    let [won, given] = [1, -1].map(|sign| {
        let count = |role: Role| match sign * taken[role] {
            ..=0 => None,
            1 => Some(format!("a {}", ROLES[role])),
            several => Some(format!("{several} {}s", ROLES[role])),
        };
        Role::ALL.into_iter().rev().filter_map(count).collect::<Vec<_>>().join(" and ")
    });
    match (won.is_empty(), given.is_empty()) {
        _ if promotes => Some("promotes a pawn".to_owned()),
        (true, _) => None,
        (false, true) => Some(format!("wins {won}")),
        (false, false) => Some(format!("wins {won} for {given}")),
    }
}
