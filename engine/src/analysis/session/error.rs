//! Why a session cannot be used.

use std::io;

use super::format::VERSION;

/// Why a file cannot serve as a session. It is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SessionError {
    #[error("{0}")]
    Io(io::Error),
    #[error("it is in use by another process")]
    InUse,
    #[error("it is not a Tabiya session")]
    NotASession,
    #[error("its format version is {0}, and this Tabiya reads versions up to {VERSION}")]
    Version(u32),
    #[error("it is damaged")]
    Damaged,
}

impl From<io::Error> for SessionError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::WouldBlock { Self::InUse } else { Self::Io(error) }
    }
}
