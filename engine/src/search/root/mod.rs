//! The root: which moves compete, how each iteration searches them, and when to stop.
//! It drives `tree` and `proof` on one thread, and knows nothing of the others.

mod aspiration;
mod certainty;
mod iterative_deepening;
mod moves;
mod node;
mod plan;
mod preparation;
mod time;

pub(super) use iterative_deepening::search_root;
pub(super) use plan::Plan;
