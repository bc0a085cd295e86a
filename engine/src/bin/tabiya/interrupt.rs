//! Ctrl-C, and the signals that count as it.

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
    #[cfg(unix)]
    if let Err(error) = catch_termination() {
        log::warn!("a signal will end the process at once: {error}");
    }
}

/// These often arrive twice, so a second one changes nothing.
#[cfg(unix)]
fn catch_termination() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGTERM};
    // Under `nohup` a hangup is to be ignored. Linux tells; elsewhere, its sign is that stdout is no terminal.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let heeds_hangup = ignored
        .map_or(std::io::IsTerminal::is_terminal(&std::io::stdout()), |set| set >> (SIGHUP - 1) & 1 == 0);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGTERM].into_iter().chain(heeds_hangup.then_some(SIGHUP)))?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| INTERRUPT.stop())).map(drop)
}
