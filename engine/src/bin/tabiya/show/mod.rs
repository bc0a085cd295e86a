//! Results as words and as JSON. It imports only the library.

pub(crate) mod json;
pub(crate) mod review;
pub(crate) mod text;
