//! The search: iterative deepening over a principal variation search, on one thread or many.
//!
//! Imports point one way: `threads` → `root` → `tree`, `proof` → `order`, `watch`. `SearchOptions` go down, and
//! `Progress` and a `Report` come back.

mod options;
mod order;
mod proof;
mod report;
mod root;
mod strength;
mod threads;
mod tree;
mod watch;

pub(crate) use options::SearchOptions;
pub use options::{Clock, Limits, Signals};
pub(crate) use order::exchange;
pub use report::{Line, Progress, Report};
pub use strength::Strength;
pub(crate) use threads::Pool;
pub(crate) use tree::Worker;
