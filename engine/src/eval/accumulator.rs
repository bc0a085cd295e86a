//! The hidden layer along the search path, updated only when a position is evaluated.

use tabiya_rules::{Color, Move, Piece, Position, Role, Square};

use super::features::View;
use super::network::{HIDDEN, InputRow, Row, Weights};
use super::refresh::RefreshCache;
use crate::score::MAX_PLY;

type Placement = (Piece, Square);

/// What a move does to the board.
#[derive(Clone, Copy)]
struct Change {
    lifted: Placement,
    dropped: Placement,
    /// The victim, or the rook in castling.
    also_lifted: Option<Placement>,
    also_dropped: Option<Placement>,
}

impl Change {
    const NONE: Self = {
        let nothing = (Piece::WhiteKing, Square::A1);
        Self { lifted: nothing, dropped: nothing, also_lifted: None, also_dropped: None }
    };

    #[inline(always)]
    fn new(position: &Position, piece: Piece, mv: Move) -> Self {
        let lifted = (piece, mv.from());
        let also_lifted = position.piece_at(mv.capture_square()).map(|other| (other, mv.capture_square()));
        if mv.is_castling() {
            let (king_to, rook_to) = mv.castling_destinations();
            let also_dropped = Some((Piece::new(piece.color(), Role::Rook), rook_to));
            return Self { lifted, dropped: (piece, king_to), also_lifted, also_dropped };
        }
        let landed = mv.promotion().map_or(piece, |role| Piece::new(piece.color(), role));
        Self { lifted, dropped: (landed, mv.to()), also_lifted, also_dropped: None }
    }

    #[inline(always)]
    fn apply(&self, weights: &Weights, view: View, before: &Row, after: &mut Row) {
        let row = |(piece, square): Placement| &weights.features[view.feature(piece, square)];
        let (lifted, dropped) = (row(self.lifted), row(self.dropped));
        match (self.also_lifted, self.also_dropped) {
            (None, _) => combine(after, before, [dropped], [lifted]),
            (Some(victim), None) => combine(after, before, [dropped], [lifted, row(victim)]),
            (Some(rook), Some(castled)) => {
                combine(after, before, [dropped, row(castled)], [lifted, row(rook)])
            }
        }
    }
}

/// Copies, adds and subtracts in one pass, which the compiler vectorises.
#[inline(always)]
fn combine<const A: usize, const S: usize>(
    result: &mut Row,
    base: &Row,
    add: [&InputRow; A],
    subtract: [&InputRow; S],
) {
    for i in 0..HIDDEN {
        let sum = add.iter().fold(base.0[i], |sum, row| sum.wrapping_add(row.0[i].into()));
        result.0[i] = subtract.iter().fold(sum, |sum, row| sum.wrapping_sub(row.0[i].into()));
    }
}

#[derive(Clone, Copy)]
struct Step {
    change: Change,
    views: [View; 2],
    is_computed: [bool; 2],
}

pub(super) struct Accumulators {
    steps: Box<[Step; MAX_PLY + 1]>,
    rows: Box<[[Row; MAX_PLY + 1]; 2]>,
    top: usize,
    cache: RefreshCache,
}

impl Step {
    fn root(position: &Position) -> Self {
        let views = Color::ALL.map(|color| View::new(color, position.king(color)));
        Self { change: Change::NONE, views, is_computed: [false; 2] }
    }
}

impl Accumulators {
    pub(super) fn new(weights: &Weights) -> Self {
        let steps = Box::new([Step::root(&Position::start()); MAX_PLY + 1]);
        Self { steps, rows: bytemuck::zeroed_box(), top: 0, cache: RefreshCache::new(weights) }
    }

    pub(super) fn reset(&mut self, root: &Position) {
        self.top = 0;
        self.steps[0] = Step::root(root);
    }

    /// Notes that `piece` makes a move from `position`.
    #[inline(always)]
    pub(super) fn push(&mut self, position: &Position, piece: Piece, mv: Move) {
        let change = Change::new(position, piece, mv);
        let mut views = self.steps[self.top].views;
        if piece.role() == Role::King {
            views[piece.color()] = View::new(piece.color(), change.dropped.1);
        }
        self.top += 1;
        self.steps[self.top] = Step { change, views, is_computed: [false; 2] };
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.top -= 1;
    }

    /// Brings one side's row up to `position`, which the pushed moves lead to.
    #[inline(always)]
    pub(super) fn update(&mut self, weights: &Weights, position: &Position, color: Color) {
        let (rows, view) = (&mut self.rows[color], self.steps[self.top].views[color]);
        let mut start = self.top;
        while !self.steps[start].is_computed[color] {
            if start == 0 || self.steps[start - 1].views[color] != view {
                self.cache.refresh(weights, position, view, &mut rows[self.top]);
                self.steps[self.top].is_computed[color] = true;
                return;
            }
            start -= 1;
        }
        for ply in start + 1..self.top + 1 {
            let (earlier, later) = rows.split_at_mut(ply);
            self.steps[ply].change.apply(weights, view, &earlier[ply - 1], &mut later[0]);
            self.steps[ply].is_computed[color] = true;
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, color: Color) -> &Row {
        &self.rows[color][self.top]
    }
}
