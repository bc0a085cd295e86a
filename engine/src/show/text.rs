//! Lines, scores and rules in words.

use crate::rules::{Claim, Color, Ending, Game, Move, Position, dead};
use crate::{Judgement, Line, Progress, Score, Status, Wdl};

const HINTED_PLIES: usize = 4;

/// Each move in SAN, with the position in which it is played.
fn walk(start: &Position, moves: &[Move]) -> impl Iterator<Item = (Position, String)> {
    moves.iter().scan(start.clone(), |position, &mv| {
        let san = position.to_san(mv)?;
        let next = position.play_unchecked(mv);
        Some((std::mem::replace(position, next), san))
    })
}

/// The moves of a line in SAN.
pub fn sans(start: &Position, moves: &[Move]) -> Vec<String> {
    walk(start, moves).map(|(_, san)| san).collect()
}

/// Moves of one position in SAN.
pub(super) fn names(position: &Position, moves: &[Move]) -> Vec<String> {
    moves.iter().filter_map(|&mv| position.to_san(mv)).collect()
}

/// Items as in a sentence: `a, b and c`.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    match items.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// Someone's text with nothing left in it that a terminal would obey.
pub fn harmless(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// A line with its numbers, such as `12... Nf6 13. e5 Nd5`.
pub fn numbered(start: &Position, moves: &[Move]) -> String {
    let word = |(index, (position, san)): (usize, (Position, String))| match position.side_to_move() {
        Color::White => format!("{}. {san}", position.fullmove_number()),
        Color::Black if index == 0 => format!("{}... {san}", position.fullmove_number()),
        Color::Black => san,
    };
    walk(start, moves).enumerate().map(word).collect::<Vec<_>>().join(" ")
}

/// What settles a line, such as `  (drawn by stalemate)`, or nothing.
pub fn grounds(game: &Game, line: &Line) -> String {
    let us = game.position().side_to_move();
    let by_tables = line.tablebase.map(|verdict| {
        let distance = verdict.plies_to_zeroing.map(|plies| format!(", distance to zeroing {plies} plies"));
        match verdict.outcome {
            Wdl::Draw => "tablebase draw".to_owned(),
            outcome => format!(
                "tablebase win for {}{}",
                if outcome == Wdl::Win { us } else { !us },
                distance.unwrap_or_default()
            ),
        }
    });
    let grounds = line.drawing_rule(game).map(|rule| rule.to_string()).or(by_tables);
    grounds.map(|grounds| format!("  ({grounds})")).unwrap_or_default()
}

/// A score as PGN's `[%eval]` takes it.
pub(super) fn for_eval_command(score: Score) -> String {
    score.centipawns().map_or(score.to_string(), |centipawns| format!("{:.2}", f64::from(centipawns) / 100.0))
}

/// The best line's move and the reason for it: its mate, or else what is wrong with the next best move.
pub fn hint(position: &Position, best: &Line, rival: Option<&Judgement>) -> String {
    let advice = format!("Try {}", numbered(position, &best.moves[..best.moves.len().min(1)]));
    let score = best.score.for_white(position.side_to_move());
    let expected =
        format!("{score} after {}", numbered(position, &best.moves[..best.moves.len().min(HINTED_PLIES)]));
    match (best.score.moves_to_mate(), rival) {
        (Some(moves @ 1..), _) => {
            format!("{advice}, which mates in {moves}: {}.", numbered(position, &best.moves))
        }
        (_, None) => format!("{advice}, for {expected}."),
        (_, Some(rival)) => match rival.explanation().filter(|_| rival.is_faulty()) {
            Some(why) => {
                format!("{advice}, for {expected}. Even the next best, {}, falls short. {why}", rival.title())
            }
            None => format!("{advice}, for {expected}. {} is nearly as good.", rival.title()),
        },
    }
}

/// What to say of a [`Report`](crate::Report) that has a move and no score.
pub const NO_RESULT: &str = "No result: the search was stopped before it had a score.";

impl Progress {
    /// The words for news that a person must hear.
    pub fn notice(&self) -> Option<String> {
        match self {
            Self::SaveFailed(cause) => Some(format!(
                "cannot save the session: {cause}; the analysis goes on, and the save is tried again every second"
            )),
            Self::SavedAgain => Some("the session has been saved, and nothing is lost".to_owned()),
            _ => None,
        }
    }
}

impl Status {
    /// How the game stands and why, with the evidence for a win by forfeit.
    pub fn describe(&self) -> String {
        let Some(winner) = self.winner_by_forfeit else { return standing_in_full(&self.ruled) };
        let verdict = standing(&self.ruled);
        match &self.mating_line {
            Some(moves) => {
                format!("{verdict} {winner} could still mate: {}", numbered(self.game.position(), moves))
            }
            None if self.is_proven => format!("{verdict} {winner} could still mate."),
            None => format!(
                "The result is open: {winner} wins if {winner} could still mate, and else it is a draw. \
                 No such mate was found, but nor was it proved that there is none."
            ),
        }
    }
}

/// How the game stands, and who can no longer mate.
fn standing_in_full(game: &Game) -> String {
    let sides = Color::ALL.into_iter().filter(|&color| game.ending().is_none() && game.cannot_mate(color));
    let note = |color: Color| {
        format!(" {color} cannot mate, so {} would draw even by running out of time or resigning.", !color)
    };
    standing(game) + &sides.map(note).collect::<String>()
}

/// How the game stands and why, in a sentence or two.
pub fn standing(game: &Game) -> String {
    let position = game.position();
    let us = position.side_to_move();
    let clock = position.halfmove_clock();
    let Some(ending) = game.ending() else {
        let turn = format!("{us} to move{}.", if position.in_check() { ", in check" } else { "" });
        let mut text = if game.is_proven() {
            format!("The game goes on: {turn}")
        } else {
            format!(
                "It is open whether the position is dead: no mate was found, but nor was it proved that there is none. {turn}"
            )
        };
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
pub fn open_claims(game: &Game) -> Option<String> {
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
    let (mv, claim) = game.claim_by_naming()?;
    Some(format!("{us} may claim a draw by {claim}, by naming the move {}.", position.to_san(mv)?))
}
