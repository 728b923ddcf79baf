//! The hash of a native file: that of its Rust tokens, without comments or layout.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use xxhash_rust::xxh3::xxh3_128;

use super::Form;

pub(super) fn hash(text: &str) -> u128 {
    // A file that is not Rust is an error, so any hash will do for it.
    let tokens: TokenStream = text.parse().unwrap_or_default();
    let (mut form, mut open) = (Form::default(), vec![without_docs(tokens)]);
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) => {
                open.push(without_docs(group.stream()));
                form.open(match group.delimiter() {
                    Delimiter::Brace => "brace",
                    Delimiter::Bracket => "bracket",
                    Delimiter::Parenthesis | Delimiter::None => "round",
                })
            }
            Some(token) => form.string(&token.to_string()),
            None => {
                open.pop();
                form.close()
            }
        };
    }
    xxh3_128(form.text.as_bytes())
}

/// A doc comment arrives as `#[doc = "…"]` or `#![doc = "…"]`.
fn without_docs(tokens: TokenStream) -> impl Iterator<Item = TokenTree> {
    let is = |token: &TokenTree, sign| matches!(token, TokenTree::Punct(punct) if punct.as_char() == sign);
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let first = if let TokenTree::Group(group) = &token { group.stream().into_iter().next() } else { None };
        let is_doc = matches!(first, Some(TokenTree::Ident(name)) if name == "doc");
        match &kept[..] {
            [.., hash] if is_doc && is(hash, '#') => kept.truncate(kept.len() - 1),
            [.., hash, bang] if is_doc && is(hash, '#') && is(bang, '!') => kept.truncate(kept.len() - 2),
            _ => kept.push(token),
        }
    }
    kept.into_iter()
}

#[test]
fn only_the_code_counts() {
    let plain = hash("pub fn f(a: i64) -> i64 { a * 2 }");
    assert_eq!(hash("//! About.\n/// Twice.\npub fn f( a:i64 )->i64 {\n    a*2 // why\n}\n"), plain);
    for other in ["pub fn f(a: i64) -> i64 { a * 3 }", "#[cfg(test)] pub fn f(a: i64) -> i64 { a * 2 }"] {
        assert_ne!(hash(other), plain);
    }
}
