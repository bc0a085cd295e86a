//! The moves that have been looked at, with a cursor on one of them.

use tabiya::rules::pgn::{Record, Variation};
use tabiya::{Game, Move, Position, Score};

pub(super) type Id = usize;
pub(super) const ROOT: Id = 0;

pub(super) struct Node {
    /// The node before and the move from it, except at the root.
    pub origin: Option<(Id, Move)>,
    pub position: Position,
    /// The first continues the line.
    pub children: Vec<Id>,
    /// For White, with its depth.
    pub score: Option<(Score, u32)>,
}

pub(super) struct Tree {
    nodes: Vec<Node>,
    pub cursor: Id,
}

impl Tree {
    pub(super) fn new(start: Position) -> Self {
        Self {
            nodes: vec![Node { origin: None, position: start, children: Vec::new(), score: None }],
            cursor: ROOT,
        }
    }

    pub(super) fn node(&self, id: Id) -> &Node {
        &self.nodes[id]
    }

    /// Adds legal moves from a node, and returns the node of the last.
    pub(super) fn add(&mut self, from: Id, moves: &[Move]) -> Id {
        moves.iter().fold(from, |parent, &mv| {
            let known = self.nodes[parent]
                .children
                .iter()
                .copied()
                .find(|&child| self.nodes[child].origin == Some((parent, mv)));
            known.unwrap_or_else(|| {
                let position = self.nodes[parent].position.play_unchecked(mv);
                let id = self.nodes.len();
                self.nodes.push(Node {
                    origin: Some((parent, mv)),
                    position,
                    children: Vec::new(),
                    score: None,
                });
                self.nodes[parent].children.push(id);
                id
            })
        })
    }

    /// Adds a game's moves and variations, each line as far as its first null move.
    pub(super) fn add_record(&mut self, record: &Record) {
        if record.start == self.nodes[ROOT].position {
            self.add_variation(ROOT, &record.line);
        }
    }

    fn add_variation(&mut self, mut from: Id, line: &Variation) {
        for node in &line.nodes {
            let Some(mv) = node.mv else { break };
            let next = self.add(from, &[mv]);
            node.variations.iter().for_each(|variation| self.add_variation(from, variation));
            from = next;
        }
    }

    /// Keeps the deeper of two scores.
    pub(super) fn set_score(&mut self, id: Id, score: Score, depth: u32) {
        let node = &mut self.nodes[id];
        if node.score.is_none_or(|(_, known)| known <= depth) {
            node.score = Some((score.for_white(node.position.side_to_move()), depth));
        }
    }

    pub(super) fn game_at(&self, id: Id) -> Game {
        let origins = std::iter::successors(self.nodes[id].origin, |&(parent, _)| self.nodes[parent].origin);
        let mut game = Game::new(self.nodes[ROOT].position.clone());
        for (_, mv) in origins.collect::<Vec<_>>().into_iter().rev() {
            game.play_on(mv).expect("the tree holds legal moves");
        }
        game
    }

    pub(super) fn before(&self) -> Option<Id> {
        self.nodes[self.cursor].origin.map(|(parent, _)| parent)
    }

    pub(super) fn after(&self) -> Option<Id> {
        self.nodes[self.cursor].children.first().copied()
    }

    pub(super) fn end_of_line(&self) -> Id {
        std::iter::successors(Some(self.cursor), |&id| self.nodes[id].children.first().copied())
            .last()
            .unwrap_or(ROOT)
    }

    /// Another move in place of the cursor's, so many further on among them, and round again.
    pub(super) fn beside(&self, by: isize) -> Option<Id> {
        let siblings = &self.nodes[self.before()?].children;
        let index = siblings.iter().position(|&id| id == self.cursor)? as isize;
        Some(siblings[(index + by).rem_euclid(siblings.len() as isize) as usize])
    }
}
