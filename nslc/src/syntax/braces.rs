//! Makes braces balance, so that one that is missing or extra costs one error, in the right place.

use std::ops::Range;

use super::codes::UNBALANCED_BRACE;
use super::report::Report;
use super::tokens::{Token, tokens};

/// A change to the text, by offsets in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Repair {
    /// Add `}` at `at`, for the `{` at `open`.
    Close { at: usize, open: usize },
    /// Add `{` at `at`, for the `}` at `close`.
    Open { at: usize, close: usize },
    /// Drop the `}` at `at`.
    Remove { at: usize },
}

impl Repair {
    fn at(&self) -> usize {
        let (Repair::Close { at, .. } | Repair::Open { at, .. } | Repair::Remove { at }) = self;
        *at
    }

    pub fn report(self, report: &mut Report) {
        match self {
            Repair::Close { at, open } => report.add(
                UNBALANCED_BRACE
                    .at(report.span(open..open + 1), "this `{` is never closed")
                    .secondary(report.span(at..at), "its `}` seems to belong after this")
                    .hint("add the missing `}`"),
            ),
            Repair::Open { at, close } => report.add(
                UNBALANCED_BRACE
                    .at(report.span(at..at), "a `{` is missing here")
                    .secondary(report.span(close..close + 1), "this `}` has nothing to close")
                    .hint("add `{` at the end of the line"),
            ),
            Repair::Remove { at } => report.add_repaired(
                UNBALANCED_BRACE
                    .at(report.span(at..at + 1), "this `}` has nothing to close")
                    .hint("remove it, or add the `{` that it is meant for"),
            ),
        }
    }
}

/// The fewest repairs that balance `text`, heeding no layout. There are none if it balances.
pub(super) fn by_counting(text: &str) -> Vec<Repair> {
    let (mut open, mut repairs) = (Vec::new(), Vec::new());
    for token in tokens(text, 0) {
        match token.text {
            "{" => open.push(token.start),
            "}" if open.pop().is_none() => repairs.push(Repair::Remove { at: token.start }),
            _ => {}
        }
    }
    let at = text.trim_ascii_end().len();
    repairs.extend(open.into_iter().rev().map(|open| Repair::Close { at, open }));
    repairs
}

/// `repairs` without the pairs that close a block early and drop its real end, as untidy indentation causes.
pub(super) fn without_pairs(repairs: &[Repair]) -> Vec<Repair> {
    let mut kept = Vec::new();
    for &repair in repairs {
        match (kept.last(), repair) {
            (Some(Repair::Close { .. }), Repair::Remove { .. }) => drop(kept.pop()),
            _ => kept.push(repair),
        }
    }
    kept
}

/// The repairs that make the braces of `text` agree with the indentation of `source`, which it was scanned from.
pub(super) fn by_indentation(text: &str, source: &str) -> Vec<Repair> {
    let mut layout = Layout::default();
    let mut previous: Option<Token> = None;
    let mut tokens = tokens(text, 0).peekable();
    while let Some(token) = tokens.next() {
        let starts_statement = previous.is_none_or(|previous| matches!(previous.text, ";" | "{" | "}"));
        if token.starts_line {
            layout.line_start = token.start;
            layout.line_indent = indent(text, source, token.start);
            if let Some(previous) = previous {
                layout.begin_line(previous, token, starts_statement);
            }
        }
        if starts_statement || layout.line_indent < layout.statement_indent {
            layout.statement_indent = layout.line_indent;
        }
        if starts_statement {
            layout.in_switch_header = token.text == "switch";
        }
        match token.text {
            "{" => layout.open(token.start, true),
            "}" => {
                let next_line = tokens.peek().filter(|next| next.starts_line);
                // A line that starts with `}` is still inside the block that it closes.
                let inside = |next: &Token| indent(text, source, next.start) + usize::from(next.text == "}");
                layout.close(token, next_line.map(inside));
            }
            _ => {}
        }
        previous = Some(token);
    }
    layout.close_from(0, text.trim_ascii_end().len());
    layout.repairs.sort_by_key(Repair::at);
    layout.repairs
}

/// The width of the white space that starts the line whose first token is at `start`.
fn indent(text: &str, source: &str, start: usize) -> usize {
    let line = &source.as_bytes()[text[..start].rfind('\n').map_or(0, |end| end + 1)..start];
    line.iter().take_while(|byte| byte.is_ascii_whitespace()).map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum()
}

fn may_end_header(token: Token) -> bool {
    let ends_operand =
        token.text.ends_with(|last: char| last.is_alphanumeric() || matches!(last, '_' | ')' | ']' | '"'));
    (ends_operand && !matches!(token.text, "and" | "or")) || matches!(token.text, "++" | "--")
}

fn may_start_statement(token: Token) -> bool {
    token.is_word() && !matches!(token.text, "and" | "or" | "implements")
}

/// The start of a block.
struct Opening {
    at: usize,
    /// The indentation of the statement or declaration that it belongs to.
    indent: usize,
    /// False where deeper lines follow a header that has no `{`. That is a mistake only if a `}` answers it.
    written: bool,
    is_switch: bool,
}

#[derive(Default)]
struct Layout {
    open: Vec<Opening>,
    repairs: Vec<Repair>,
    line_start: usize,
    line_indent: usize,
    statement_indent: usize,
    in_switch_header: bool,
}

impl Layout {
    fn begin_line(&mut self, previous: Token, first: Token, starts_statement: bool) {
        if first.text == "}" {
            self.close_from(self.line_indent + 1, previous.end());
        } else if starts_statement || (self.line_indent <= self.statement_indent && may_start_statement(first)) {
            // Some indent a `case` no further than its `switch`.
            let switch = self.open.iter().rev().take(2).find(|opening| opening.is_switch);
            let is_flush_case = matches!(first.text, "case" | "default")
                && switch.is_some_and(|switch| switch.indent == self.line_indent);
            self.close_from(self.line_indent + usize::from(is_flush_case), previous.end());
        } else if self.line_indent > self.statement_indent && may_end_header(previous) && may_start_statement(first) {
            self.open(previous.end(), false);
            self.statement_indent = self.line_indent;
            self.in_switch_header = first.text == "switch";
        }
    }

    fn open(&mut self, at: usize, written: bool) {
        self.open.push(Opening { at, indent: self.statement_indent, written, is_switch: self.in_switch_header });
    }

    /// Ends, at `at`, the blocks whose headers are indented by `indent` or more.
    fn close_from(&mut self, indent: usize, at: usize) {
        while let Some(opening) = self.open.pop_if(|opening| opening.indent >= indent) {
            if opening.written {
                self.repairs.push(Repair::Close { at, open: opening.at });
            }
        }
    }

    fn close(&mut self, brace: Token, next_line_indent: Option<usize>) {
        let line_indent = self.line_indent;
        let line_start = self.line_start;
        let answers = |opening: &mut Opening| match brace.starts_line {
            true => opening.indent == line_indent,
            false => opening.at >= line_start || next_line_indent.is_none_or(|next| next <= opening.indent),
        };
        match self.open.pop_if(answers) {
            Some(Opening { written: true, .. }) => {}
            Some(Opening { at, .. }) => self.repairs.push(Repair::Open { at, close: brace.start }),
            None => self.repairs.push(Repair::Remove { at: brace.start }),
        }
    }
}

/// Scanned text with its repairs made.
pub(super) struct Balanced {
    pub text: String,
    /// The offsets in `text` of the braces that were added, in order.
    added: Vec<usize>,
}

impl Balanced {
    pub fn new(scanned: &str, repairs: &[Repair]) -> Balanced {
        let mut balanced = Balanced { text: String::with_capacity(scanned.len() + repairs.len()), added: Vec::new() };
        let mut copied = 0;
        for repair in repairs {
            balanced.text.push_str(&scanned[copied..repair.at()]);
            copied = repair.at();
            match repair {
                Repair::Remove { .. } => {
                    balanced.text.push(' ');
                    copied += 1;
                }
                Repair::Open { .. } => balanced.add('{'),
                Repair::Close { .. } => balanced.add('}'),
            }
        }
        balanced.text.push_str(&scanned[copied..]);
        balanced
    }

    fn add(&mut self, brace: char) {
        self.added.push(self.text.len());
        self.text.push(brace);
    }

    pub fn was_added(&self, offset: usize) -> bool {
        self.added.binary_search(&offset).is_ok()
    }

    pub fn in_source(&self, range: Range<usize>) -> Range<usize> {
        let in_source = |offset| offset - self.added.partition_point(|&added| added < offset);
        in_source(range.start)..in_source(range.end)
    }
}
