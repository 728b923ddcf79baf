//! Why a command failed, and the exit status that says so.

use std::io;
use std::path::Path;
use std::process::ExitCode;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    /// The program has mistakes, and they have been shown.
    Rejected,
    /// The program passed the checks, but its Rust does not compile.
    RejectedByRustc(String),
    /// A file, a tool or a connection cannot be used.
    Unusable(String),
}

impl Error {
    /// For `map_err`: "cannot `verb` `path`", and the cause.
    pub fn cannot<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Error + 'a {
        move |cause| Error::Unusable(format!("cannot {verb} `{}`: {cause}", path.display()))
    }

    pub fn message(&self) -> Option<&str> {
        match self {
            Error::Rejected => None,
            Error::RejectedByRustc(message) | Error::Unusable(message) => Some(message),
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        match self {
            Error::Rejected | Error::RejectedByRustc(_) => ExitCode::from(1),
            Error::Unusable(_) => ExitCode::from(2),
        }
    }
}
