//! Lines, scores and rules in words.

use tabiya_rules::{Claim, Color, Ending, Game, Move, Position, dead};

use crate::eval::wdl::Shown;
use crate::score::Score;
use crate::search::Line;

/// A score of the side to move, from White's side.
pub(super) fn for_white(position: &Position, score: Score) -> Score {
    [score, -score][position.side_to_move()]
}

pub(super) fn shown_for_white(position: &Position, score: Score) -> Shown {
    for_white(position, score).into()
}

/// Each move in SAN, with the position in which it is played.
fn walk(start: &Position, moves: &[Move]) -> impl Iterator<Item = (Position, String)> {
    moves.iter().scan(start.clone(), |position, &mv| {
        let (san, next) = (position.to_san(mv)?, position.play_unchecked(mv));
        Some((std::mem::replace(position, next), san))
    })
}

pub(super) fn sans(start: &Position, moves: &[Move]) -> Vec<String> {
    walk(start, moves).map(|(_, san)| san).collect()
}

/// Such as `12... Nf6 13. e5 Nd5`.
pub(super) fn numbered(start: &Position, moves: &[Move]) -> String {
    let word = |(index, (position, san)): (usize, (Position, String))| match position.side_to_move() {
        Color::White => format!("{}. {san}", position.fullmove_number()),
        Color::Black if index == 0 => format!("{}... {san}", position.fullmove_number()),
        Color::Black => san,
    };
    walk(start, moves).enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// The rule by which a line with a drawn score ends, if one does.
pub(super) fn drawing_rule(game: &Game, line: &Line) -> Option<Ending> {
    if line.score != Score::DRAW || line.moves.is_empty() {
        return None;
    }
    let mut end = game.clone();
    line.moves.iter().try_for_each(|&mv| end.play_on(mv)).ok()?;
    // The search stops a line at its first repetition, since that can be repeated again.
    let repetition = (end.occurrences() >= 2).then_some(Claim::ThreefoldRepetition);
    end.ending().or(end.claims().first().copied().or(repetition).map(Ending::Claimed))
}

/// How the game stands and why, in a sentence or two.
pub(super) fn standing(game: &Game) -> String {
    let position = game.position();
    let (us, clock) = (position.side_to_move(), position.halfmove_clock());
    let Some(ending) = game.ending() else {
        let mut text =
            format!("The game goes on: {us} to move{}.", if position.in_check() { ", in check" } else { "" });
        text.extend(open_claims(game).map(|claims| format!(" {claims}")));
        return text;
    };
    let reason = match ending {
        Ending::Checkmate(_) => format!(": {us} is in check and has no legal move"),
        Ending::Stalemate => format!(": {us} has no legal move and is not in check"),
        Ending::DeadPosition if position.has_insufficient_material() => {
            ": neither side has the material to mate".to_owned()
        }
        Ending::DeadPosition if dead::is_evident(position) => {
            ": the pawns are locked, and no piece can ever give mate".to_owned()
        }
        Ending::DeadPosition => ": no sequence of legal moves leads to mate".to_owned(),
        Ending::SeventyFiveMoves => {
            format!(": {clock} half-moves have passed without a capture or a pawn move")
        }
        Ending::FivefoldRepetition => format!(": this position has occurred {} times", game.occurrences()),
        _ => String::new(),
    };
    format!("The game is over, {}, {ending}{reason}.", ending.result())
}

/// The draws that the side to move can claim, now or by naming a move.
pub(super) fn open_claims(game: &Game) -> Option<String> {
    let position = game.position();
    let us = position.side_to_move();
    let grounds = |claim| match claim {
        Claim::FiftyMoves => {
            format!("{claim} ({} half-moves without a capture or a pawn move)", position.halfmove_clock())
        }
        _ => format!("{claim} (this position has occurred {} times)", game.occurrences()),
    };
    let claims: Vec<_> = game.claims().into_iter().map(grounds).collect();
    if !claims.is_empty() {
        return Some(format!("{us} may claim a draw by {}.", claims.join(" or by ")));
    }
    let (mv, claim) = claim_by_naming(game)?;
    Some(format!("{us} may claim a draw by {claim}, by naming the move {}.", position.to_san(mv)?))
}

pub(super) fn claim_by_naming(game: &Game) -> Option<(Move, Claim)> {
    game.position().legal_moves().into_iter().find_map(|mv| Some((mv, *game.claims_with(mv).first()?)))
}
