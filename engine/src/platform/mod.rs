//! The machine: its clock, threads, files, memory and instruction set.
//! It imports nothing else of the crate.

mod actor;
mod clock;
pub(crate) mod cpu;
mod embedded;
mod held_file;
pub(crate) mod memory;
#[cfg(target_os = "linux")]
mod room;
mod spread;
#[cfg(windows)]
pub(crate) mod windows;

pub(crate) use actor::{Actor, HAS_THREADS};
pub use clock::Stopwatch;
pub(crate) use clock::let_host_run;
pub(crate) use embedded::network_file;
pub(crate) use held_file::HeldFile;
pub(crate) use spread::spread;

/// This build's version, such as `0.2.0` for a release, and `0.2.0-dev-1a2b3c4` for any other.
pub const VERSION: &str = env!("TABIYA_VERSION");
