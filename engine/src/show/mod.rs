//! Results for people and programs to read: as words, as annotated PGN, and as JSON records.
//!
//! Most of the words are methods of the results themselves, such as [`Judgement::explanation`](crate::Judgement) and
//! [`Review::annotated`](crate::Review). This module uses only the library's public interface, and the binary and the
//! browser use it as any caller does.

mod explanation;
pub mod json;
mod names;
pub mod pgn;
mod problem;
mod profile;
mod review;
mod studies;
mod summary;
pub mod text;
mod themes;

pub use profile::{ProfileList, ProfileTable};
