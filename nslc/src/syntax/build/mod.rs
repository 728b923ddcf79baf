//! Turns what the grammar matched into the syntax tree, and reports what it matched only to recover.

mod control;
mod expressions;
mod items;
mod literals;
mod members;
mod recovery;
mod statements;
mod variables;

use std::collections::BTreeSet;
use std::ops::Range;

use super::ast::{Docs, File, Name};
use super::braces::Balanced;
use super::codes::PAST_LIMIT;
use super::grammar::{Children, Node, Rule};
use super::report::Report;
use super::scan::Scanned;
use crate::diagnostics::Diagnostic;
use crate::limits::NAME_LENGTH;
use crate::source::Span;

pub(super) fn file(node: Node, balanced: &Balanced, scanned: &Scanned, report: &mut Report) -> File {
    Builder { balanced, scanned, report, misused_words: BTreeSet::new() }.file(node)
}

struct Builder<'a, 'file> {
    balanced: &'a Balanced,
    scanned: &'a Scanned,
    report: &'a mut Report<'file>,
    /// Words that have been reported as names, so that their later uses need not be.
    misused_words: BTreeSet<String>,
}

impl Builder<'_, '_> {
    fn span(&self, node: &Node) -> Span {
        self.span_of(range(node))
    }

    fn span_of(&self, range: Range<usize>) -> Span {
        self.report.span(self.balanced.in_source(range))
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.report.add(diagnostic);
    }

    fn name(&mut self, node: &Node) -> Name {
        let name = Name { text: node.as_str().to_owned(), span: self.span(node) };
        if name.text.chars().nth(NAME_LENGTH).is_some() && self.misused_words.insert(name.text.clone()) {
            let message = format!("this name is longer than the limit of {NAME_LENGTH} characters");
            self.error(PAST_LIMIT.at(name.span, message).hint("shorten it"));
        }
        name
    }

    /// The name that is a direct part of `node`.
    fn name_in(&mut self, node: &Node) -> Name {
        self.name(&node.part(Rule::name))
    }

    /// The names in the list that is a direct part of `node`, if there is one.
    fn names_in(&mut self, node: &Node) -> Vec<Name> {
        node.children(Rule::names).flat_map(|list| list.children(Rule::name)).map(|name| self.name(&name)).collect()
    }

    /// The `///` comments between the previous token and `start`.
    fn docs(&self, start: u32) -> Docs {
        let gap_start = self.scanned.text[..start as usize].trim_ascii_end().len() as u32;
        let comments = &self.scanned.comments;
        comments[comments.partition_point(|comment| comment.start < gap_start)..]
            .iter()
            .take_while(|comment| comment.start < start)
            .filter_map(|comment| self.report.source.text()[comment.range()].strip_prefix("///"))
            .filter(|line| !line.starts_with('/'))
            .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned())
            .collect()
    }

    /// Whether the `}` that ends `node` is only a guess.
    fn ends_by_guess(&self, node: &Node) -> bool {
        self.balanced.was_added(range(node).end - 1)
    }
}

/// pest counts into a match the white space before an optional part that was absent; this does not.
fn range(node: &Node) -> Range<usize> {
    let start = node.as_span().start();
    start..start + node.as_str().trim_ascii_end().len()
}
