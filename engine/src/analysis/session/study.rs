//! One result, as callers see it and as it is stored.

use std::sync::Arc;

use tabiya_rules::pgn::Tag;
use tabiya_rules::{Game, Move, Position, Variant};

use super::format::{StoredLine, StoredStudy};
use super::key;
use crate::draws::playable_prefix;
use crate::engine::Conditions;
use crate::eval::wdl::Chances;
use crate::score::{MAX_PLY, Score};
use crate::search::{Line, Report};
use crate::tablebase::{TablebaseVerdict, Wdl};

/// The result of one search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// The position, with the moves that led to it.
    pub game: Game,
    /// The tags of the first game with that start that the session [was given](crate::Session::keep_tags).
    pub tags: Arc<[Tag]>,
    /// The depth reached. It is 0 if an earlier release has dropped the scores, which then mean nothing.
    pub depth: u32,
    /// Best first.
    pub lines: Vec<Line>,
    /// The first moves that were left out.
    pub excluded: Vec<Move>,
    /// What gave the scores.
    pub conditions: Conditions,
    /// Whether that is another network, or another version of Tabiya, than the one that opened the session.
    pub is_by_other_evaluator: bool,
    /// The best line by minimax through the positions below, where that is not this search's own.
    pub backed_up: Option<Line>,
    /// Whether a line below has refuted the result, and nothing has taken its place yet.
    pub is_outdated: bool,
}

pub(super) fn store(game: &Game, conditions: Conditions, excluded: &[Move], report: &Report) -> StoredStudy {
    let line = |line: &Line| StoredLine {
        score: line.score.to_stored(0),
        selective_depth: line.selective_depth as u8,
        moves: store_moves(&line.moves),
        chances: Some((line.chances.wins as u16, line.chances.losses as u16)),
        tablebase: line.tablebase.map(|verdict| (verdict.outcome as u8, verdict.plies_to_zeroing)),
    };
    StoredStudy {
        key: key::of_game(game),
        evaluator: conditions.evaluator,
        tables: conditions.tables,
        fen: game.start().to_string(),
        is_chess960: game.start().variant() == Variant::Chess960,
        moves: store_moves(game.moves()),
        excluded: store_moves(excluded),
        depth: report.depth as u8,
        lines: report.lines.iter().map(line).collect(),
    }
}

fn store_moves(moves: &[Move]) -> Vec<u16> {
    moves.iter().map(|mv| mv.to_bits()).collect()
}

pub(super) fn load_moves(moves: &[u16]) -> Vec<Move> {
    moves.iter().map_while(|&bits| Move::from_bits(bits)).collect()
}

pub(super) fn load_score(score: i16, plies_left: u32) -> Option<Score> {
    let score = Score::from_stored(score, 0, plies_left)?;
    Some(if score.is_decisive() { score } else { Score::evaluation(score.units()) })
}

pub(super) fn conditions_of(stored: &StoredStudy) -> Conditions {
    Conditions { evaluator: stored.evaluator, tables: stored.tables }
}

pub(super) fn game_of(stored: &StoredStudy) -> Option<Game> {
    let variant = if stored.is_chess960 { Variant::Chess960 } else { Variant::Standard };
    let mut game = Game::new(Position::from_fen(&stored.fen, variant).ok()?);
    load_moves(&stored.moves).into_iter().try_for_each(|mv| game.play_on(mv)).ok()?;
    Some(game)
}

/// The lines, if the draw rules let all of them be played out in this game.
pub(super) fn lines_in(game: &Game, stored: &StoredStudy) -> Option<Vec<Line>> {
    let line = |stored: &StoredLine| {
        let moves = load_moves(&stored.moves);
        let is_playable = !moves.is_empty() && playable_prefix(game, &moves).0 == moves.len();
        let line = Line::new(load_score(stored.score, MAX_PLY as u32)?, moves, stored.selective_depth.into());
        let verdict = |(outcome, plies_to_zeroing): (u8, _)| {
            let outcome = *[Wdl::Loss, Wdl::Draw, Wdl::Win].get(usize::from(outcome))?;
            Some(TablebaseVerdict { outcome, plies_to_zeroing })
        };
        let chances = |(wins, losses): (u16, u16)| {
            let [wins, losses] = [wins, losses].map(u32::from);
            Some(Chances { wins, draws: 1000u32.checked_sub(wins + losses)?, losses })
        };
        is_playable.then(|| Line {
            chances: stored.chances.and_then(chances).unwrap_or(line.chances),
            tablebase: stored.tablebase.and_then(verdict),
            ..line
        })
    };
    stored.lines.iter().map(line).collect::<Option<Vec<_>>>().filter(|lines| !lines.is_empty())
}
