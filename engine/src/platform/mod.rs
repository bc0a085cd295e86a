//! The machine: its clock, threads, files, memory and instruction set.
//! It imports nothing else of the crate.

mod actor;
mod clock;
pub(crate) mod cpu;
mod held_file;
pub(crate) mod memory;

pub(crate) use actor::{Actor, HAS_THREADS};
pub use clock::Stopwatch;
pub(crate) use clock::let_host_run;
pub(crate) use held_file::HeldFile;
