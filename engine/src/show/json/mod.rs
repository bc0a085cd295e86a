//! The records that the binary prints with `--json`, for any `serde` serialiser. `docs/commands.md` and
//! `docs/review.md` explain their fields. Later versions may add more.
//!
//! ```
//! use tabiya::{Game, Status, rules::Variant, show::json};
//!
//! let status = Status::new(&Game::new("7k/8/8/8/8/8/8/KB6 w".parse()?), None);
//! let record = serde_json::to_value(json::Status::new(&status, Variant::Standard))?;
//! assert_eq!(record["status"], "dead_position");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod common;
mod player;
pub mod replay;
mod review;
mod solution;
mod status;

pub use analysis::{Analysis, BadLine, FiledPosition, Search, Study};
pub use common::Filed;
pub use player::{Player, Share};
pub use review::{BadGame, Review};
pub use solution::Solution;
pub use status::Status;
