//! Won and lost material, in words.

use super::{ROLES, Scene, piece, worth};
use crate::rules::{Role, Square};
use crate::show::text::listed;
use crate::{Means, Motif, Tactic};

const MINORS: [Role; 2] = [Role::Knight, Role::Bishop];

pub(super) fn sentence(
    scene: &Scene,
    means: Option<&Means>,
    anyway: i32,
    was_threatened: bool,
    cornered_knight: Option<Square>,
) -> String {
    let mut booty = booty(scene);
    if let Some(Means::Unprotected(role, _) | Means::Outnumbered(role, _) | Means::CheaperAttacker(role, _)) =
        means
    {
        let wins = |role: Role| booty == format!("wins a {}", ROLES[role]);
        if wins(*role) {
            booty = "wins it".to_owned();
        } else if MINORS.contains(role) && MINORS.into_iter().any(wins) {
            // A trade on the way has turned the knight into a bishop, or the reverse.
            booty = "wins a piece".to_owned();
        }
    }
    let head = match (scene.reason.missed, was_threatened) {
        (true, _) => format!("Misses {}", missed(means)),
        (false, true) => format!("Ignores a threat, and {}", allowed(scene, means).to_lowercase()),
        (false, false) => allowed(scene, means),
    };
    let other = if scene.reason.missed { "the move played" } else { "the best move allows" };
    // What the other line gives up is worth a word only if it is much of the gain.
    let surplus = (scene.reason.gain())
        .filter(|&gain| 2 * anyway >= gain)
        .map(|gain| format!(": {} more than {other}", worth(gain - anyway)));
    let doubt =
        cornered_knight.map(|corner| format!(", though {} may not get out", piece(Role::Knight, corner)));
    format!("{head}; {} {booty}{}{}.", scene.quoted(), surplus.unwrap_or_default(), doubt.unwrap_or_default())
}

fn allowed(scene: &Scene, means: Option<&Means>) -> String {
    let played = scene.reason.line[0];
    let puts = |role, square| match played.to() == square {
        true => format!("Puts {}", piece(role, square)),
        false => format!("Leaves {}", piece(role, square)),
    };
    match means {
        Some(&Means::Unprotected(role, square)) if played.to() == square => {
            format!("{}, where nothing protects it", puts(role, square))
        }
        Some(&Means::Unprotected(role, square)) => format!("{} unprotected", puts(role, square)),
        Some(&Means::CheaperAttacker(role, square)) => {
            format!("{} within reach of a cheaper piece", puts(role, square))
        }
        Some(&Means::Outnumbered(role, square)) => {
            format!("{} with more attackers than defenders", puts(role, square))
        }
        Some(&Means::Recapture(role, square)) => format!("Gives up {} for too little", piece(role, square)),
        Some(Means::Tactic(tactic)) if tactic.motif == Motif::Pin => format!("Runs into {}", device(tactic)),
        Some(Means::Tactic(tactic)) => format!("Allows {}", device(tactic)),
        None => "Loses material".to_owned(),
    }
}

fn missed(means: Option<&Means>) -> String {
    match means {
        Some(&Means::Unprotected(role, square)) => format!("that {} is unprotected", piece(role, square)),
        Some(&Means::CheaperAttacker(role, square)) => {
            format!("that a cheaper piece can take {}", piece(role, square))
        }
        Some(&Means::Outnumbered(role, square)) => {
            format!("that {} has more attackers than defenders", piece(role, square))
        }
        Some(Means::Tactic(tactic)) => device(tactic),
        Some(Means::Recapture(..)) | None => "a gain of material".to_owned(),
    }
}

fn device(tactic: &Tactic) -> String {
    let name = tactic.motif.name();
    let targets = listed(tactic.targets.iter().map(|&(role, square)| piece(role, square)));
    match tactic.motif {
        Motif::TrappedPiece => format!("the trapping of {targets}"),
        Motif::CapturingDefender => format!("the capture of a defender, {targets}"),
        Motif::DiscoveredAttack => format!("a {name} on {targets}"),
        _ if targets.is_empty() => format!("a {name}"),
        _ => format!("a {name} of {targets}"),
    }
}

/// What the whole line brings the winner, the move played included, such as "wins a rook for a bishop".
fn booty(scene: &Scene) -> String {
    let winner = !scene.victim();
    let mut position = scene.start.clone();
    let mut taken = [0i32; 6];
    let mut promotions = [0; 2];
    for &mv in &scene.reason.line {
        let mover = position.side_to_move();
        position
            .captured_by(mv)
            .into_iter()
            .for_each(|role| taken[role] += if mover == winner { 1 } else { -1 });
        promotions[mover] += i32::from(mv.promotion().is_some());
        position = position.play_unchecked(mv);
    }
    // Where a pawn is promoted, the men that are taken do not tell the gain.
    if promotions != [0; 2] {
        let deed = if promotions[winner] > 0 { "promotes a pawn, and comes out" } else { "comes out" };
        return format!("{deed} {} better off", worth(scene.reason.gain().unwrap_or_default()));
    }
    let traded = taken[Role::Knight].abs().min(taken[Role::Bishop].abs());
    if taken[Role::Knight] * taken[Role::Bishop] < 0 {
        for role in MINORS {
            taken[role] -= traded * taken[role].signum();
        }
    }
    let [won, given] = [1, -1].map(|sign| {
        let count = |role: Role| match sign * taken[role] {
            ..=0 => None,
            1 => Some(format!("a {}", ROLES[role])),
            several => Some(format!("{several} {}s", ROLES[role])),
        };
        listed(Role::ALL.into_iter().rev().filter_map(count))
    });
    if given.is_empty() { format!("wins {won}") } else { format!("wins {won} for {given}") }
}
