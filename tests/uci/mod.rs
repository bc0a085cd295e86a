//! The UCI protocol.

mod contract;
mod faults;
mod mangled;
pub(crate) mod networks;
