//! A fixed set of searches. Its node count is a fingerprint of the search, and the same on every machine.

use std::time::Duration;

use tabiya_rules::Game;

use crate::engine::{DEFAULT_HASH_MEGABYTES, Engine, SettingError};
use crate::search::{Limits, Report, Request, Signals};

pub(crate) const DEFAULT_DEPTH: u32 = 14;

/// Searches each position to `depth`, and returns the closing line, in the form that testing tools read.
pub(crate) fn run(depth: u32, signals: &Signals) -> Result<String, SettingError> {
    let mut engine = Engine::new(DEFAULT_HASH_MEGABYTES, 1)?;
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    for fen in include_str!("bench.epd").lines().take_while(|_| !signals.is_stopped()) {
        let game = Game::new(fen.parse().expect("the bench positions are valid"));
        engine.clear();
        let report = engine.search(
            Request::new(&game, Limits { depth: Some(depth), ..Limits::default() }, signals),
            &mut (),
        );
        nodes += report.nodes;
        elapsed += report.elapsed;
    }
    Ok(format!("{nodes} nodes {} nps", Report { nodes, elapsed, ..Report::default() }.nodes_per_second()))
}
