//! Why a world was not compiled.

use std::fmt;

/// Why a world was not compiled.
///
/// `Display` gives one line. `Debug`, which `unwrap` and `main` show, puts the [diagnostics](Error::diagnostics) after it.
#[derive(Clone)]
pub struct Error {
    message: String,
    diagnostics: String,
}

impl Error {
    pub(crate) fn new(message: String) -> Error {
        Error { message, diagnostics: String::new() }
    }

    pub(crate) fn with_diagnostics(self, diagnostics: String) -> Error {
        Error { diagnostics, ..self }
    }

    /// The program's errors and warnings, as `nslc check` shows them. This is empty if the cause lies elsewhere.
    #[must_use]
    pub fn diagnostics(&self) -> &str {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(format!("{}\n\n{}", self.message, self.diagnostics).trim_end())
    }
}

impl std::error::Error for Error {}
