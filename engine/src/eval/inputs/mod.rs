//! The network's inputs: where the pieces stand, which of them attack or defend which, the pairs of pawns, and the
//! passed pawns and attacks that concern each king.

mod board;
mod changes;
mod kings;
pub mod numbering;

pub use board::Board;
pub use changes::{InputList, Scene};
pub use numbering::INPUTS;
