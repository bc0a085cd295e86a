//! Habits at a terminal: boards, progress bars and messages on stderr.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use tabiya::Engine;
use tabiya::rules::{Bitboard, Color, Piece, Position, Square, diagram};
use tabiya::show::text::harmless;

pub(super) const LIGHT: Ansi256Color = Ansi256Color(180);
pub(super) const DARK: Ansi256Color = Ansi256Color(137);
pub(super) const INK: [Ansi256Color; 2] = [Ansi256Color(231), Ansi256Color(16)];

/// Writes a line to stderr. If that is closed, there is nobody left to tell.
pub(super) fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", harmless_lines(&message.to_string()));
}

/// Tells of each fault in the tablebases once, however many engines meet it.
pub(super) fn warn_of_tables(engine: &mut Engine) {
    static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    for fault in engine.tablebases().take_faults() {
        if TOLD.lock().is_ok_and(|mut told| told.insert(fault.to_string())) {
            tell(format_args!("warning: {fault}"));
        }
    }
}

/// A record as one line of JSON.
pub(super) fn json(record: &impl serde::Serialize) -> String {
    serde_json::to_string(record).expect("the keys of a record are strings")
}

fn harmless_lines(text: &str) -> String {
    text.split('\n').map(harmless).collect::<Vec<_>>().join("\n")
}

/// Writes text that holds the user's words to stdout. A file or a pipe gets them unchanged.
pub(super) fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout();
    out.write_all(if out.is_terminal() { harmless_lines(text) } else { text.to_owned() }.as_bytes())
}

/// The board: in colour on a terminal, plain in a pipe or under `NO_COLOR`.
pub(super) fn board(position: &Position, viewer: Color) -> String {
    let is_plain = AutoStream::choice(&io::stdout()) == ColorChoice::Never;
    if is_plain {
        diagram::plain(position, viewer)
    } else {
        diagram::draw(viewer, |square| coloured(position, square))
    }
    .join("\n")
}

fn coloured(position: &Position, square: Square) -> String {
    let piece = position.piece_at(square);
    let ground = if Bitboard::DARK.contains(square) { DARK } else { LIGHT };
    let style =
        Style::new().bg_color(Some(ground.into())).fg_color(piece.map(|piece| INK[piece.color()].into()));
    format!("{style} {} {style:#}", piece.map_or(" ", figurine))
}

/// The solid figure, for either colour. The selector keeps the pawn from turning into an emoji.
pub(super) fn figurine(piece: Piece) -> &'static str {
    ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece.role()]
}

/// A bar with an ETA or, without a length, a spinner. It shows only if stderr is a terminal, and vanishes
/// when dropped.
pub(super) fn progress(length: Option<u64>) -> ProgressBar {
    progress_in(&MultiProgress::new(), length)
}

/// The same, in a view that may have other rows.
pub(super) fn progress_in(view: &MultiProgress, length: Option<u64>) -> ProgressBar {
    let bar = view.add(ProgressBar::no_length().with_style(style("{spinner} {elapsed}  {wide_msg}")));
    length.into_iter().for_each(|length| set_length(&bar, length));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Turns a spinner into a bar.
pub(super) fn set_length(bar: &ProgressBar, length: u64) {
    bar.set_length(length);
    bar.set_style(style("{bar:24} {percent:>3}%  ETA {eta}  {wide_msg}"));
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid")
}
