//! Move ordering: exchanges, threats, histories, and the picker that combines them.
//! It imports no other part of the search.

pub(crate) mod exchange;
pub(super) mod histories;
pub(super) mod move_picker;
pub(super) mod threats;
