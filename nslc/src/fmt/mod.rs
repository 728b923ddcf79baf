//! The formatter. It changes only white space, and the comma that ends a list.
//!
//! `layout` says where lines may break, `writer` puts comments and spaces between the tokens, and `page` chooses the
//! breaks. Every break that it chooses is one that `layout` keeps, so a second run changes nothing.

mod expressions;
mod layout;
mod page;
mod writer;

use crate::diagnostics::Diagnostic;
use crate::package::on_deep_stack;
use crate::source::{FileId, SourceFile};
use crate::syntax::concrete::{Concrete, Rule, concrete};
use crate::syntax::parse;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Why a text was left as it is.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// Its syntax errors, as those of file 0.
    Syntax(Vec<Diagnostic>),
    /// The result would not have read as the same code and comments, which is a fault of the formatter.
    Unfaithful,
}

/// Formats one file's text. It keeps its byte order mark, and every line ends as the first does.
pub(crate) fn format(text: &str) -> Result<String, Refusal> {
    on_deep_stack(|| {
        let (_, mut errors) = parse(FileId(0), &SourceFile::new("", "", text));
        errors.retain(Diagnostic::is_error);
        if !errors.is_empty() {
            return Err(Refusal::Syntax(errors));
        }
        let formatted = with_line_feeds(&text.replace("\r\n", "\n").replace('\r', "\n")).ok_or(Refusal::Unfaithful)?;
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        Ok(mark.to_owned() + &formatted.replace('\n', line_end(text)))
    })
}

fn with_line_feeds(text: &str) -> Option<String> {
    let before = SourceFile::new("", "", text);
    let tree = concrete(&before)?;
    let formatted = layout::file(before.text(), &tree);
    let after = SourceFile::new("", "", &formatted);
    (substance(&tree, before.text()) == substance(&concrete(&after)?, after.text())).then_some(formatted)
}

fn line_end(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// What formatting must keep: the rules and tokens in order, and then the words of the comments.
fn substance<'text>(tree: &Concrete, text: &'text str) -> Vec<(Rule, &'text str)> {
    let mut parts = Vec::new();
    tree.root.walk(&mut |node| {
        if !matches!(node.rule, Rule::file | Rule::comma) {
            parts.push((node.rule, if node.is_token() { &text[node.range.clone()] } else { "" }));
        }
    });
    let words = tree.comments.iter().flat_map(|comment| text[comment.clone()].split_whitespace());
    parts.extend(words.map(|word| (Rule::WHITESPACE, word)));
    parts
}

#[cfg(test)]
mod tests;
