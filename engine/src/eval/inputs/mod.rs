//! The network's inputs: where the pieces stand, which of them attack or defend which, the pairs of pawns, and the
//! passed pawns with the kings.

mod board;
mod changes;
pub mod numbering;
mod passers;

pub use board::Board;
pub use changes::{InputList, Scene};
pub use numbering::INPUTS;
