//! What made a result, so that whoever finds it later can make it again.

use crate::engine::Engine;
use crate::search::Limits;

/// The version, the network and the limits behind a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// Of Tabiya.
    pub version: &'static str,
    /// The CRC-32 of the network's weights.
    pub network: u32,
    /// For each position.
    pub limits: Limits,
    /// Whether endgame tables were in use.
    pub has_tables: bool,
}

impl Engine {
    /// That of its results within these limits, as it is set up now.
    pub fn provenance(&self, limits: Limits) -> Provenance {
        let has_tables = self.conditions().tables != 0;
        Provenance { version: crate::platform::VERSION, network: self.network.checksum(), limits, has_tables }
    }
}
