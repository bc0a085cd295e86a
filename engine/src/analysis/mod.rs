//! What is built on searches: explained positions, reviewed games, kept analysis, solved problems and benchmarks.
//! Results are typed values, and the front ends put them into words. It imports `engine` and what lies below.

pub(crate) mod bench;
pub(crate) mod motifs;
pub(crate) mod perft;
pub(crate) mod position;
pub(crate) mod review;
pub(crate) mod session;
pub(crate) mod solver;
