//! The UCI protocol.

mod contract;
mod faults;
mod mangled;
mod networks;
