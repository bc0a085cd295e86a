//! The first layer along the search path, updated only when a position is evaluated.

use bytemuck::Zeroable;
use tabiya_rules::{Color, Position};

use super::inputs::{Board, InputList, View};
use super::network::{HIDDEN, InputRow, Row, Weights};
use crate::platform::{cpu::Cpu, memory::prefetch_all};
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
    pub(super) fn rows(&mut self, cpu: Cpu, weights: &Weights) -> &[Row; 2] {
        let nearby = self.top.saturating_sub(LONGEST_CATCH_UP)..self.top + 1;
        let start = nearby.rev().find(|&ply| self.frames[ply].is_computed).unwrap_or_else(
            #[inline(always)]
            || {
                // The parent comes first, since its other children will need it too.
                let parent = self.top.saturating_sub(1);
                self.frames[parent].rebuild(cpu, weights, &mut self.lists.on, [true; 2]);
                parent
            },
        );
        for ply in start..self.top {
            if let [parent, child, ..] = &mut self.frames[ply..] {
                child.follow(cpu, weights, parent, &mut self.lists);
            }
        }
        &self.frames[self.top].rows
    }
}

impl Frame {
    #[inline(always)]
    fn follow(&mut self, cpu: Cpu, weights: &Weights, parent: &Self, Lists { on, off }: &mut Lists) {
        let (views, before) = (self.views, parent.views);
        // The new rows are the ones that miss the cache, so they load while the old ones are listed.
        on.fill_difference(&self.board, &parent.board, views);
        for &input in on.as_slice().as_flattened() {
            prefetch_all(&weights.inputs[usize::from(input)].0);
        }
        off.fill_difference(&parent.board, &self.board, views);
        let is_new = [views[0] != before[0], views[1] != before[1]];
        for color in Color::ALL {
            if !is_new[color] {
                let (on, off) = (rows_of(weights, on, color), rows_of(weights, off, color));
                combine(cpu, &mut self.rows[color], &parent.rows[color], on, off);
            }
        }
        if is_new != [false; 2] {
            self.rebuild(cpu, weights, on, is_new);
        }
        self.is_computed = true;
    }

    #[inline(always)]
    fn rebuild(&mut self, cpu: Cpu, weights: &Weights, on: &mut InputList, is_wanted: [bool; 2]) {
        on.fill(&self.board, self.views);
        for color in Color::ALL {
            if is_wanted[color] {
                let (on, off) = (rows_of(weights, on, color), std::iter::empty());
                combine(cpu, &mut self.rows[color], &weights.hidden_bias, on, off);
            }
        }
        self.is_computed = true;
    }
}

#[inline(always)]
fn rows_of<'a>(weights: &'a Weights, list: &'a InputList, color: Color) -> impl Rows<'a> {
    list.as_slice().iter().map(move |inputs| &weights.inputs[usize::from(inputs[color])])
}

/// Rows of weights that can be gone through more than once.
trait Rows<'a>: Iterator<Item = &'a InputRow> + Clone {}
impl<'a, T: Iterator<Item = &'a InputRow> + Clone> Rows<'a> for T {}

/// Copies, adds and subtracts in one pass, in blocks that just fit the registers.
#[inline(always)]
fn combine<'a>(cpu: Cpu, result: &mut Row, base: &Row, add: impl Rows<'a>, subtract: impl Rows<'a>) {
    #[cfg(target_feature = "simd128")]
    if cpu == Cpu::SIMD128 {
        return super::simd::wasm::combine(result, base, add, subtract);
    }
    if cpu.has_wide_vectors() {
        combine_blocks::<HIDDEN>(result, base, add, subtract);
    } else {
        combine_blocks::<{ HIDDEN / 2 }>(result, base, add, subtract);
    }
}

#[inline(always)]
fn combine_blocks<'a, const BLOCK: usize>(
    result: &mut Row,
    base: &Row,
    add: impl Rows<'a>,
    subtract: impl Rows<'a>,
) {
    for block in 0..HIDDEN / BLOCK {
        let mut sums = base.0.as_chunks::<BLOCK>().0[block];
        for row in add.clone() {
            let weights = &row.0.as_chunks::<BLOCK>().0[block];
            for i in 0..BLOCK {
                sums[i] = sums[i].wrapping_add(weights[i].into());
            }
        }
        for row in subtract.clone() {
            let weights = &row.0.as_chunks::<BLOCK>().0[block];
            for i in 0..BLOCK {
                sums[i] = sums[i].wrapping_sub(weights[i].into());
            }
        }
        result.0.as_chunks_mut::<BLOCK>().0[block] = sums;
    }
}
