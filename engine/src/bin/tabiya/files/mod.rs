//! The files that commands read and write.

pub(crate) mod input;
pub(crate) mod output;
pub(crate) mod unpack;
