//! A fixed set of searches. Its node count is a fingerprint of the search, and the same on every machine.

use tabiya_rules::Game;

use crate::analysis::request::Request;
use crate::engine::{Engine, SettingError};
use crate::platform::cpu::Cpu;
use crate::search::{Limits, Report, Signals};

/// The depth at which versions are compared.
pub const BENCH_DEPTH: u32 = 14;

/// Searches a fixed set of positions to `depth` with a new engine. The report has their nodes and time, and no lines.
///
/// # Errors
/// As for [`Engine::new`].
pub fn bench(depth: u32, signals: &Signals) -> Result<Report, SettingError> {
    let mut engine = Engine::new()?;
    let mut total = Report { depth, ..Report::default() };
    for fen in include_str!("bench.epd").lines().take_while(|_| !signals.is_stopped()) {
        let game = Game::new(fen.parse().expect("the bench positions are valid"));
        engine.clear();
        let report = engine.search(&game, Request::new(Limits::depth(depth)).signals(signals));
        total.nodes += report.nodes;
        total.elapsed += report.elapsed;
    }
    Ok(total)
}

/// The name of the instruction set that engines use on this machine, for reports of speed.
pub fn instruction_set() -> String {
    format!("{:?}", Cpu::best().level())
}
