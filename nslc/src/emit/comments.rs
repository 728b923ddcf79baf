//! Doc comments, and the blank lines that the pretty-printer leaves out.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use crate::program::{Name, Origin};

impl Emitter<'_> {
    /// The author's comment on a declaration, and where that stands.
    pub fn heading(&self, name: &Name) -> TokenStream {
        let (blank, docs) = (blank_line(), docs(name));
        if name.origin == Origin::BuiltIn {
            return quote!(#blank #docs);
        }
        let file = self.sources.file(name.span.file);
        let place = plain(&format!(" {}:{}", file.portable_name(), file.line(name.span.start)));
        quote!(#blank #[comment = #place] #docs)
    }
}

pub(super) fn docs(name: &Name) -> TokenStream {
    let lines = name.docs.iter().map(|line| as_prose(line));
    quote!(#(#[doc = #lines])*)
}

pub(super) fn doc(text: &str) -> TokenStream {
    let line = as_prose(text);
    quote!(#[doc = #line])
}

/// An empty comment, which [`restore_blank_lines`] turns into a blank line.
pub(super) fn blank_line() -> TokenStream {
    quote!(#[comment = ""])
}

pub(super) fn restore_blank_lines(code: &str) -> String {
    let mut restored = String::with_capacity(code.len());
    for line in code.lines() {
        if line.trim() != "//" {
            restored.push_str(line);
        } else if restored.ends_with("{\n") {
            continue;
        }
        restored.push('\n');
    }
    restored
}

/// Text that can stand in a one-line comment. rustc refuses the marks that change the direction of writing.
pub(super) fn plain(text: &str) -> String {
    let unsafe_mark =
        |letter: char| letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(unsafe_mark, " ")
}

/// A line of Markdown that can hold neither a code block, which would run as a Rust test, nor HTML.
fn as_prose(line: &str) -> String {
    let line = plain(line).split_whitespace().collect::<Vec<_>>().join(" ");
    let line = line.replace('\\', r"\\").replace("```", r"\`\`\`").replace("~~~", r"\~\~\~");
    let simple_code_spans = !line.contains("``") && !line.contains('\\') && line.matches('`').count() % 2 == 0;
    let pieces = line.split('`').enumerate().map(|(place, piece)| {
        let in_code = simple_code_spans && place % 2 == 1;
        if in_code { piece.to_owned() } else { piece.replace('<', "&lt;") }
    });
    let tick = if simple_code_spans { "`" } else { "&#96;" };
    format!(" {}", pieces.collect::<Vec<_>>().join(tick).replace(r"\&#96;", "&#96;"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_cannot_become_a_doctest_or_markup() {
        assert_eq!(as_prose("      indented();"), " indented();");
        assert_eq!(as_prose("> ```rust"), " > &#96;&#96;&#96;rust");
        assert_eq!(as_prose("~~~"), r" \~\~\~");
        assert_eq!(as_prose("<b> in a `map<int, int>`"), " &lt;b> in a `map<int, int>`");
        assert_eq!(as_prose("a ` <script>"), " a &#96; &lt;script>");
        assert_eq!(as_prose("a\u{202e}b\rc"), " a b c");
    }

    #[test]
    fn blank_lines_stand_between_items_only() {
        assert_eq!(restore_blank_lines("mod a {\n    //\n    b\n    //\n    c\n}\n"), "mod a {\n    b\n\n    c\n}\n");
    }
}
