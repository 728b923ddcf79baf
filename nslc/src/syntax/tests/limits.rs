//! Both sides of each limit. These run on a test thread's small stack on purpose.

use super::{in_function, load_text, reported};
use crate::limits::*;

/// `program(limit)` is accepted, and anything larger is refused with one error.
fn assert_limit(limit: usize, program: impl Fn(usize) -> String) {
    assert_eq!(load_text(program(limit)).diagnostics, [], "{}", program(2));
    for size in [limit + 1, limit + 3000] {
        let loaded = load_text(program(size));
        assert!(matches!(reported(&loaded)[..], [(_, "E0140")]), "{}: {:?}", program(2), reported(&loaded));
        assert!(loaded.diagnostics[0].message.contains(&limit.to_string()));
    }
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("[", "]"), ("f(", ")"), ("a[", "]"), ("a.f(", ")"), ("new A(", ")")] {
        assert_limit(NESTING, |levels| format!("const A = {}1{};", open.repeat(levels), close.repeat(levels)));
    }
    for (open, close) in
        [("{", "}"), ("if a {", "}"), ("for i in a {", "}"), ("try { } catch A {", "}"), ("receive A { } else {", "}")]
    {
        assert_limit(NESTING, |levels| in_function(&(open.repeat(levels - 1) + &close.repeat(levels - 1))));
    }
    assert_limit(NESTING, |levels| format!("type T = {}int{};", "map<int, ".repeat(levels), ">".repeat(levels)));
    assert_limit(NESTING, |levels| format!("type T = int{};", "[]".repeat(levels)));
}

#[test]
fn brackets_that_never_close_are_refused_too() {
    for open in ["(", "[", "{", "map<"] {
        assert_eq!(reported(&load_text(format!("const {}", open.repeat(10_000)))), [(1, "E0140")]);
    }
}

#[test]
fn expression_depth() {
    for (before, after) in [
        ("", " + a"),
        ("", " and a"),
        ("", ".a"),
        ("", ".f()"),
        ("", "[0]"),
        ("", " as T"),
        ("~", ""),
        ("not ", ""),
        ("a ? a : ", ""),
        ("a ? ", " : a"),
    ] {
        assert_limit(EXPRESSION_DEPTH, |levels| {
            format!("const A = {}a{};", before.repeat(levels - 1), after.repeat(levels - 1))
        });
    }
}

#[test]
fn name_length() {
    assert_limit(NAME_LENGTH, |length| format!("int {0}() {{ return {0}(); }}", "é".repeat(length)));
}

#[test]
fn parameters() {
    assert_limit(PARAMETERS, |count| format!("void f({}) {{ }}", "int a, ".repeat(count)));
}

#[test]
fn fields() {
    assert_limit(FIELDS, |count| format!("struct S {{ {} }}", "int a; ".repeat(count)));
}

#[test]
fn file_size() {
    let comment = |bytes: usize| load_text(format!("/*{}*/", " ".repeat(bytes - 4)));
    assert_eq!(reported(&comment(FILE_BYTES)), []);
    assert_eq!(reported(&comment(FILE_BYTES + 1)), [(1, "E0140")]);
}

#[test]
fn syntax_errors() {
    let codes = |count| reported(&load_text("const A = ;\n".repeat(count)));
    assert_eq!(codes(SYNTAX_ERRORS).last(), Some(&(SYNTAX_ERRORS as u32, "E0101")));
    assert_eq!(codes(2 * SYNTAX_ERRORS).last(), Some(&(SYNTAX_ERRORS as u32 + 1, "E0141")));
}
