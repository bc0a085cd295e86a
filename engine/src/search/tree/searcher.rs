//! One thread's state, and the bookkeeping of walking the tree.

use tabiya_rules::{Game, Move, Position, Role};

use super::adjustment::Optimism;
use super::learning::Heuristics;
use super::stack::{Stack, Variations};
use crate::draws::{self, RepetitionStack};
use crate::eval::{Evaluator, endings, network::Network};
use crate::platform::{
    cpu::Cpu,
    memory::{LargeBox, PREFETCH_WAITS},
};
use crate::score::Score;
use crate::search::order::histories::{Continuation, Played};
use crate::search::order::move_picker::{MovePicker, PEEKED_MOVES};
use crate::search::strength::Handicap;
use crate::search::watch::Watch;
use crate::table::{Entry, TranspositionTable, key};
use crate::tablebase::Tablebases;

/// Rebuilding every position would make a debug build too slow to test with.
const NODES_BETWEEN_AUDITS: u64 = 64;

/// What a thread keeps from one search to the next.
pub(crate) struct Worker {
    heuristics: LargeBox<Heuristics>,
    pub evaluator: Evaluator,
    variations: Variations,
    /// Of each side's last search.
    last_scores: [Option<Score>; 2],
    cpu: Cpu,
}

impl Worker {
    /// `None` if there is no memory for it.
    pub(crate) fn new(network: &Network, cpu: Cpu) -> Option<Self> {
        let heuristics = LargeBox::zeroed()?;
        Some(Self {
            heuristics,
            evaluator: Evaluator::new(network, cpu),
            variations: Variations::new(),
            last_scores: [None; 2],
            cpu,
        })
    }

    pub(crate) fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.heuristics);
        self.last_scores = [None; 2];
    }

    pub(crate) fn set_network(&mut self, network: &Network) {
        self.evaluator = Evaluator::new(network, self.cpu);
    }
}

/// One thread's part in one search.
pub(crate) struct Searcher<'a> {
    // What it reads and writes.
    pub table: &'a TranspositionTable,
    pub tablebases: Option<&'a Tablebases>,
    pub heuristics: &'a mut Heuristics,
    pub evaluator: &'a mut Evaluator,
    pub last_scores: &'a mut [Option<Score>; 2],
    pub cpu: Cpu,
    pub handicap: Option<Handicap>,
    pub watch: Watch<'a>,
    // Where it stands in the tree.
    pub stack: Stack,
    pub repetitions: RepetitionStack,
    pub variations: &'a mut Variations,
    pub selective_depth: usize,
    /// No pass is tried before this ply, while a null move cutoff is being verified.
    pub first_null_move_ply: usize,
    // What the root tells it.
    pub root_depth: i32,
    pub root_window: i32,
    pub optimism: Optimism,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(
        worker: &'a mut Worker,
        game: &Game,
        table: &'a TranspositionTable,
        watch: Watch<'a>,
    ) -> Self {
        worker.evaluator.reset(game.position());
        Self {
            table,
            tablebases: None,
            heuristics: &mut worker.heuristics,
            evaluator: &mut worker.evaluator,
            last_scores: &mut worker.last_scores,
            cpu: worker.cpu,
            handicap: None,
            watch,
            stack: Stack::new(),
            repetitions: RepetitionStack::new(game),
            variations: &mut worker.variations,
            selective_depth: 0,
            first_null_move_ply: 0,
            root_depth: 0,
            root_window: 1,
            optimism: Optimism::default(),
        }
    }

    /// Starts loading a child's table entry. The earlier this comes, the less the child waits.
    #[inline(always)]
    pub(crate) fn prefetch(&self, position: &Position, played: Played) {
        let resets_clock = played.is_noisy || played.piece.role() == Role::Pawn;
        if !PREFETCH_WAITS {
            self.table.prefetch(key::likely_after(position, played.mv, resets_clock));
        }
    }

    /// Starts loading the entries of the next quiet moves, which then have a whole search in which to arrive.
    #[inline(always)]
    pub(crate) fn prefetch_ahead(&self, position: &Position, picker: &mut MovePicker) {
        let coming = picker.peek_quiets();
        if let Some(&any) = coming.first() {
            let key_after =
                |mv: Move| key::likely_after(position, mv, position.by_role(Role::Pawn).contains(mv.from()));
            let moves: [_; PEEKED_MOVES] = std::array::from_fn(|i| coming.get(i).copied().unwrap_or(any));
            self.table.prefetch_together(moves.map(key_after));
        }
    }

    /// Plays a move at `ply`. Each call is paired with [`Self::take_back`], unless the search is stopped.
    /// It works in place, since WebAssembly returns a position by a slow call into the host.
    #[inline(always)]
    pub(crate) fn play(&mut self, position: &mut Position, ply: usize, played: Played) {
        debug_assert!(position.is_legal(played.mv), "{position}");
        self.watch.nodes += 1;
        let frame = &mut self.stack[ply];
        frame.played = Some(played);
        frame.context = Continuation::after(played);
        position.apply(played.mv);
        debug_assert!(
            !self.watch.nodes.is_multiple_of(NODES_BETWEEN_AUDITS) || has_true_keys(position),
            "{position}"
        );
        if PREFETCH_WAITS {
            self.table.prefetch(key::of(position));
        }
        self.heuristics.corrections.prefetch(position, self.stack.last_moves(ply + 1));
        self.evaluator.push(played.mv);
        self.repetitions.push(position, false);
    }

    #[inline(always)]
    pub(crate) fn take_back(&mut self) {
        self.evaluator.pop();
        self.repetitions.pop();
    }

    /// What the table knows about a position, with its move checked.
    #[inline(always)]
    pub(crate) fn probe_table(&self, position: &Position, ply: usize) -> Option<Entry> {
        let (mut entry, is_current) =
            self.table.probe(key::of(position), ply, draws::plies_left(position))?;
        // A mate found earlier in the game may run through a position that has since become a draw.
        if !is_current && self.repetitions.has_repeats() {
            entry.result = entry.result.filter(|(score, _)| !score.is_decisive());
        }
        entry.best_move.is_none_or(|mv| position.is_legal(mv)).then_some(entry)
    }

    #[inline(always)]
    pub(crate) fn store_in_table(&self, position: &Position, ply: usize, entry: &Entry) {
        self.table.store(key::of(position), ply, entry);
    }

    #[inline(always)]
    pub(crate) fn raw_eval(&mut self, position: &Position) -> Score {
        let eval = self.evaluator.evaluate(position);
        self.handicap
            .filter(|_| !endings::is_known_win(position, eval))
            .map_or(eval, |handicap| handicap.misjudge(position, eval))
    }
}

/// Whether the keys that moves have updated are those of the position built afresh.
fn has_true_keys(position: &Position) -> bool {
    position.to_setup().build().is_ok_and(|fresh| fresh == *position)
}
