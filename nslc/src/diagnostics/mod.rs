//! Errors and warnings, as data and as text.
//!
//! Each pass declares its own codes, beside its checks, and each code has a section in `explanations/`:
//!
//! ```
//! use nslc::diagnostics::Code;
//! use nslc::source::Span;
//!
//! const UNKNOWN_NAME: Code = Code::new("E0201", "unknown name");
//!
//! let diagnostic = UNKNOWN_NAME.at(Span::default(), "there is no `helth` here").hint("did you mean `health`?");
//! assert!(diagnostic.is_error());
//! ```

#[cfg(feature = "cli")]
mod explanation;
#[cfg(feature = "cli")]
mod json;
mod render;

#[cfg(feature = "cli")]
pub(crate) use explanation::{Explanation, explanations};
pub use render::Colour;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// A kind of mistake. The hundreds say which pass finds it: 1 syntax, 2 names, 3 types, 4 effects and flow,
/// and 5 native files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code {
    /// `E` for an error or `W` for a warning, then four digits.
    pub id: &'static str,
    pub title: &'static str,
}

impl Code {
    pub const fn new(id: &'static str, title: &'static str) -> Code {
        assert!(matches!(id.as_bytes(), [b'E' | b'W', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']));
        Code { id, title }
    }

    pub fn severity(self) -> Severity {
        if self.id.starts_with('E') { Severity::Error } else { Severity::Warning }
    }

    /// Starts a diagnostic. Messages begin in lower case, have no full stop and put code in backticks.
    #[must_use]
    pub fn at(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: self,
            message: message.into(),
            span,
            label: None,
            secondary: Vec::new(),
            notes: Vec::new(),
            hint: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// A few words shown under `span`.
    pub label: Option<String>,
    /// Other places that matter, in any file.
    pub secondary: Vec<(Span, String)>,
    pub notes: Vec<String>,
    /// What to do about it.
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    #[must_use]
    pub fn label(mut self, label: impl Into<String>) -> Diagnostic {
        self.label = Some(label.into());
        self
    }

    /// Points at another place too. The default span, which built-in declarations have, is left out.
    #[must_use]
    pub fn secondary(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        if span != Span::default() {
            self.secondary.push((span, label.into()));
        }
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hint = Some(hint.into());
        self
    }

    /// Adds the hint if there is one.
    #[must_use]
    pub fn maybe_hint(mut self, hint: Option<impl Into<String>>) -> Diagnostic {
        self.hint = hint.map(Into::into).or(self.hint);
        self
    }
}

/// Puts diagnostics in the order of the files and of the text.
pub fn sort(diagnostics: &mut [Diagnostic]) {
    diagnostics.sort_by_key(|diagnostic| (diagnostic.span.file, diagnostic.span.start));
}

#[cfg(test)]
mod tests;
