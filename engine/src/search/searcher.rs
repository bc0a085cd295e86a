//! One thread's state, and the bookkeeping of walking the tree.

use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use tabiya_rules::Position;

use super::adjustment::Optimism;
use super::correction::Corrections;
use super::draws::Path;
use super::history::{Context, Histories, Played};
use super::report::Observer;
use super::root::RootMoves;
use super::stack::{Stack, Variations};
use super::strength::Handicap;
use super::threads::Shared;
use crate::cpu::Cpu;
use crate::eval::{Evaluator, network::Network};
use crate::memory::LargeBox;
use crate::score::Score;
use crate::table::{Entry, Table};

const NODES_BETWEEN_POLLS: u64 = 512;
/// The first iteration ignores the limits for this many nodes, so that there is a move worth playing.
const FIRST_ITERATION_NODES: u64 = 30_000;

/// The search was stopped. Carried up by `?`, it keeps unfinished scores out of the table and the histories.
pub(super) struct Stopped;
pub(super) type Searched<T = Score> = Result<T, Stopped>;

#[derive(Zeroable)]
pub(super) struct Learnt {
    pub histories: Histories,
    pub corrections: Corrections,
}

/// What a thread keeps from one search to the next.
pub(crate) struct Worker {
    learnt: LargeBox<Learnt>,
    pub evaluator: Evaluator,
    variations: Variations,
    cpu: Cpu,
}

impl Worker {
    /// `None` if there is no memory for it.
    pub(crate) fn new(network: &Network, cpu: Cpu) -> Option<Self> {
        let learnt = LargeBox::zeroed()?;
        Some(Self {
            learnt,
            evaluator: Evaluator::new(network.clone(), cpu),
            variations: Variations::new(),
            cpu,
        })
    }

    pub(crate) fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.learnt);
    }

    pub(crate) fn set_network(&mut self, network: &Network) {
        self.evaluator = Evaluator::new(network.clone(), self.cpu);
    }
}

/// One thread's part in one search.
pub(super) struct Searcher<'a> {
    pub shared: &'a Shared<'a>,
    pub table: &'a Table,
    pub learnt: &'a mut Learnt,
    pub evaluator: &'a mut Evaluator,
    pub variations: &'a mut Variations,
    /// Only the main thread has one. It also watches the limits for the others.
    pub observer: Option<&'a mut dyn Observer>,
    pub cpu: Cpu,
    pub handicap: Option<Handicap>,
    pub stack: Stack,
    pub path: Path,
    pub root_moves: RootMoves,
    pub root_depth: i32,
    pub root_window: i32,
    pub optimism: Optimism,
    pub selective_depth: usize,
    /// No pass is tried before this ply, while a null move cutoff is being verified.
    pub first_ply_to_pass: usize,
    pub nodes: u64,
    /// The soft limit passed while pondering, so the search ends as soon as the clock is its own.
    pub has_thought_enough: bool,
    next_poll: u64,
    published_nodes: u64,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(
        shared: &'a Shared<'a>,
        worker: &'a mut Worker,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        let game = shared.request.game;
        let mut path = Path::default();
        path.reset(game);
        worker.evaluator.reset(game.position());
        Self {
            shared,
            table: shared.table,
            learnt: &mut worker.learnt,
            evaluator: &mut worker.evaluator,
            variations: &mut worker.variations,
            observer,
            cpu: worker.cpu,
            handicap: shared.handicap,
            stack: Stack::new(),
            path,
            root_moves: shared.root_moves.clone(),
            root_depth: 0,
            root_window: 1,
            optimism: Optimism::default(),
            selective_depth: 0,
            first_ply_to_pass: 0,
            nodes: 0,
            has_thought_enough: false,
            next_poll: 0,
            published_nodes: 0,
        }
    }

    /// Starts loading a child's table entry. The earlier this comes, the less the child waits.
    #[inline(always)]
    pub(super) fn prefetch(&self, position: &Position, played: Played) {
        self.table.prefetch(
            position.likely_key_after(played.mv) ^ clock_key(position.halfmove_clock() + 1, played),
        );
    }

    /// Plays a move at `ply`. Each call is paired with [`Self::take_back`], unless the search is stopped.
    #[inline(always)]
    pub(super) fn play(&mut self, position: &Position, ply: usize, played: Played) -> Position {
        self.nodes += 1;
        let frame = &mut self.stack[ply];
        (frame.played, frame.context) = (Some(played), Context::after(played));
        let child = position.play_unchecked(played.mv);
        self.evaluator.push(&child);
        self.learnt.corrections.prefetch(&child, self.stack.last_moves(ply + 1));
        self.path.push(&child, false);
        child
    }

    #[inline(always)]
    pub(super) fn take_back(&mut self) {
        self.evaluator.pop();
        self.path.pop();
    }

    /// What the table knows about a position, with its move checked.
    #[inline(always)]
    pub(super) fn recall(&self, position: &Position, ply: usize) -> Option<Entry> {
        let (mut entry, is_current) =
            self.table.probe(table_key(position), ply, position.halfmove_clock())?;
        // A mate found earlier in the game may run through a position that has since become a draw.
        if !is_current && self.path.has_repeats() {
            entry.result = entry.result.filter(|(score, _)| !score.is_decisive());
        }
        entry.best_move.is_none_or(|mv| position.is_legal(mv)).then_some(entry)
    }

    #[inline(always)]
    pub(super) fn remember(&self, position: &Position, ply: usize, entry: &Entry) {
        self.table.store(table_key(position), ply, entry);
    }

    #[inline(always)]
    pub(super) fn raw_eval(&mut self, position: &Position) -> Score {
        let eval = self.evaluator.evaluate(position);
        self.handicap.map_or(eval, |handicap| handicap.misjudge(position, eval))
    }

    #[inline(always)]
    pub(super) fn check_limits(&mut self) -> Searched<()> {
        if self.nodes < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Searched<()> {
        let (shared, total_nodes) = (self.shared, self.publish_nodes());
        let nodes_left = shared.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total_nodes));
        self.next_poll = self.nodes + nodes_left.clamp(1, NODES_BETWEEN_POLLS);
        let must_stop = if self.observer.is_none() {
            shared.is_finished.load(Relaxed) || nodes_left == 0
        } else if self.root_depth == 1 && self.nodes < FIRST_ITERATION_NODES {
            false
        } else {
            let signals = shared.request.signals;
            let is_late =
                self.has_thought_enough || shared.budget.hard.is_some_and(|hard| shared.elapsed() >= hard);
            signals.is_stopped() || nodes_left == 0 || (is_late && !signals.is_pondering())
        };
        if must_stop { Err(Stopped) } else { Ok(()) }
    }

    /// Adds this thread's new nodes to the total of all threads, and returns that.
    pub(super) fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }
}

/// Scores depend on the halfmove clock, so positions far apart on it get different entries.
#[inline(always)]
fn table_key(position: &Position) -> u64 {
    position.key() ^ clock_bucket_key(position.halfmove_clock())
}

#[inline(always)]
fn clock_key(clock_if_reversible: u32, played: Played) -> u64 {
    let resets = played.is_noisy || played.piece.role() == tabiya_rules::Role::Pawn;
    if resets { 0 } else { clock_bucket_key(clock_if_reversible) }
}

#[inline(always)]
fn clock_bucket_key(clock: u32) -> u64 {
    u64::from(clock.saturating_sub(8) / 8).wrapping_mul(0xd6e8_feb8_6659_fd93)
}
