//! How a command ends, and the exit code that says so.

use std::{fmt::Display, io, path::Path};

use tabiya::SettingError;
use tabiya::paste::PasteError;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Finish {
    Complete = 0,
    /// Some lines or games of the input were bad, and the rest were done.
    Partial = 1,
    /// The time ran out before a proof was complete.
    Unknown = 3,
    Interrupted = 130,
}

pub(super) const BAD_INPUT: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{0}")]
    Message(String),
    /// The reader of the output has had enough, which is no error.
    #[error("the output was closed")]
    ClosedPipe,
}

impl Failure {
    pub(super) fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    /// For `map_err`: "cannot read games.pgn: ...".
    pub(super) fn cannot<E: Display>(verb: &str, path: &Path) -> impl Fn(E) -> Self {
        move |error| Self::Message(format!("cannot {verb} {}: {error}", path.display()))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe { Self::ClosedPipe } else { Self::new(error) }
    }
}

impl From<PasteError> for Failure {
    fn from(error: PasteError) -> Self {
        Self::new(error)
    }
}

impl From<SettingError> for Failure {
    fn from(error: SettingError) -> Self {
        Self::new(error)
    }
}
