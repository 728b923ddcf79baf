//! Prepares text for the grammar without moving anything in it.
//!
//! Comments are noted and blanked, and white space becomes spaces and line feeds. Mistakes in single characters,
//! strings and comments are reported here.

use unicode_ident::is_xid_continue;

use super::codes::{FOREIGN, STRAY_CHARACTER, UNTERMINATED, WRONG_QUOTES};
use super::report::Report;
use super::tokens::{starts_word, string_length, word_length};
use crate::source::Span;

/// Stands in for text that has been reported. No rule of the grammar accepts it.
pub(super) const REPORTED: char = '#';

/// How far to look for the mate of a wrong quotation mark, so that a long line of them is not searched for each.
const QUOTE_SEARCH_LENGTH: usize = 200;

pub(super) struct Scanned {
    pub text: String,
    pub comments: Vec<Span>,
    /// A comment never ended, and took the rest of the file.
    pub cut_short: bool,
}

pub(super) fn scan(report: &mut Report) -> Scanned {
    let source = report.source.text();
    let scanned = Scanned { text: String::with_capacity(source.len()), comments: Vec::new(), cut_short: false };
    let mut scanner = Scanner { source, scanned, report, open_string_end: None };
    while let Some(first) = scanner.rest().chars().next() {
        scanner.step(first);
    }
    scanner.scanned
}

struct Scanner<'a, 'file> {
    source: &'file str,
    scanned: Scanned,
    report: &'a mut Report<'file>,
    /// Where the last unterminated string reached the end of its line, if it may be meant to go on.
    open_string_end: Option<usize>,
}

impl<'file> Scanner<'_, 'file> {
    fn rest(&self) -> &'file str {
        &self.source[self.scanned.text.len()..]
    }

    fn line(&self) -> &'file str {
        self.rest().split(['\n', '\r']).next().unwrap_or_default()
    }

    fn next(&self, length: usize) -> Span {
        let start = self.scanned.text.len();
        self.report.span(start..start + length)
    }

    fn keep(&mut self, length: usize) {
        self.scanned.text.push_str(&self.rest()[..length]);
    }

    fn blank(&mut self, length: usize) {
        let blanks =
            self.rest().bytes().take(length).map(|byte| if matches!(byte, b'\n' | b'\r') { '\n' } else { ' ' });
        self.scanned.text.extend(blanks);
    }

    fn strike(&mut self, length: usize) {
        self.scanned.text.extend(std::iter::repeat_n(REPORTED, length));
    }

    fn step(&mut self, first: char) {
        let rest = self.rest();
        match first {
            ' ' | '\t' | '\n' | '\r' | '\u{c}' => self.blank(1),
            '/' if rest.starts_with("//") => self.comment(self.line().len()),
            '/' if rest.starts_with("/*") => self.block_comment(),
            '"' => match string_length(rest) {
                Ok(length) => self.keep(length),
                Err(line_end) => self.unterminated_string(&rest[..line_end]),
            },
            '\'' | '`' | '‘' | '’' | '“' | '”' | '„' => self.wrong_quotes(first),
            '#' if self.is_at_color() => {
                let length = 1 + word_length(&rest[1..]);
                let diagnostic = FOREIGN.at(self.next(length), "a colour is an `int`, and has no `#`");
                self.report.add_repaired(diagnostic.hint(format!("write `0x{}`", &rest[1..length])));
                self.strike(length);
            }
            '#' => {
                let diagnostic = FOREIGN.at(self.next(1), "`#` has no meaning in NSL");
                self.report.add_repaired(diagnostic.hint("a comment starts with `//`"));
                self.blank(self.line().len());
            }
            '@' if rest[1..].starts_with(starts_word) => {
                let length = 1 + word_length(&rest[1..]);
                self.report.add(FOREIGN.at(self.next(length), "NSL has no annotations").hint("remove it"));
                self.blank(length);
            }
            '$' if rest.starts_with("$\"") => {
                let diagnostic = FOREIGN.at(self.next(1), "NSL has no interpolated strings");
                self.report.add(diagnostic.hint("join text and values with `+`, as in `\"health: \" + health`"));
                self.blank(1);
            }
            _ if starts_word(first) || first.is_ascii_digit() => self.keep(word_length(rest)),
            _ if is_punctuation(first) => self.keep(1),
            _ => self.stray(first),
        }
    }

    /// As in `#ff8800`, where a value is due. Elsewhere, a `#` is more likely meant to start a comment.
    fn is_at_color(&self) -> bool {
        let digits = &self.rest()[1..][..word_length(&self.rest()[1..])];
        digits.len() == 6
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            && self.scanned.text.trim_end().ends_with(['(', '[', ',', '=', '?', ':'])
    }

    fn comment(&mut self, length: usize) {
        self.scanned.comments.push(self.next(length));
        self.blank(length);
    }

    fn block_comment(&mut self) {
        let length = self.rest()[2..].find("*/").map(|inside| inside + 4).unwrap_or_else(|| {
            self.report
                .add_repaired(UNTERMINATED.at(self.next(2), "this comment never ends").hint("close it with `*/`"));
            self.scanned.cut_short = true;
            self.rest().len()
        });
        self.comment(length);
    }

    fn unterminated_string(&mut self, line: &str) {
        let start = self.scanned.text.len();
        let line_of = |offset: usize| self.report.source.line(offset as u32);
        let ends_earlier_string = self.open_string_end.is_some_and(|end| line_of(end) + 1 == line_of(start));
        // The punctuation that ends the line was most likely meant as code.
        let code = line.split(" //").next().unwrap_or(line).trim_end();
        let text = code.trim_end_matches([')', ']', ';', '{', '}', ' ']);
        if let Some(end) = self.open_string_end.take().filter(|_| ends_earlier_string) {
            self.scanned.text.truncate(end);
            self.strike(start - end);
        } else {
            let diagnostic = UNTERMINATED.at(self.next(text.len()), "this string is not closed on its line");
            self.report
                .add_repaired(diagnostic.hint("end it with `\"`; a line break inside a string is written `\\n`"));
            self.open_string_end = (text.len() == code.len()).then_some(start + text.len());
        }
        self.strike(text.len());
    }

    fn wrong_quotes(&mut self, open: char) {
        let closes = |character| match open {
            '\'' | '`' => character == open,
            '‘' | '’' => matches!(character, '’' | '\''),
            _ => matches!(character, '”' | '“' | '"'),
        };
        let nearby = self.rest().char_indices().skip(1).take(QUOTE_SEARCH_LENGTH);
        let close = nearby
            .take_while(|(_, character)| !matches!(character, '\n' | '\r'))
            .find(|(_, character)| closes(*character));
        let length = close.map_or(open.len_utf8(), |(at, character)| at + character.len_utf8());
        let (message, hint) = if open.is_ascii() {
            (
                "text goes in double quotes",
                "NSL has no character type: write even one character as a string, like `\"a\"`",
            )
        } else {
            (
                "these are typographic quotation marks",
                "type plain double quotes, `\"`, and turn off smart quotes in the editor",
            )
        };
        self.report.add_repaired(WRONG_QUOTES.at(self.next(length), message).hint(hint));
        self.strike(length);
    }

    fn stray(&mut self, character: char) {
        let run = self.rest().len() - self.rest().trim_start_matches(character).len();
        let code = format!("U+{:04X}", character as u32);
        if character.is_whitespace()
            || character.is_control()
            || matches!(character, '\u{200b}'..='\u{200f}' | '\u{feff}')
        {
            let diagnostic = STRAY_CHARACTER.at(self.next(run), format!("an invisible character, {code}, stands here"));
            self.report.add_repaired(diagnostic.hint("delete it, or type a plain space in its place"));
            return self.blank(run);
        }
        let hint = match character {
            '−' | '–' | '—' => "the minus sign is `-`",
            '$' => "objects are not looked up by name: keep what `new` gives in a field",
            '×' => "multiply with `*`",
            '\u{37e}' | '；' => "it only looks like `;`",
            _ if is_xid_continue(character) => "a name cannot start with it",
            _ => "outside strings and comments, NSL uses only letters, digits and its operators",
        };
        let message = format!("the character `{}` ({code}) has no meaning here", character.escape_debug());
        self.report.add_repaired(STRAY_CHARACTER.at(self.next(run), message.replace("\\\\", "\\")).hint(hint));
        self.strike(run);
    }
}

fn is_punctuation(character: char) -> bool {
    character.is_ascii_punctuation() && !matches!(character, '@' | '$' | '\\')
}
