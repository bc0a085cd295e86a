//! The network's inputs: where the pieces stand, which of them attack or defend which, and the pairs of pawns.

mod board;
mod changes;
mod numbering;

pub use board::Board;
pub use changes::InputList;
pub use numbering::{INPUTS, KING_BUCKETS, View, families};
