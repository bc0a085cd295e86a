//! A session's results as callers see them.

use std::collections::HashMap;
use std::sync::Arc;

use tabiya_rules::Game;
use tabiya_rules::pgn::Tag;

use super::backup::Backup;
use super::format::StoredStudy;
use super::search;
use super::studies::Studies;
use super::study::{self, Study};
use crate::engine::Conditions;
use crate::search::Signals;

pub(super) struct Listing<'a> {
    studies: &'a Studies,
    evaluator: u32,
    tags: HashMap<&'a str, Arc<[Tag]>>,
    backups: HashMap<Conditions, Backup>,
}

impl<'a> Listing<'a> {
    /// `evaluator` is the one in use.
    pub(super) fn new(studies: &'a Studies, evaluator: u32) -> Self {
        let tags =
            |tags: &[(String, String)]| tags.iter().map(|(name, value)| Tag::new(name, value)).collect();
        let tags = studies.games.iter().map(|game| (game.fen.as_str(), tags(&game.tags))).collect();
        Self { studies, evaluator, tags, backups: HashMap::new() }
    }

    /// The oldest first.
    pub(super) fn all(mut self) -> Vec<Study> {
        self.studies
            .all()
            .into_iter()
            .filter_map(|stored| self.study(study::game_of(stored)?, stored))
            .collect()
    }

    pub(super) fn study(&mut self, game: Game, stored: &StoredStudy) -> Option<Study> {
        let conditions = study::conditions_of(stored);
        let excluded = study::load_moves(&stored.excluded);
        let lines = study::lines_in(&game, stored)?;
        let backup =
            self.backups.entry(conditions).or_insert_with(|| Backup::new(conditions, Signals::new()));
        let moves: Vec<_> =
            game.position().legal_moves().into_iter().filter(|mv| !excluded.contains(mv)).collect();
        let best = search::answer(&backup.knowledge(self.studies, &game), &moves, 1)
            .and_then(|mut best| best.lines.pop());
        Some(Study {
            tags: self.tags.get(stored.fen.as_str()).cloned().unwrap_or_default(),
            depth: stored.depth.into(),
            is_by_other_evaluator: conditions.evaluator != self.evaluator,
            is_outdated: best.is_none() && stored.depth > 0,
            backed_up: best.filter(|best| *best != lines[0]),
            game,
            lines,
            excluded,
            conditions,
        })
    }
}
