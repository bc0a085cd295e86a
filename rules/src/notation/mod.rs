//! Positions and moves as text.

mod castling;
mod epd;
mod fen;
mod fen_error;
mod fields;
mod read_move;
mod refusal;
mod request;
mod write_move;

pub use epd::Epd;
pub use fen_error::FenError;
pub use read_move::MoveError;
pub(crate) use read_move::looks_like_move;
pub use refusal::Refusal;

/// The start of some user text, short and free of control characters, for quoting in an error.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut excerpt: String =
        text.chars().take(MAX_CHARS).map(|c| if c.is_control() { '?' } else { c }).collect();
    if text.chars().nth(MAX_CHARS).is_some() {
        excerpt.push_str("...");
    }
    excerpt
}
