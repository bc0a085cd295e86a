//! The root: which moves compete, how each iteration searches them, and when to stop.
//! It drives `tree` and `proof` on one thread, and knows nothing of the others.

mod aspiration;
mod certainty;
mod deepening;
mod first_ply;
mod moves;
mod plan;
mod preparation;
mod time;

pub(super) use deepening::deepen;
pub(super) use plan::Plan;
