//! Why a server cannot start, or a client cannot play.

use std::fmt;

/// Why a server cannot start, or a client cannot play. It displays in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An address or a pin is malformed, or the settings contradict each other.
    Usage,
    /// A certificate cannot be used, or the server's is not trusted.
    Certificate,
    /// The system refused a socket or a thread.
    System,
    /// No server answers at the address, or the connection was lost.
    Unreachable,
    /// The server turned the client away: it runs another program, say, or does not accept the login.
    Refused,
    /// The data folder cannot be used, or a frame cannot be written to it.
    Data,
    /// The world has broken its limit on objects, and cannot go on.
    Stopped,
    /// The client was in the game and is out for good: it was kicked, say, or the player logged in elsewhere.
    Closed,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error { kind, message: message.into() }
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for crate::failure::Failure {
    fn from(error: Error) -> Self {
        Self::unusable(error.message)
    }
}
