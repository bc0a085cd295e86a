//! Results as PGN. For a review, see [`Review::annotated`](crate::Review) and [`Review::puzzles`](crate::Review).

mod annotate;
mod puzzles;
mod tree;

pub use tree::{analysis_tree, session_tree};
