//! The values of numbers and strings.

use nsl_std::{Float, ParseFloatError};

use super::{Builder, range};
use crate::diagnostics::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{ExprKind, Text};
use crate::syntax::codes::{BAD_ESCAPE, BAD_NUMBER, OUT_OF_RANGE};
use crate::syntax::grammar::Node;

impl Builder<'_, '_> {
    pub(super) fn number(&mut self, written: &str, negative: bool, span: Span) -> ExprKind {
        number(written, negative, span).unwrap_or_else(|diagnostic| {
            self.error(*diagnostic);
            ExprKind::Error
        })
    }

    /// A string literal, unless an escape in it is wrong.
    pub(super) fn text(&mut self, node: &Node) -> Option<Text> {
        let quoted = node.as_str();
        let mut rest = &quoted[1..quoted.len() - 1];
        let mut value = String::with_capacity(rest.len());
        while let Some((plain, escaped)) = rest.split_once('\\') {
            value.push_str(plain);
            let (character, length) = escape(escaped);
            let Some(character) = character else {
                let backslash = range(node).end - escaped.len() - 2;
                self.error(bad_escape(&escaped[..length], self.span_of(backslash..backslash + 1 + length)));
                return None;
            };
            value.push(character);
            rest = &escaped[length..];
        }
        Some(Text { value: value + rest, span: self.span(node) })
    }

    pub(super) fn text_or_empty(&mut self, node: &Node) -> Text {
        self.text(node).unwrap_or_else(|| Text { value: String::new(), span: self.span(node) })
    }
}

fn number(written: &str, negative: bool, span: Span) -> Result<ExprKind, Box<Diagnostic>> {
    let sign = if negative { "-" } else { "" };
    let malformed = |hint| Box::new(BAD_NUMBER.at(span, "this is not a number").hint(hint));
    let out_of_range =
        |kind, hint| Box::new(OUT_OF_RANGE.at(span, format!("this number does not fit in {kind}")).hint(hint));

    let digits = &without_separators(written).ok_or_else(|| malformed("a `_` stands between two digits: `1_000`"))?;
    if let Some(hex) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        if hex.is_empty() || !hex.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(malformed("after `0x` come the digits 0 to 9 and A to F"));
        }
        let bits = u64::from_str_radix(hex, 16)
            .map_err(|_| out_of_range("an `int`", "a hex literal has at most 16 digits"))?;
        return Ok(ExprKind::Int(if negative { bits.wrapping_neg() } else { bits }.cast_signed()));
    }
    if digits.bytes().all(|digit| digit.is_ascii_digit()) {
        let hint = "an `int` lies between -9223372036854775808 and 9223372036854775807";
        return format!("{sign}{digits}").parse().map(ExprKind::Int).map_err(|_| out_of_range("an `int`", hint));
    }
    let decimal = digits.strip_suffix('f').unwrap_or(digits);
    match format!("{sign}{decimal}").parse::<Float>() {
        Ok(value) => Ok(ExprKind::Float(value.to_bits())),
        Err(ParseFloatError::OutOfRange) => {
            Err(out_of_range("a `float`", "a `float` is at least -2147483648 and less than 2147483648"))
        }
        Err(ParseFloatError::Malformed)
            if digits.trim_end_matches(['l', 'L', 'd', 'D', 'm', 'M', 'u', 'U', 'F']).parse::<Float>().is_ok() =>
        {
            Err(malformed("leave out the suffix: `12` is an `int`, and `12.0` a `float`"))
        }
        Err(_) => Err(malformed(
            "numbers look like `12`, `0xFF`, `1.5`, `1e3` or `0.5f`, and a name cannot start with a digit",
        )),
    }
}

/// `None` unless each run of `_` has a digit on both sides.
fn without_separators(written: &str) -> Option<String> {
    let radix = if written.starts_with("0x") || written.starts_with("0X") { 16 } else { 10 };
    let is_digit = |character: char| character.is_digit(radix);
    let separates = |(at, _)| {
        let (before, after) = written.split_at(at);
        before.ends_with('_') || (before.ends_with(is_digit) && after.trim_start_matches('_').starts_with(is_digit))
    };
    written.match_indices('_').all(separates).then(|| written.replace('_', ""))
}

/// The character that the text after a backslash stands for, and how many bytes of that text the escape takes.
fn escape(text: &str) -> (Option<char>, usize) {
    if let Some(inside) = text.strip_prefix("u{") {
        let digits = inside.find(|digit: char| !digit.is_ascii_hexdigit()).unwrap_or(inside.len());
        let closed = inside[digits..].starts_with('}');
        let character = u32::from_str_radix(&inside[..digits], 16).ok().and_then(char::from_u32);
        return (character.filter(|_| closed), 2 + digits + usize::from(closed));
    }
    match text.chars().next() {
        Some('n') => (Some('\n'), 1),
        Some('r') => (Some('\r'), 1),
        Some('t') => (Some('\t'), 1),
        Some(itself @ ('\\' | '"')) => (Some(itself), 1),
        other => (None, other.map_or(0, char::len_utf8)),
    }
}

fn bad_escape(escape: &str, span: Span) -> Diagnostic {
    if escape.starts_with('u') {
        let hint = "write its code point in hex and in braces, as in `\\u{e9}`: at most 10FFFF, and not D800 to DFFF";
        return BAD_ESCAPE.at(span, "this escape names no Unicode character").hint(hint);
    }
    BAD_ESCAPE
        .at(span, format!("`\\{escape}` is not an escape"))
        .hint(r#"the escapes are `\n`, `\r`, `\t`, `\"`, `\u{…}`, and `\\` for a backslash itself"#)
}
