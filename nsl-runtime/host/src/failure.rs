//! How a command ends.

use std::fmt::Display;
use std::path::Path;

use crate::console::Console;

/// The outcome of a command. When several apply, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    /// An object, a constant or frame 0 faulted, or the world stopped.
    Faulted,
    /// By the signal with this number.
    Interrupted(u8),
    /// A test or a verification failed.
    Failed,
    /// Wrong usage, or a file that cannot be used.
    Unusable,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Status::Success => 0,
            Status::Failed => 1,
            Status::Unusable => 2,
            Status::Faulted => 3,
            // As a shell reports a process that the signal killed.
            Status::Interrupted(signal) => 128 + signal,
        }
    }
}

/// Why a command cannot go on.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(status: Status, message: impl Into<String>) -> Failure {
        Failure { status, message: message.into() }
    }

    pub fn unusable(message: impl Into<String>) -> Failure {
        Failure::new(Status::Unusable, message)
    }

    /// For `map_err`.
    pub fn cannot<E: Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> Failure {
        move |cause| Failure::unusable(format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub fn report(self, console: &Console) -> Status {
        console.error(&self.message);
        self.status
    }
}
