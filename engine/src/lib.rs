//! Tabiya, a UCI chess engine. This library exists for the `tabiya` binary and the trainer, and has no
//! public interface. For the rules of chess, see the `tabiya-rules` crate.
#![allow(clippy::precedence)]

mod bench;
mod cli;
mod cpu;
mod diagram;
mod engine;
mod eval;
mod memory;
mod perft;
mod score;
mod search;
mod solver;
mod table;
mod tablebase;
#[doc(hidden)]
pub mod training;
mod uci;

#[doc(hidden)]
pub use cli::main;
#[cfg(fuzzing)]
pub use uci::exercise as exercise_uci_parser;
