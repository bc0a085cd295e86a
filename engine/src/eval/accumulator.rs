//! The accumulators: the first layer along the search path, updated only when a position is evaluated.

use bytemuck::Zeroable;
use tabiya_rules::{Color, Position};

use super::first_layer::{FirstLayer, combine};
use super::inputs::{Board, InputList, Scene};
use super::path::Path;
use super::simd::{Factors, Rows};
use crate::platform::cpu::Cpu;
use crate::score::MAX_PLY;

/// Updating through more plies than this costs more than starting afresh.
const LONGEST_CATCH_UP: usize = 4;

#[derive(Clone)]
struct Frame<const TILES: usize> {
    /// In White's view and in Black's.
    sums: [Factors<TILES>; 2],
    scene: Scene,
    is_computed: bool,
}

/// The sum of the placements on the board that was last seen with a king on one square.
#[derive(Clone)]
struct CachedPlacements<const TILES: usize> {
    sums: Factors<TILES>,
    board: Board,
}

pub(super) struct Accumulators<const TILES: usize> {
    /// By ply.
    frames: Box<[Frame<TILES>]>,
    updater: Updater<TILES>,
}

/// What updating a frame needs besides the weights.
struct Updater<const TILES: usize> {
    on: InputList,
    off: InputList,
    /// By colour and king's square. Each move of a king changes all placements in its view.
    cache: [Box<[CachedPlacements<TILES>]>; 2],
}

impl<const TILES: usize> Accumulators<TILES> {
    pub(super) fn new(layer: &FirstLayer<TILES>) -> Self {
        let scene = Scene::new(Board::new(&Position::start()));
        let frame = Frame { sums: Zeroable::zeroed(), scene, is_computed: false };
        let empty = CachedPlacements { sums: layer.bias, board: Board::from_placements(std::iter::empty()) };
        let cache = Color::ALL.map(|_| vec![empty.clone(); 64].into());
        let updater = Updater { on: InputList::default(), off: InputList::default(), cache };
        Self { frames: vec![frame; MAX_PLY + 1].into(), updater }
    }

    /// White's and Black's sums for `position`, which is the end of the path.
    #[inline(always)]
    pub(super) fn sums(
        &mut self,
        cpu: Cpu,
        layer: &FirstLayer<TILES>,
        path: &mut Path,
        position: &Position,
    ) -> &[Factors<TILES>; 2] {
        let top = path.plies;
        self.set_scenes(path, position);
        let nearby = top.saturating_sub(LONGEST_CATCH_UP)..top + 1;
        let computed = nearby.rev().find(|&ply| self.frames[ply].is_computed);
        // Starting afresh, the parent comes first, since its other children will need it too.
        let start = computed.unwrap_or(top.saturating_sub(1));
        if computed.is_none() {
            self.updater.refresh(cpu, layer, &mut self.frames[start], [true; 2]);
        }
        for ply in start..top {
            if let [parent, child, ..] = &mut self.frames[ply..] {
                self.updater.update(cpu, layer, parent, child);
            }
        }
        &self.frames[top].sums
    }

    /// Gives each ply of the path that has changed its board.
    #[inline(always)]
    fn set_scenes(&mut self, path: &mut Path, position: &Position) {
        for ply in path.known..path.plies {
            let mut board =
                ply.checked_sub(1).map_or(&path.root, |parent| &self.frames[parent].scene.board).clone();
            if ply > 0 {
                board.play(path.moves[ply - 1]);
            }
            self.frames[ply].set(board);
        }
        if path.known <= path.plies {
            self.frames[path.plies].set(Board::new(position));
            path.known = path.plies + 1;
        }
    }
}

impl<const TILES: usize> Frame<TILES> {
    #[inline(always)]
    fn set(&mut self, board: Board) {
        self.scene = Scene::new(board);
        self.is_computed = false;
    }
}

impl<const TILES: usize> Updater<TILES> {
    /// Computes a frame from its parent.
    #[inline(always)]
    fn update(
        &mut self,
        cpu: Cpu,
        layer: &FirstLayer<TILES>,
        parent: &Frame<TILES>,
        child: &mut Frame<TILES>,
    ) {
        let views = child.scene.views;
        let before = parent.scene.views;
        let is_mirrored = [views[0].mirrors(before[0]), views[1].mirrors(before[1])];
        let mover = if views[0] == before[0] { Color::Black } else { Color::White };
        let mut rebucketed;
        let mut bases = parent.sums.each_ref();
        if views[mover] != before[mover] && !is_mirrored[mover] {
            rebucketed = parent.sums[mover];
            let board = &parent.scene.board;
            add(&mut rebucketed, self.placements(cpu, layer, board, &parent.scene, mover), i16::wrapping_sub);
            add(&mut rebucketed, self.placements(cpu, layer, board, &child.scene, mover), i16::wrapping_add);
            bases[mover] = &rebucketed;
        }
        // Many rows miss the cache, so they start to load as soon as they are known.
        let prefetch = |input| layer.prefetch(input);
        self.on.fill_difference(&child.scene, &parent.scene, views, prefetch);
        self.off.fill_difference(&parent.scene, &child.scene, views, prefetch);
        for color in Color::ALL {
            if !is_mirrored[color] {
                let on = rows_of(layer, &self.on, color);
                let off = rows_of(layer, &self.off, color);
                combine(cpu, &mut child.sums[color], bases[color], on, off);
            }
        }
        child.is_computed = true;
        if is_mirrored != [false; 2] {
            self.refresh(cpu, layer, child, is_mirrored);
        }
    }

    /// Computes some views of a frame without the help of its parent.
    #[inline(always)]
    fn refresh(
        &mut self,
        cpu: Cpu,
        layer: &FirstLayer<TILES>,
        frame: &mut Frame<TILES>,
        is_wanted: [bool; 2],
    ) {
        for color in Color::ALL {
            if is_wanted[color] {
                frame.sums[color] = *self.placements(cpu, layer, &frame.scene.board, &frame.scene, color);
            }
        }
        self.on.fill_relations(&frame.scene);
        for color in Color::ALL {
            if is_wanted[color] {
                let placements = frame.sums[color];
                let on = rows_of(layer, &self.on, color);
                combine(cpu, &mut frame.sums[color], &placements, on, std::iter::empty());
            }
        }
        frame.is_computed = true;
    }

    /// The bias and the placements of `board`, in the view that `color` has of `scene`.
    #[inline(always)]
    fn placements(
        &mut self,
        cpu: Cpu,
        layer: &FirstLayer<TILES>,
        board: &Board,
        scene: &Scene,
        color: Color,
    ) -> &Factors<TILES> {
        let cached = &mut self.cache[color][scene.kings[color].index()];
        self.on.fill_placements(board, &cached.board, scene.views[color]);
        self.off.fill_placements(&cached.board, board, scene.views[color]);
        let on = rows_of(layer, &self.on, color);
        let off = rows_of(layer, &self.off, color);
        let before = cached.sums;
        combine(cpu, &mut cached.sums, &before, on, off);
        cached.board = board.clone();
        &cached.sums
    }
}

#[inline(always)]
fn add<const TILES: usize>(
    sums: &mut Factors<TILES>,
    terms: &Factors<TILES>,
    operation: impl Fn(i16, i16) -> i16,
) {
    let terms = terms.0.as_flattened().as_flattened();
    for (sum, &term) in sums.0.as_flattened_mut().as_flattened_mut().iter_mut().zip(terms) {
        *sum = operation(*sum, term);
    }
}

#[inline(always)]
fn rows_of<'a, const TILES: usize>(
    layer: &'a FirstLayer<TILES>,
    list: &'a InputList,
    color: Color,
) -> impl Rows<'a, TILES> {
    list.as_slice().iter().map(move |inputs| layer.row(inputs[color]))
}
