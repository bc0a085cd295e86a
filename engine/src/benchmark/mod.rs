//! Fixed work, to check and to time: `bench` for the search, and `perft` for the move generator.

pub(crate) mod bench;
pub(crate) mod perft;
