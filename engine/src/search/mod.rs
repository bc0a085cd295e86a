//! The search: iterative deepening over a principal variation search, on one thread or many.
//!
//! Imports point one way: `threads` → `root` → `tree`, `proof` → `order`, `watch`. A `Request` goes down, and
//! `Progress` and a `Report` come back.

mod order;
mod proof;
mod report;
mod request;
mod root;
mod strength;
mod threads;
mod tree;
mod watch;

pub(crate) use order::exchange;
pub use report::{Line, Progress, Report};
pub use request::{Clock, Limits, Request, Signals};
pub use strength::Strength;
pub(crate) use threads::Pool;
pub(crate) use tree::Worker;
