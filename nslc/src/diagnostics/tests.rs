use super::*;
use crate::source::{FileId, SourceFile, Sources};

const CODE: Code = Code::new("E0201", "unknown name");

/// The files, and the place of `needle` in each.
fn find(files: &[(&str, &str)], needle: &str) -> (Sources, Vec<Span>) {
    let mut sources = Sources::default();
    let spans = files.iter().map(|(name, text)| {
        let start = text.find(needle).unwrap() as u32;
        Span { file: sources.add(SourceFile::new(*name, *name, text)), start, end: start + needle.len() as u32 }
    });
    let spans = spans.collect();
    (sources, spans)
}

fn rendered(text: &str, needle: &str) -> String {
    let (sources, spans) = find(&[("a.nsl", text)], needle);
    CODE.at(spans[0], "wrong").render(&sources, Colour::Off)
}

#[test]
fn every_part_is_shown() {
    let (sources, spans) = find(&[("a.nsl", "f();\rg(hit);\r"), ("b.nsl", "int hit;")], "hit");
    let call = Span { file: FileId(0), start: 5, end: 6 };
    let diagnostic = CODE
        .at(spans[0], "wrong")
        .label("here")
        .secondary(call, "call")
        .secondary(spans[1], "there")
        .note("why")
        .hint("fix");
    insta::assert_snapshot!(diagnostic.render(&sources, Colour::Off), @"
    error[E0201]: wrong
     --> a.nsl:2:3
      |
    2 | g(hit);
      | - ^^^ here
      | |
      | call
      |
     ::: b.nsl:1:5
      |
    1 | int hit;
      |     --- there
      |
      = note: why
      = help: fix
    ");
    assert!(diagnostic.render(&sources, Colour::On).contains('\u{1b}'));
}

#[test]
fn the_mark_lines_up_after_tabs_wide_and_control_characters() {
    insta::assert_snapshot!(rendered("\t色色\u{1b}[2J\u{9b} hit", "hit"), @"
    error[E0201]: wrong
     --> a.nsl:1:10
      |
    1 |     色色␛[2J� hit
      |               ^^^
    ");
}

#[test]
fn a_long_line_is_cut_but_keeps_its_column() {
    let (sources, spans) = find(&[("a.nsl", &format!("{0}hit{0}", "é\t".repeat(50_000)))], "hit");
    for colour in [Colour::Off, Colour::On] {
        let text = CODE.at(spans[0], "wrong").render(&sources, colour);
        assert!(text.contains("a.nsl:1:100001") && text.contains("hit") && text.len() < 800, "{text}");
    }
}

#[test]
fn a_span_of_many_lines_marks_its_first() {
    insta::assert_snapshot!(rendered("a {\r\n b\r\n}", "{\r\n b\r\n}"), @"
    error[E0201]: wrong
     --> a.nsl:1:3
      |
    1 | a {
      |   ^
    ");
}

#[test]
fn json_has_the_documented_fields_on_one_line() {
    let (sources, spans) = find(&[("a \"b\".nsl", "\r😀 hit")], "hit");
    let line = Code::new("W0201", "unused").at(spans[0], "two\nlines").hint("fix").to_json(&sources);
    let expected = serde_json::json!({
        "severity": "warning", "code": "W0201", "message": "two\nlines", "file": "a \"b\".nsl",
        "line": 2, "column": 3, "end_line": 2, "end_column": 6, "label": null, "related": [], "notes": [], "hint": "fix",
    });
    assert!(!line.contains('\n'));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&line).unwrap(), expected);
}
