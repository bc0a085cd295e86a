//! A session's results in words.

use super::text;
use crate::{Line, Study};

/// Of a line in a list.
const PLIES_SHOWN: usize = 8;

impl Study {
    /// What sets its scores apart from a plain search with the network in use, if anything does.
    pub fn origin(&self) -> Option<&'static str> {
        match (self.is_by_other_evaluator, self.conditions.tables != 0) {
            (true, true) => Some("by another network or version, with endgame tables"),
            (true, false) => Some("by another network or version"),
            (false, true) => Some("with endgame tables"),
            (false, false) => None,
        }
    }

    /// One line that says what a search under other conditions has found.
    pub fn describe(&self) -> String {
        let origin = self.origin().unwrap_or("without endgame tables");
        format!("stored at depth {} {origin}: {}", self.depth, self.scored(&self.lines[0]).trim_start())
    }

    /// The position's moves, the depth, and the lines, as an entry of a list.
    pub fn entry(&self) -> String {
        let (start, moves) = (self.game.start(), self.game.moves());
        let from = (*start != crate::Position::start() || moves.is_empty()).then(|| start.to_string());
        let way = (!moves.is_empty()).then(|| text::numbered(start, moves));
        let excluded = text::listed(text::names(self.game.position(), &self.excluded));
        let notes = [
            Some(format!("depth {}", self.depth)),
            self.origin().map(str::to_owned),
            (!excluded.is_empty())
                .then(|| format!("without {excluded}"))
                .filter(|_| self.excluded.len() <= PLIES_SHOWN),
            (self.excluded.len() > PLIES_SHOWN)
                .then(|| format!("without {} of the moves", self.excluded.len())),
            self.is_outdated.then(|| "refuted further down".to_owned()),
        ];
        let join =
            |parts: &[Option<String>], gap| parts.iter().flatten().cloned().collect::<Vec<_>>().join(gap);
        let mut lines = vec![format!("{}  ({})", join(&[from, way], "  "), join(&notes, ", "))];
        lines.extend(self.lines.iter().map(|line| self.scored(line)));
        lines.extend(self.backed_up.iter().map(|line| format!("{}  (backed up)", self.scored(line))));
        lines.join("\n")
    }

    fn scored(&self, line: &Line) -> String {
        let position = self.game.position();
        let score = if self.depth == 0 {
            "?".to_owned()
        } else {
            line.score.for_white(position.side_to_move()).to_string()
        };
        format!("{score:>7}  {}", text::numbered(position, &line.moves[..line.moves.len().min(PLIES_SHOWN)]))
    }
}
