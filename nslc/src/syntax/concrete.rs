//! A file as the grammar matched it, with every token and comment, for the formatter.

use std::ops::Range;

use pest::Parser;

use super::grammar::Grammar;
pub(crate) use super::grammar::Rule;
use super::report::Report;
use super::scan::scan;
use crate::source::{FileId, SourceFile};

pub(crate) struct Concrete {
    pub root: Node,
    pub comments: Vec<Range<usize>>,
}

/// A token, or the match of a rule. A token that has no rule of its own counts as a [`Rule::word`].
pub(crate) struct Node {
    pub rule: Rule,
    /// From its first token to its last.
    pub range: Range<usize>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn is_token(&self) -> bool {
        self.children.is_empty()
    }

    /// Visits this node and all below it, in the order of the text.
    pub fn walk<'tree>(&'tree self, visit: &mut impl FnMut(&'tree Node)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}

/// Only for a file in which [`parse`](super::parse()) finds no error.
pub(crate) fn concrete(source: &SourceFile) -> Option<Concrete> {
    let scanned = scan(&mut Report::new(FileId(0), source));
    let file = Grammar::parse(Rule::file, &scanned.text).ok()?.next()?;
    let comments = scanned.comments.iter().map(|comment| comment.range()).collect();
    Some(Concrete { root: node(file, &scanned.text), comments })
}

fn node(matched: super::grammar::Node, text: &str) -> Node {
    let token = |rule, range: Range<usize>| {
        let start = range.end - text[range.clone()].trim_ascii_start().len();
        Node { rule, range: start..start + text[range].trim_ascii().len(), children: Vec::new() }
    };
    let (rule, span) = (matched.as_rule(), matched.as_span());
    let (mut children, mut at) = (Vec::new(), span.start());
    for inner in matched.into_inner() {
        children.push(token(Rule::word, at..inner.as_span().start()));
        at = inner.as_span().end();
        children.push(node(inner, text));
    }
    children.retain(|child| !child.range.is_empty());
    let (Some(first), Some(last)) = (children.first(), children.last()) else {
        return token(rule, span.start()..span.end());
    };
    Node { rule, range: first.range.start..last.range.end, children }
}
