//! Damaged copies of conformance programs.

#![allow(clippy::disallowed_methods, reason = "the programs are files")]

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::diagnostics::{Colour, Diagnostic};
use crate::source::{FileId, SourceFile, Sources};
use crate::syntax::parse;
use crate::syntax::report::Report;
use crate::syntax::scan::scan;
use crate::syntax::tokens::{Token, tokens};

/// Programs that between them have most of the language, with their comments blanked.
fn programs() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance/run");
    let names = [
        "flow_exceptions",
        "flow_operators",
        "frames_mailbox",
        "source_words_and_literals",
        "suspend_loops",
        "suspend_receive",
        "values_records",
        "values_references",
    ];
    let read = |name| std::fs::read_to_string(folder.join(name).with_extension("nsl")).unwrap();
    names.map(|name| scan(&mut Report::new(FileId(0), &SourceFile::new(name, name, &read(name)))).text).into()
}

struct Dice {
    rolls: u64,
}

impl Dice {
    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        self.rolls += 1;
        &choices[xxh3_64_with_seed(b"", self.rolls) as usize % choices.len()]
    }
}

fn diagnose(text: &str) -> (Sources, Vec<Diagnostic>) {
    let mut sources = Sources::default();
    let id = sources.add(SourceFile::new("main.nsl", "main.nsl", text));
    let (_, diagnostics) = parse(id, sources.file(id));
    (sources, diagnostics)
}

fn replaced(text: &str, token: &Token, replacement: &str) -> String {
    format!("{}{replacement}{}", &text[..token.start], &text[token.end()..])
}

/// Replaces, one at a time, a few of the `mark`s in each program, and expects one error on the line of each.
fn assert_located(mark: &str, replacement: &str, qualifies: impl Fn(&[Token]) -> bool) {
    let mut dice = Dice { rolls: 0 };
    for program in programs() {
        let tokens: Vec<_> = tokens(&program, 0).collect();
        let places: Vec<_> = tokens.windows(3).filter(|around| around[1].text == mark && qualifies(around)).collect();
        for _ in 0..places.len().min(10) {
            let token = dice.pick(&places)[1];
            let (sources, diagnostics) = diagnose(&replaced(&program, &token, replacement));
            let file = sources.file(FileId(0));
            let lines: Vec<_> = diagnostics.iter().map(|diagnostic| file.line(diagnostic.span.start)).collect();
            let line = file.line(token.start as u32);
            assert_eq!(lines, [line], "{}\n{diagnostics:#?}", &file.text()[file.line_range(line)]);
        }
    }
}

#[test]
fn a_missing_semicolon_is_located() {
    // Without its `;`, one of these words may take the next statement as its operand, which is legal.
    assert_located(";", "", |around| !matches!(around[0].text, "yield" | "return" | "wait" | "timeout"));
}

#[test]
fn a_missing_parenthesis_is_located() {
    assert_located(")", " ", |_| true);
}

#[test]
fn a_missing_opening_brace_is_located() {
    assert_located("{", "", |around| !around[1].starts_line && around[2].starts_line);
}

#[test]
fn a_missing_closing_brace_is_located() {
    assert_located("}", "", |around| !around[1].starts_line && around[2].starts_line);
}

#[test]
fn an_extra_closing_brace_is_located() {
    assert_located("}", "} }", |around| around[2].starts_line);
}

#[test]
fn no_damage_makes_the_parser_panic_or_give_up() {
    let oddities = [
        "", "{", "}", "(", ")", "[", ";", "\"", "'", "/*", "\\", "\r", "é", "“", "\0", "#", "?", ":", "map<", "else",
        "case",
    ];
    let mut dice = Dice { rolls: 0 };
    let programs = programs();
    for _ in 0..200 {
        let mut text = dice.pick(&programs).clone();
        for _ in 0..*dice.pick(&[1, 3, 30]) {
            let tokens: Vec<_> = tokens(&text, 0).collect();
            let choices = [*dice.pick(&oddities), dice.pick(&tokens).text];
            let replacement = *dice.pick(&choices);
            text = replaced(&text, dice.pick(&tokens), replacement);
        }
        let (sources, diagnostics) = diagnose(&text);
        for diagnostic in diagnostics {
            assert_ne!(diagnostic.code.id, "E0140", "{text}");
            assert!(sources.file(FileId(0)).text().get(diagnostic.span.range()).is_some(), "{text}");
            assert!(diagnostic.render(&sources, Colour::Off).contains(diagnostic.code.id));
        }
    }
}
