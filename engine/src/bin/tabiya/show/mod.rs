//! Results as words and as JSON. It imports only the library, and the browser's module shares it.

mod explanation;
pub(crate) mod json;
pub(crate) mod motifs;
pub(crate) mod replay;
pub(crate) mod review;
pub(crate) mod text;
