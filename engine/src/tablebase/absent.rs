//! Takes the prober's place in a build without the `syzygy` feature: it accepts no table.

use std::{io, path::Path};

use tabiya_rules::Position;

#[derive(Default)]
pub(super) struct Prober {}

impl Prober {
    pub(super) fn add(&mut self, _: &Path) -> io::Result<()> {
        Err(io::Error::other("this Tabiya was built without the syzygy feature"))
    }

    pub(super) fn take_faults(&self) -> Vec<String> {
        Vec::new()
    }

    pub(super) fn max_pieces(&self) -> u32 {
        0
    }

    pub(super) fn distance_on_arrival(&self, _: &Position) -> Option<i32> {
        None
    }

    pub(super) fn distance_to_zeroing(&self, _: &Position) -> Option<i32> {
        None
    }
}
