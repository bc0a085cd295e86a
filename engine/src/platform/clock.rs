//! Time. WebAssembly has none of its own, so its host supplies it.

use std::time::Duration;

/// Measures the time since a moment, such as the one at which a player's clock began to run.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Instant);

impl Stopwatch {
    /// Starts now.
    pub fn start() -> Self {
        Self(Instant::now())
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}

#[cfg(not(target_family = "wasm"))]
use std::time::Instant;

#[cfg(target_family = "wasm")]
use host::Instant;

/// Called every few milliseconds of long work, since a browser's worker has no other thread to hear `stop` on.
#[inline(always)]
pub(crate) fn let_host_run() {
    #[cfg(target_family = "wasm")]
    host::pause();
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
mod host {
    use std::time::Duration;

    // SAFETY: the host's functions take no arguments, and so reach none of our memory.
    #[link(wasm_import_module = "tabiya")]
    unsafe extern "C" {
        safe fn milliseconds() -> f64;
        pub(super) safe fn pause();
    }

    #[derive(Clone, Copy, Debug)]
    pub(super) struct Instant(f64);

    impl Instant {
        pub(super) fn now() -> Self {
            Self(milliseconds())
        }

        pub(super) fn elapsed(self) -> Duration {
            Duration::try_from_secs_f64((milliseconds() - self.0) / 1000.0).unwrap_or_default()
        }
    }
}
