//! What the checking passes hand to the emitter and to the language server.

use std::path::PathBuf;

use crate::diagnostics::Diagnostic;
use crate::effects::Effects;
use crate::program::{Mention, Program};
use crate::source::{FileId, Sources};
use crate::syntax::ParsedFile;

/// All that is known about a program. Only one without errors can be compiled.
#[derive(Debug)]
pub struct Checked {
    pub sources: Sources,
    /// What the loader calls each of the sources.
    pub identities: Vec<PathBuf>,
    pub files: Vec<ParsedFile>,
    /// Errors and warnings, by file and position.
    pub diagnostics: Vec<Diagnostic>,
    pub program: Program,
    pub mentions: Vec<Mention>,
    pub effects: Effects,
    /// The Rust files that [`Body::Native`](crate::program::Body::Native) counts.
    pub natives: Vec<FileId>,
    /// Tells this program from others, in snapshots and between machines.
    pub fingerprint: u128,
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
