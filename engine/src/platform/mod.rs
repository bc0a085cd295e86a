//! The machine: its clock, threads, files, memory and instruction set.
//! It imports nothing else of the crate.

mod clock;
pub(crate) mod cpu;
mod held_file;
pub(crate) mod memory;
mod actor;

pub use clock::Stopwatch;
pub(crate) use clock::let_host_run;
pub(crate) use held_file::HeldFile;
pub(crate) use actor::{HAS_THREADS, Actor};
