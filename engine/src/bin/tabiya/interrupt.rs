//! Ctrl-C.

use once_cell::sync::Lazy;
use tabiya::Signals;

use super::failure::Finish;

/// Stopped by Ctrl-C, once [`catch`] has been called.
pub(super) static INTERRUPT: Lazy<Signals> = Lazy::new(Signals::new);

/// From now on the first Ctrl-C stops the searches, and a second ends the process.
pub(super) fn catch() {
    let handler = || {
        if INTERRUPT.is_stopped() {
            std::process::exit(Finish::Interrupted as i32);
        }
        INTERRUPT.stop();
    };
    if let Err(error) = ctrlc::set_handler(handler) {
        log::warn!("Ctrl-C will end the process at once: {error}");
    }
}
