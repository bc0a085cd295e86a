//! Habits at a terminal: Ctrl-C, progress bars and messages on stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use tabiya_rules::{Color, Position};

use super::failure::Finish;
use crate::{diagram, search::Signals};

/// Stopped by Ctrl-C, once [`catch_interrupt`] has been called.
pub(super) static INTERRUPT: Signals = Signals::new(false);

/// From now on the first Ctrl-C stops the searches, and a second ends the process.
pub(super) fn catch_interrupt() {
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

/// Writes a line to stderr. If that is closed, there is nobody left to tell.
pub(super) fn tell(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// The user's text with nothing left in it that a terminal would obey.
pub(super) fn harmless(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// The board: in colour on a terminal, plain in a pipe or under `NO_COLOR`.
pub(super) fn board(position: &Position, viewer: Color) -> String {
    let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    if is_plain { diagram::plain(position, viewer) } else { diagram::coloured(position, viewer) }.join("\n")
}

/// A bar with an ETA or, without a length, a spinner. It shows only if stderr is a terminal, and vanishes
/// when dropped.
pub(super) fn progress(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:24} {percent:>3}%  ETA {eta}  {wide_msg}"),
        None => (ProgressBar::new_spinner(), "{spinner} {elapsed}  {wide_msg}"),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
