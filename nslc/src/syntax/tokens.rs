//! A rough split of scanned text into tokens, for looking at text that the grammar has not read or cannot read.

use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

/// Where one begins another, the longer comes first.
const LONG_OPERATORS: &[&str] = &[
    ">>>=", "===", "!==", "<<=", ">>=", "..=", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "..", "->", "=>", "::", ":=", "**", "*/", "??", "?.",
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'text> {
    pub text: &'text str,
    pub start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(starts_word)
    }
}

pub(super) fn starts_word(character: char) -> bool {
    character == '_' || is_xid_start(character)
}

pub(super) fn word_length(text: &str) -> usize {
    text.find(|character| !is_xid_continue(character)).unwrap_or(text.len())
}

/// The length of the string literal that `text` starts with, or else where its line ends.
pub(super) fn string_length(text: &str) -> Result<usize, usize> {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return Err(at),
            b'"' if !escaped => return Ok(at + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    Err(text.len())
}

pub(super) fn tokens(text: &str, mut at: usize) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let rest = text[at..].trim_ascii_start();
        let start = text.len() - rest.len();
        let length = match rest.chars().next()? {
            '"' => string_length(rest).unwrap_or_else(|line_end| line_end),
            '(' | ')' | '[' | ']' | '{' | '}' | ';' | ',' => 1,
            first if is_xid_continue(first) => word_length(rest),
            first => {
                LONG_OPERATORS.iter().find(|long| rest.starts_with(**long)).map_or(first.len_utf8(), |long| long.len())
            }
        };
        let starts_line = at == 0 || text[at..start].contains('\n');
        at = start + length;
        Some(Token { text: &rest[..length], start, starts_line })
    })
}
