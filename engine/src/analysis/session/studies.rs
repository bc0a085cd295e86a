//! The results in a session, and which of them answers a question.

use tabiya_rules::{Game, Move};

use crate::draws::{self, playable_prefix};
use crate::score::Score;
use crate::search::{Line, Report, SearchOptions};

/// How far up a game a new result is made known.
const LONGEST_WAY: usize = 64;

/// The result for one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// The position, with the moves that led to it.
    pub game: Game,
    /// The depth reached. It is 0 if the lines come from another network, and their scores mean nothing.
    pub depth: u32,
    /// Best first.
    pub lines: Vec<Line>,
    /// Whether a later position has been analysed since, which might change this result.
    pub is_outdated: bool,
    /// The first moves that were left out.
    pub(super) excluded: Vec<Move>,
}

/// A move from a position, on the way to one that has been analysed.
pub(super) type Step = (Game, Move);

impl Study {
    pub(super) fn forget_scores(&mut self) {
        self.depth = 0;
        self.is_outdated = true;
        self.lines
            .iter_mut()
            .for_each(|line| *line = Line::new(Score::DRAW, std::mem::take(&mut line.moves), 0));
    }

    /// The draw rules must see the same in both games, or a score would not carry over.
    fn is_of(&self, game: &Game, excluded: &[Move]) -> bool {
        let facts = |game: &Game| (game.position().key(), game.position().halfmove_clock());
        facts(&self.game) == facts(game)
            && self.excluded == excluded
            && draws::repeats_key(&self.game) == draws::repeats_key(game)
    }

    /// The moves from here to another position, if it is one move away or lies on one of the lines.
    fn way_to(&self, key: u64) -> Option<Vec<Move>> {
        let start = self.game.position();
        let along = |moves: &[Move]| {
            let mut position = start.clone();
            let last = moves.iter().position(|&mv| {
                position = position.play_unchecked(mv);
                position.key() == key
            });
            Some(moves[..=last?].to_vec())
        };
        start
            .legal_moves()
            .chunks(1)
            .find_map(along)
            .or_else(|| self.lines.iter().find_map(|line| along(&line.moves)))
    }
}

fn excluded(game: &Game, options: &SearchOptions) -> Vec<Move> {
    let legal = game.position().legal_moves();
    let others: Vec<_> = legal.iter().copied().filter(|mv| !options.only.contains(mv)).collect();
    if others.len() == legal.len() { Vec::new() } else { others }
}

/// The deepest result that still stands, and has the lines that are asked for.
pub(super) fn answer(studies: &[Study], game: &Game, options: &SearchOptions) -> Option<Report> {
    let excluded = excluded(game, options);
    let wanted = options.lines.min(game.position().count_legal_moves() - excluded.len());
    let is_playable = |line: &Line| playable_prefix(game, &line.moves).0 == line.moves.len();
    let fits = |study: &&Study| {
        !study.is_outdated
            && study.lines.len() >= wanted
            && study.is_of(game, &excluded)
            && study.lines.iter().all(is_playable)
    };
    let study = studies.iter().filter(fits).max_by_key(|study| study.depth)?;
    Some(Report { depth: study.depth, lines: study.lines[..wanted].to_vec(), ..Report::default() })
}

/// Adds a result in place of those that it surpasses. Returns the steps that lead to it from earlier positions,
/// whose results it puts in doubt.
pub(super) fn add(
    studies: &mut Vec<Study>,
    game: &Game,
    options: &SearchOptions,
    report: &Report,
) -> Vec<Step> {
    let depth = report.depth;
    let lines = report.lines.clone();
    let excluded = excluded(game, options);
    if depth <= options.resumed.depth || report.best_move().is_none() {
        return Vec::new();
    }
    studies
        .retain(|old| !(old.is_of(game, &excluded) && old.depth <= depth && old.lines.len() <= lines.len()));

    let mut steps = steps_of(Game::new(game.start().clone()), game.moves());
    let key = game.position().key();
    let played_through: Vec<_> = steps.iter().map(|(earlier, _)| earlier.position().key()).collect();
    for study in studies.iter_mut().filter(|study| study.game.position().key() != key) {
        if played_through.contains(&study.game.position().key()) {
            study.is_outdated = true;
        } else if let Some(way) = study.way_to(key) {
            study.is_outdated = true;
            steps.extend(steps_of(study.game.clone(), &way));
        }
    }
    studies.push(Study { game: game.clone(), depth, lines, is_outdated: false, excluded });
    steps
}

fn steps_of(mut game: Game, moves: &[Move]) -> Vec<Step> {
    let mut steps = Vec::new();
    for (index, &mv) in moves.iter().enumerate() {
        steps.extend((index + LONGEST_WAY >= moves.len()).then(|| (game.clone(), mv)));
        if game.play_on(mv).is_err() {
            break;
        }
    }
    steps
}
