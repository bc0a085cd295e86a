//! Tabiya, a chess engine that scores by all the draw and mate rules.
//!
//! ```
//! use tabiya::{Engine, Game, Limits};
//!
//! let game = Game::new("7k/8/6K1/8/8/8/8/R7 w".parse()?);
//! let report = Engine::new()?.search(&game, Limits::nodes(10_000));
//! assert_eq!(report.best_move(), Some(game.position().parse_move("Ra8#")?));
//! assert_eq!(report.score().moves_to_mate(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Find a move | [`Engine::search`], or [`Engine::search_with`] to follow its [`Progress`] |
//! | Stop it from another thread | [`Signals`], in a [`Request`] |
//! | Explain a position | [`Engine::analyse`] |
//! | Judge the moves of a game | [`Engine::review`] |
//! | Name the tactics in a line | [`Combination`] |
//! | Keep analysis in a file | [`Session`] |
//! | Prove a mate | [`solve`] |
//! | Speak UCI over any channel | [`uci`] |
//! | Read and write positions and games | [`rules`] |
//!
//! The library never prints and never exits. An engine searches on threads of its own, so it needs no large stack
//! from its caller, and engines in one process share nothing but the embedded network.
#![allow(clippy::precedence)]

mod analysis;
mod engine;
mod eval;
mod history;
mod params;
mod platform;
mod score;
mod search;
mod table;
mod tablebase;
#[cfg(feature = "training")]
#[doc(hidden)]
pub mod training;
pub mod uci;

pub use analysis::bench::{BENCH_DEPTH, bench, instruction_set};
pub use analysis::motifs::{Combination, Motif, Tactic};
pub use analysis::perft::{MAX_PERFT_DEPTH, perft};
pub use analysis::position::{Analysis, Threat};
pub use analysis::review::{Judgement, Mark, Phase, Praise, Profile, Review, Ruling, Tally, TimeLeft};
pub use analysis::session::{Session, SessionError, Study};
pub use analysis::solver::{Attack, Defence, MAX_MATE_MOVES, Solution, solve};
pub use engine::{Engine, SettingError};
pub use eval::{format::NetworkError, wdl::Chances};
#[cfg(feature = "tune")]
#[doc(hidden)]
pub use params::{TUNABLES, Tunable};
pub use platform::Stopwatch;
pub use score::Score;
pub use search::{Clock, Limits, Line, Progress, Report, Request, Signals, Strength};
pub use tabiya_rules::{self as rules, Color, Game, Move, Position};
pub use tablebase::{TablebaseError, TablebaseVerdict, Tablebases, Wdl};
