//! A file as tokens, for an editor that must make sense of a line that does not parse yet.

use std::ops::Range;

use super::grammar::{self, Rule};
use super::report::Report;
use super::scan::{REPORTED, Scanned, scan};
pub(crate) use super::tokens::Token;
use super::tokens::{tokens, word_length};
use crate::source::{FileId, SourceFile};

/// A file's text with its comments blanked. Nothing in it has moved.
pub(crate) struct Code(Scanned);

impl Code {
    pub fn of(source: &SourceFile) -> Code {
        Code(scan(&mut Report::new(FileId(0), source)))
    }

    pub fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        tokens(&self.0.text, 0)
    }

    /// The word that touches `offset`, which may be empty, or `None` in a comment, a string or a number.
    pub fn word_at(&self, offset: usize) -> Option<Range<usize>> {
        let mut comments = self.0.comments.iter().map(|comment| comment.range());
        if comments.any(|comment| comment.start < offset && offset <= comment.end) {
            return None;
        }
        let touching = self.tokens().take_while(|token| token.start <= offset).filter(|token| offset <= token.end());
        let mut word = offset..offset;
        for token in touching {
            let is_literal =
                token.text.starts_with(|first: char| first.is_ascii_digit() || ['"', REPORTED].contains(&first));
            if token.is_word() {
                word = token.range();
            } else if is_literal && token.start < offset {
                return None;
            }
        }
        Some(word)
    }
}

impl Token<'_> {
    /// Whether an operator can come next.
    pub(crate) fn ends_operand(&self) -> bool {
        matches!(self.text, ")" | "]")
            || [Rule::name, Rule::number, Rule::string, Rule::value_word]
                .iter()
                .any(|rule| grammar::matches(*rule, self.text))
    }
}

/// Whether a declaration may be called `text`.
pub(crate) fn is_name(text: &str) -> bool {
    word_length(text) == text.len() && grammar::matches(Rule::name, text)
}
