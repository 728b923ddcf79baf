//! Collects one file's syntax errors.

use std::collections::BTreeSet;
use std::ops::Range;

use super::codes::TOO_MANY_ERRORS;
use crate::diagnostics::Diagnostic;
use crate::limits::SYNTAX_ERRORS;
use crate::source::{FileId, SourceFile, Span};

#[derive(Clone)]
pub(super) struct Report<'file> {
    id: FileId,
    pub source: &'file SourceFile,
    diagnostics: Vec<Diagnostic>,
    /// Lines that were altered before parsing. What the grammar finds wrong there is not a mistake of its own.
    repaired_lines: BTreeSet<u32>,
    /// How many pieces of code have been left out of the tree. A block is complete if it adds none.
    pub losses: usize,
}

impl<'file> Report<'file> {
    pub fn new(id: FileId, source: &'file SourceFile) -> Self {
        Report { id, source, diagnostics: Vec::new(), repaired_lines: BTreeSet::new(), losses: 0 }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.id, start: range.start as u32, end: range.end as u32 }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() < SYNTAX_ERRORS {
            self.diagnostics.push(diagnostic);
        } else if !self.is_full() {
            let message = format!("this file has more than {SYNTAX_ERRORS} syntax errors; the rest are not shown");
            self.diagnostics.push(TOO_MANY_ERRORS.at(diagnostic.span, message));
        }
    }

    /// Reports a mistake that is worked around by altering the text.
    pub fn add_repaired(&mut self, diagnostic: Diagnostic) {
        self.repaired_lines.insert(self.source.line(diagnostic.span.start));
        self.add(diagnostic);
    }

    /// Reports a mistake in the structure of the text, unless a repair on its line may be the cause.
    pub fn add_structural(&mut self, diagnostic: Diagnostic) {
        if !self.repaired_lines.contains(&self.source.line(diagnostic.span.start)) {
            self.add(diagnostic);
        }
    }

    pub fn is_full(&self) -> bool {
        self.diagnostics.len() > SYNTAX_ERRORS
    }

    /// How badly a reading of the file fits it. A loss outweighs the two errors of a brace that is out of place.
    pub fn cost(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() + 2 * self.losses
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        crate::diagnostics::sort(&mut self.diagnostics);
        self.diagnostics
    }
}
