//! The first layer along the search path, updated only when a position is evaluated.

use bytemuck::Zeroable;
use tabiya_rules::{Color, Position};

use super::first_layer::{FirstLayer, Rows, combine};
use super::inputs::{Board, InputList, View};
use super::network::Row;
use crate::platform::cpu::Cpu;
use crate::score::MAX_PLY;

/// Updating through more plies than this costs more than starting afresh.
const LONGEST_CATCH_UP: usize = 4;

#[derive(Clone)]
struct Frame {
    rows: [Row; 2],
    board: Board,
    views: [View; 2],
    is_computed: bool,
}

pub(super) struct Accumulators {
    frames: Box<[Frame]>,
    top: usize,
    lists: Box<Lists>,
}

#[derive(Default)]
struct Lists {
    on: InputList,
    off: InputList,
}

impl Accumulators {
    pub(super) fn new() -> Self {
        let board = Board::new(&Position::start());
        let frame = Frame { rows: Zeroable::zeroed(), views: View::both(&board), board, is_computed: false };
        Self { frames: vec![frame; MAX_PLY + 1].into(), top: 0, lists: Box::default() }
    }

    pub(super) fn reset(&mut self, root: &Position) {
        self.top = 0;
        self.set_top(root);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, position: &Position) {
        self.top += 1;
        self.set_top(position);
    }

    #[inline(always)]
    fn set_top(&mut self, position: &Position) {
        let frame = &mut self.frames[self.top];
        (frame.board, frame.is_computed) = (Board::new(position), false);
        for color in Color::ALL {
            frame.views[color] = View::new(color, position.king(color));
        }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.top -= 1;
    }

    /// White's and Black's rows for the end of the path.
    #[inline(always)]
    pub(super) fn rows(&mut self, cpu: Cpu, layer: &FirstLayer) -> &[Row; 2] {
        let nearby = self.top.saturating_sub(LONGEST_CATCH_UP)..self.top + 1;
        let start = nearby.rev().find(|&ply| self.frames[ply].is_computed).unwrap_or_else(
            #[inline(always)]
            || {
                // The parent comes first, since its other children will need it too.
                let parent = self.top.saturating_sub(1);
                self.frames[parent].rebuild(cpu, layer, &mut self.lists.on, [true; 2]);
                parent
            },
        );
        for ply in start..self.top {
            if let [parent, child, ..] = &mut self.frames[ply..] {
                child.follow(cpu, layer, parent, &mut self.lists);
            }
        }
        &self.frames[self.top].rows
    }
}

impl Frame {
    #[inline(always)]
    fn follow(&mut self, cpu: Cpu, layer: &FirstLayer, parent: &Self, Lists { on, off }: &mut Lists) {
        let (views, before) = (self.views, parent.views);
        let is_new = [views[0].mirrors(before[0]), views[1].mirrors(before[1])];
        let mover = if views[0] == before[0] { Color::Black } else { Color::White };
        let rebucketed;
        let mut bases = parent.rows.each_ref();
        if views[mover] != before[mover] && !is_new[mover] {
            rebucketed = parent.in_bucket_of(cpu, layer, on, mover, views[mover]);
            bases[mover] = &rebucketed;
        }
        // Many rows miss the cache, so they start to load as soon as they are known.
        on.fill_difference(&self.board, &parent.board, views);
        layer.prefetch(on.as_slice().as_flattened());
        off.fill_difference(&parent.board, &self.board, views);
        layer.prefetch(off.as_slice().as_flattened());
        for color in Color::ALL {
            if !is_new[color] {
                let (on, off) = (rows_of(layer, on, color.index()), rows_of(layer, off, color.index()));
                combine(cpu, &mut self.rows[color], bases[color], on, off);
            }
        }
        if is_new != [false; 2] {
            self.rebuild(cpu, layer, on, is_new);
        }
        self.is_computed = true;
    }

    /// One side's row, had its king chosen the bucket of `view`. Only the placements depend on that.
    #[inline(always)]
    fn in_bucket_of(
        &self,
        cpu: Cpu,
        layer: &FirstLayer,
        list: &mut InputList,
        color: Color,
        view: View,
    ) -> Row {
        list.fill_placements(&self.board, [view, self.views[color]]);
        let (mut row, on, off) = (Row::zeroed(), rows_of(layer, list, 0), rows_of(layer, list, 1));
        combine(cpu, &mut row, &self.rows[color], on, off);
        row
    }

    #[inline(always)]
    fn rebuild(&mut self, cpu: Cpu, layer: &FirstLayer, on: &mut InputList, is_wanted: [bool; 2]) {
        on.fill(&self.board, self.views);
        for color in Color::ALL {
            if is_wanted[color] {
                let (on, off) = (rows_of(layer, on, color.index()), std::iter::empty());
                combine(cpu, &mut self.rows[color], &layer.bias, on, off);
            }
        }
        self.is_computed = true;
    }
}

#[inline(always)]
fn rows_of<'a>(layer: &'a FirstLayer, list: &'a InputList, view: usize) -> impl Rows<'a> {
    layer.rows(list.as_slice().iter().map(move |inputs| inputs[view]))
}
