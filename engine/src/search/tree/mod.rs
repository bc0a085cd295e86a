//! The recursion below the root: a principal variation search. Start reading at `search_node` in `steps`.
//! It imports `order` and `watch`, and knows nothing of root moves, iterations or threads.
//!
//! Only the files that recurse see the whole `Searcher`: `steps`, `selectivity`, `move_loop` and `quiescence`. The
//! heuristics are functions of the facts in `node`.

mod adjustment;
mod correction;
mod extensions;
mod learning;
mod move_loop;
mod node;
mod pruning;
mod quiescence;
mod reductions;
mod searcher;
mod selectivity;
mod stack;
mod steps;
mod worker;

pub(super) use adjustment::Optimism;
pub(super) use move_loop::{Outcome, Standings};
pub(super) use node::{Candidate, Node, Query, Root};
pub(super) use searcher::Searcher;
pub(super) use worker::Team;
pub(crate) use worker::Worker;
