//! Ctrl-C, and the signals that count as it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use once_cell::sync::Lazy;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tabiya::Signals;

use super::failure::Finish;

static IS_INTERRUPTED: Lazy<Arc<AtomicBool>> = Lazy::new(Arc::default);

/// Stopped by Ctrl-C, once [`catch`] has been called.
pub(super) static INTERRUPT: Lazy<Signals> = Lazy::new(|| IS_INTERRUPTED.clone().into());

/// From now on the first Ctrl-C stops the searches, and a second ends the process.
pub(super) fn catch() {
    survive_file_limit();
    if let Err(error) = register() {
        log::warn!("a signal will end the process at once: {error}");
    }
}

/// Has a write past `ulimit -f` fail like one to a full disk, where it would end the process.
pub(super) fn survive_file_limit() {
    #[cfg(unix)]
    if let Err(error) = flag::register(signal_hook::consts::SIGXFSZ, Arc::default()) {
        log::warn!("a file that grows too large will end the process: {error}");
    }
}

fn register() -> std::io::Result<()> {
    flag::register_conditional_shutdown(SIGINT, Finish::Interrupted as i32, IS_INTERRUPTED.clone())?;
    flag::register(SIGINT, IS_INTERRUPTED.clone())?;
    // The others often arrive twice, so a second one changes nothing.
    flag::register(SIGTERM, IS_INTERRUPTED.clone())?;
    #[cfg(unix)]
    if !is_under_nohup() {
        flag::register(signal_hook::consts::SIGHUP, IS_INTERRUPTED.clone())?;
    }
    Ok(())
}

/// `nohup` has a process and its children ignore a hangup. Safe code cannot read that setting, but a child shows it.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    let child = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
    child.is_ok_and(|child| child.status.success())
}
