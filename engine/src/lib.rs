//! Tabiya, a chess engine that scores by all the draw and mate rules.
//!
//! ```
//! use tabiya::{Engine, Game, Limits};
//!
//! let game = Game::new("7k/8/6K1/8/8/8/8/R7 w".parse()?);
//! let report = Engine::new()?.search(&game, Limits::nodes(10_000));
//! assert_eq!(report.best_move(), Some(game.position().parse_move("Ra8#")?));
//! assert_eq!(report.score().and_then(|score| score.moves_to_mate()), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! There are four questions. Each takes a game and [`Limits`], or a [`Request`] for anything more: several lines,
//! [`Signals`] that stop it, news of its [`Progress`], or a [`Session`] that keeps it.
//!
//! | To | Call | Then |
//! |---|---|---|
//! | Find a move | [`Engine::search`] | [`Report::best_move`], [`Report::score`] |
//! | Explain a position | [`Engine::analyse`] | [`show::text`], [`show::pgn::analysis_tree`] |
//! | Judge the moves of a game | [`Engine::review`] | [`Judgement::explanation`], [`Review::annotated`], [`Review::puzzles`], [`Profile`] |
//! | Prove a mate | [`solve`] | [`Solution::describe`] |
//!
//! | To | Use |
//! |---|---|
//! | Read a FEN, moves or one game of PGN | [`paste`] |
//! | Read all the games of a PGN file | [`rules::pgn::Reader`] |
//! | Rule on a game | [`Status`] |
//! | Name the tactics in a line | [`Combination`] |
//! | Name the opening | [`Opening`] |
//! | Write any result as the binary's JSON | [`show::json`] |
//! | Speak UCI over any channel | [`uci`] |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `cli` | Yes | The `tabiya` binary, which needs a C compiler. It switches on `links` |
//! | `syzygy` | Yes | Endgame tables, through a prober that is GPL-3.0-or-later |
//! | `links` | Through `cli` | Lichess links in [`paste`] |
//!
//! The library never prints and never exits. An engine searches on threads of its own, so it needs no large stack
//! from its caller, and engines in one process share nothing but the embedded network.
#![allow(clippy::precedence)]

/// The README's example runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

mod analysis;
mod benchmark;
mod draws;
mod engine;
mod eval;
mod params;
pub mod paste;
mod platform;
mod score;
mod search;
pub mod show;
mod table;
mod tablebase;
#[cfg(feature = "training")]
#[doc(hidden)]
pub mod training;
pub mod uci;

pub use analysis::motifs::{Combination, Motif, Tactic};
pub use analysis::notes;
pub use analysis::openings::Opening;
pub use analysis::position::{Analysis, Threat};
pub use analysis::profile::{Lapse, Performance, Phase, Profile, Repertoire, Theme, TimeLeft};
pub use analysis::provenance::Provenance;
pub use analysis::reasons::{Fact, Means, Reason, ReasonKind};
pub use analysis::request::Request;
pub use analysis::review::{Judgement, Mark, Praise, Review, Ruling, Tally};
pub use analysis::session::{Session, SessionError, Study};
pub use analysis::solver::{Attack, Defence, MAX_MATE_MOVES, Solution, solve};
pub use analysis::status::{Forfeit, Status};
pub use benchmark::bench::{BENCH_DEPTH, bench, instruction_set};
pub use benchmark::perft::{MAX_PERFT_DEPTH, perft};
pub use engine::{Conditions, Engine, SettingError};
pub use eval::{format::NetworkError, wdl::Chances};
#[cfg(feature = "tune")]
#[doc(hidden)]
pub use params::{TUNABLES, Tunable};
pub use platform::{Stopwatch, VERSION};
pub use score::Score;
pub use search::{Clock, Limits, Line, Progress, Report, Signals, Strength};
pub use tabiya_rules::{self as rules, Color, Game, Move, Position};
pub use tablebase::{TablebaseError, TablebaseVerdict, Tablebases, Wdl};
