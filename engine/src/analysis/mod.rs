//! What is built on searches: explained positions, reviewed games, kept analysis, solved problems and rulings.
//! Results are typed values, and `show` puts them into words. It imports `engine` and what lies below.

mod course;
mod glance;
pub(crate) mod motifs;
pub mod notes;
pub(crate) mod openings;
pub(crate) mod position;
mod probe;
pub(crate) mod profile;
pub(crate) mod provenance;
pub(crate) mod reasons;
pub(crate) mod request;
pub(crate) mod review;
pub(crate) mod session;
pub(crate) mod solver;
pub(crate) mod status;
