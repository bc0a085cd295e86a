//! One thread's state, and the bookkeeping of walking the tree.

use tabiya_rules::{Game, Move, Position, Role};

use super::adjustment::Optimism;
use super::correction::Corrections;
use super::learning::Heuristics;
use super::stack::{Stack, Variations};
use super::worker::Worker;
use crate::draws::{self, RepetitionStack};
use crate::eval::{Evaluator, endings};
use crate::platform::{cpu::Cpu, memory::PREFETCH_WAITS};
use crate::score::Score;
use crate::search::order::histories::{Continuation, Played};
use crate::search::order::move_picker::{MovePicker, PEEKED_MOVES};
use crate::search::strength::Handicap;
use crate::search::watch::Watch;
use crate::table::{Entry, TranspositionTable, key};
use crate::tablebase::Tablebases;

/// Rebuilding every position would make a debug build too slow to test with.
const NODES_BETWEEN_AUDITS: u64 = 64;

/// One thread's part in one search.
pub(crate) struct Searcher<'a> {
    // What it reads and writes.
    pub table: &'a TranspositionTable,
    pub tablebases: Option<&'a Tablebases>,
    pub heuristics: Heuristics<'a>,
    pub evaluator: &'a mut Evaluator,
    pub last_scores: &'a mut [Option<Score>; 2],
    pub cpu: Cpu,
    /// The thread's number. The main one has 0.
    pub thread: u32,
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
    pub last_pv: Vec<Move>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(
        worker: &'a mut Worker,
        game: &Game,
        table: &'a TranspositionTable,
        watch: Watch<'a>,
    ) -> Self {
        worker.evaluator.reset(game.position());
        let own = &mut *worker.own;
        let corrections = Corrections { structures: &worker.structure_errors, moves: &mut own.move_errors };
        Self {
            table,
            tablebases: None,
            heuristics: Heuristics { histories: &mut own.histories, corrections },
            evaluator: &mut worker.evaluator,
            last_scores: &mut worker.last_scores,
            cpu: worker.cpu,
            thread: worker.thread,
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
            last_pv: Vec::new(),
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
