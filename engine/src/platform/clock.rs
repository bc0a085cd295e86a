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
mod host {
    use std::time::Duration;

    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = performance, js_name = now)]
        fn milliseconds() -> f64;
        /// `web/worker/tabiya.js` may suspend the module here.
        #[wasm_bindgen(js_namespace = host)]
        pub(super) fn pause();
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
