//! The search: iterative deepening over a principal variation search, on one thread or many.
//!
//! `threads` starts a `Searcher` on each thread, `deepening` drives it, and `node` is the recursion,
//! whose steps have a file each.

mod adjustment;
mod correction;
mod deepening;
mod draws;
mod extensions;
mod history;
mod learning;
mod limits;
mod move_loop;
mod node;
pub(crate) mod params;
mod picker;
mod preparation;
mod proof;
mod pruning;
mod quiescence;
mod reductions;
mod report;
mod root;
mod sacrifices;
mod searcher;
pub(crate) mod see;
mod stack;
mod strength;
mod threads;
mod threats;
mod time;
mod voting;

pub(crate) use limits::{Clock, Limits, Signals};
pub(crate) use report::{Line, Observer, Report};
pub(crate) use searcher::Worker;
pub(crate) use strength::Strength;
pub(crate) use threads::{Request, STACK_BYTES, run};
