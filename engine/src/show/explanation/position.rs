//! The positional reasons in words: a headline, the line, and what can be seen on the board at its end.

use super::{ROLES, Scene, piece, worth};
use crate::rules::{Position, Role, Square};
use crate::show::text::{listed, numbered};
use crate::{Fact, Wdl};

pub(super) fn sentence(scene: &Scene) -> String {
    let headline = headlines(&scene.reason.fact)[usize::from(scene.reason.missed)];
    let line = scene.quoted();
    let when = if line.is_empty() { String::new() } else { format!("after {line} ") };
    format!("{headline}: {when}{}.", statement(scene))
}

/// For what a move allows, and for what it misses.
fn headlines(fact: &Fact) -> [&'static str; 2] {
    match fact {
        Fact::OpenedKing => ["Lets the king's cover be broken", "Misses a chance to open the king"],
        Fact::KingAttack => ["Lets the attackers in", "Misses an attack on the king"],
        Fact::Liquidation { is_lost: true, .. } => {
            ["Goes into a bad ending", "Misses a trade into a good ending"]
        }
        Fact::Liquidation { .. } => ["Goes into a level ending", "Misses a trade into a level ending"],
        Fact::Simplification { .. } => ["Allows a trade while behind", "Misses a trade while ahead"],
        Fact::QueensOff => ["Lets the pressure go", "Misses a way out of the pressure"],
        Fact::TableResult { after: Wdl::Draw, .. } => ["Lets the win go"; 2],
        Fact::TableResult { .. } => ["Loses the ending"; 2],
        Fact::Opposition => ["Gives up the opposition", "Misses the opposition"],
        Fact::KeySquare => ["Gives up a key square", "Misses a key square"],
        Fact::KingInvasion => ["Lets the king in", "Misses a way in for the king"],
        Fact::DoubledPawns | Fact::IsolatedPawn => {
            ["Weakens the pawns", "Misses a chance to weaken the pawns"]
        }
        Fact::KingMarch => ["Lets the king come forward", "Misses a chance to activate the king"],
        Fact::Majority { .. } => {
            ["Lets the pawn majority advance", "Misses the advance of the pawn majority"]
        }
        Fact::PawnBreak => ["Allows a pawn break", "Misses a pawn break"],
        Fact::PieceEntry => ["Lets a piece in", "Misses a way in for a piece"],
        Fact::Cramped { .. } => ["Leaves the pieces passive", "Misses more active play"],
        Fact::TiedDown => ["Lets a piece be tied down", "Misses a chance to tie a piece down"],
        Fact::Threat { .. } => ["Cedes the initiative", "Misses the initiative"],
        Fact::Pinned => ["Allows a pin", "Misses a pin"],
        Fact::BadTrade => ["Trades an active piece"; 2],
        Fact::NewPassedPawn => ["Concedes a passed pawn", "Misses a passed pawn"],
        Fact::AdvancedPassedPawn => ["Lets a passed pawn run", "Misses a chance to run the passed pawn"],
        Fact::Outpost => ["Concedes an outpost", "Misses an outpost"],
        Fact::OpenFile => ["Concedes an open file", "Misses an open file"],
        Fact::SeventhRank => ["Lets a rook in", "Misses a way in for a rook"],
        Fact::ShutInBishop => ["Lets a bishop be shut in", "Misses a chance to shut in a bishop"],
        Fact::BishopPair => ["Concedes the bishop pair", "Misses the bishop pair"],
        Fact::LostTime => ["Loses time", "Misses a gain of time"],
        Fact::RoundTrip => ["Loses time"; 2],
        Fact::HelpedDevelopment => ["Helps the opponent to develop"; 2],
        Fact::LostCastling => ["Loses the right to castle", "Misses a chance to stop castling"],
        Fact::Undeveloped => ["Falls behind in development", "Misses a lead in development"],
        Fact::Mate { .. } | Fact::Material { .. } | Fact::Draw { .. } | Fact::UnclaimedDraw(_) => {
            unreachable!("these have sentences of their own")
        }
    }
}

fn statement(scene: &Scene) -> String {
    let squares = &scene.reason.squares[..];
    let victim = scene.victim();
    let gainer = !victim;
    let end = scene.end();
    let all = listed(squares.iter().map(Square::to_string));
    let pieces = |squares: &[Square]| pieces_on(&end, squares);
    let one_or_more =
        |one: &str, more: &str| if squares.len() == 1 { one.to_owned() } else { more.to_owned() };
    match (&scene.reason.fact, squares) {
        (Fact::OpenedKing | Fact::KingAttack, [king, attackers @ ..]) => {
            let verb = if attackers.len() == 1 { "bears" } else { "bear" };
            format!("{} {verb} down on {victim}'s king on {king}", pieces(attackers))
        }
        (&Fact::Liquidation { role, is_lost, .. }, _) => {
            let verdict =
                if is_lost { format!("clearly better for {gainer}") } else { "about level".to_owned() };
            format!("the {} is {verdict}", ending(role))
        }
        (&Fact::TableResult { before, after, .. }, _) => {
            let [before, after] = [before, after].map(|result| ["lost", "drawn", "won"][result as usize]);
            format!("by the endgame tables the position was {before} for {victim}, and is now {after}")
        }
        (&Fact::Simplification { deficit, .. }, _) => {
            format!("{gainer} is {} ahead, with fewer pieces left to resist", worth(deficit))
        }
        (Fact::QueensOff, _) => format!("the queens are off, which eases {gainer}'s defence"),
        (Fact::TiedDown, &[attacker, pawn, defender]) => {
            let [attacker, defender] = [attacker, defender].map(|square| pieces(&[square]));
            format!("{defender} has to guard the pawn on {pawn} against {attacker}")
        }
        (Fact::Threat { moves, gain, .. }, _) => {
            let threat = end.pass().map(|passed| numbered(&passed, moves)).unwrap_or_default();
            format!("{gainer} threatens {threat}, which would win {}", worth(*gain))
        }
        (Fact::Pinned, &[pinner, pinned, behind]) => {
            let [pinner, pinned, behind] = [pinner, pinned, behind].map(|square| pieces(&[square]));
            format!("{pinner} pins {pinned} to {behind}")
        }
        (Fact::Opposition, [taker, other]) => {
            format!("{gainer}'s king on {taker} faces the king on {other}, with {victim} to move")
        }
        (Fact::KeySquare, [king, pawn]) => {
            format!("{gainer}'s king stands on {king}, a key square of the pawn on {pawn}")
        }
        (Fact::KingInvasion, _) => format!("{gainer}'s king on {all} attacks an unprotected pawn"),
        (Fact::PawnBreak | Fact::PieceEntry, [attacker, targets @ ..]) => {
            format!("{} attacks {}", pieces(&[*attacker]), pieces(targets))
        }
        (Fact::BadTrade, &[given, taken]) => {
            let [given, taken] = [given, taken].map(|square| pieces_on(scene.start, &[square]));
            format!("{given} has gone for {taken}, which had fewer squares")
        }
        (Fact::Cramped { scope, other_scope, .. }, _) => {
            format!("{gainer}'s pieces have {other_scope} squares to {victim}'s {scope}")
        }
        (Fact::KingMarch, _) => format!("{gainer}'s king has reached {all}"),
        (Fact::Majority { opposing, .. }, _) => {
            format!("{gainer} has pawns on {all} against {victim}'s {opposing} on that wing")
        }
        (Fact::DoubledPawns, _) => format!("{victim} has doubled pawns on {all}"),
        (Fact::IsolatedPawn, _) => {
            format!("{victim} has {} on {all}", one_or_more("an isolated pawn", "isolated pawns"))
        }
        (Fact::NewPassedPawn | Fact::AdvancedPassedPawn, _) => {
            format!("{gainer} has {} on {all}", one_or_more("a passed pawn", "passed pawns"))
        }
        (Fact::Outpost, _) => {
            format!("no pawn can drive {gainer}'s {} from {all}", one_or_more("knight", "knights"))
        }
        (Fact::OpenFile, _) => format!(
            "{gainer}'s {} on {all} {} an open file",
            one_or_more("rook", "rooks"),
            one_or_more("holds", "hold")
        ),
        (Fact::SeventhRank, _) => {
            format!("{gainer} has {} on {all}, on {victim}'s second rank", one_or_more("a rook", "rooks"))
        }
        (Fact::ShutInBishop, _) => {
            format!("pawns hem in {victim}'s {} on {all}", one_or_more("bishop", "bishops"))
        }
        (Fact::BishopPair, _) => format!("only {gainer} has both bishops"),
        (Fact::LostTime, [from, _]) => {
            let role = end.piece_at(squares[1]).map_or("piece", |piece| ROLES[piece.role()]);
            format!("{victim}'s {role} has been chased from {from}")
        }
        (Fact::RoundTrip, &[home, _]) => format!("{} is back where it came from", pieces(&[home])),
        (Fact::HelpedDevelopment, _) => format!("{} has come out for free", pieces(squares)),
        (Fact::LostCastling, _) => format!("{victim}'s king is left on {all}, and cannot castle"),
        _ => format!("{victim} still has {} at home", pieces(squares)),
    }
}

fn pieces_on(position: &Position, squares: &[Square]) -> String {
    listed(squares.iter().filter_map(|&square| Some(piece(position.piece_at(square)?.role(), square))))
}

fn ending(role: Option<Role>) -> String {
    role.map_or("ending".to_owned(), |role| format!("{} ending", ROLES[role]))
}
