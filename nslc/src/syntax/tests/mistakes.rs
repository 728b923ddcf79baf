//! Each mistake draws one diagnostic, on its own line, which says what to write.

use super::{in_function, load_text, reported};

fn assert_explained(wrap: impl Fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    for (mistake, code, words) in cases {
        let loaded = load_text(wrap(mistake));
        assert_eq!(reported(&loaded), [(2, *code)], "{mistake}");
        let said = format!("{} {}", loaded.diagnostics[0].message, loaded.diagnostics[0].hint.as_ref().unwrap());
        assert!(said.contains(words), "{mistake}: {said}");
    }
}

#[test]
fn in_statements() {
    assert_explained(
        |statement| in_function(&format!("{statement}\n    next = 1;")),
        &[
            ("f(1;", "E0101", "expected `,` or `)`, found `;`"),
            ("f(1", "E0101", "expected `,` or `)` here"),
            ("x = 1 +;", "E0101", "expected an expression"),
            ("x = 1 y = 2;", "E0101", "expected `;`, found `y`"),
            ("print x;", "E0101", "`print(x)`"),
            ("++x;", "E0101", "`x++;`"),
            ("if a { };", "E0101", "nothing to end"),
            ("f()", "E0102", "`;`"),
            ("yield", "E0102", "`;`"),
            ("var int a, b\n    f(a);", "E0102", "`;`"),
            ("var int a, b\n    b++;", "E0102", "`;`"),
            ("x = [1\n    2];", "E0101", "expected `,` or `]` here"),
            ("wait", "E0102", "`;`"),
            ("if a return;", "E0104", "braces"),
            ("var Unit loop = 1; loop += 1; f(loop);", "E0105", "`loop` is a reserved word"),
            ("x.default = 1;", "E0105", "`default`"),
            ("f(a = 2);", "E0106", "`=` is a statement"),
            ("if a = 1 { }", "E0106", "`==`"),
            ("f(x++);", "E0106", "`++`"),
            ("f(--x);", "E0106", "`--`"),
            ("x = a < b < c < d;", "E0107", "`and`"),
            ("x == 1;", "E0108", "to assign"),
            ("int x = 1;", "E0109", "`var int x`"),
            ("let x = 1;", "E0109", "`var x`"),
            ("for (int i = 0; i < 3; i++) { }", "E0109", "`var int i`"),
            ("var x;", "E0110", "a type or a value"),
            ("x = a ? b;", "E0110", "`:`"),
            ("try { }", "E0110", "`catch`"),
            ("int g(int a) { return a; }", "E0111", "inside another"),
            ("wait A as a timeout 3;", "E0111", "`receive`"),
            ("if a { } elif b { } else { }", "E0112", "`else if`"),
            ("do { } while (a);", "E0112", "`loop"),
            ("foreach (var x in xs) { }", "E0112", "`for item in items"),
            ("for (Unit u : units) { }", "E0112", "`for item in items"),
            ("switch a { case 1: f(); break; }", "E0112", "not a colon"),
            ("try { } catch (Oops e) { }", "E0112", "`catch OutOfAmmo as e"),
            ("var x: int = 1;", "E0112", "before the name"),
            ("var int[] a = {1, 2};", "E0112", "`[1, 2]`"),
            ("var a = new int[3];", "E0112", "`array("),
            ("x = (int) y;", "E0112", "`int(x)`"),
            ("assert(a, \"why\");", "E0112", "not a function"),
            ("quit();", "E0112", "not a function"),
            ("wait 3;", "E0112", "`yield 10;`"),
            ("# note", "E0112", "`//`"),
            ("x = a − b;", "E0120", "U+2212"),
            ("x =\u{a0}1;", "E0120", "invisible"),
            ("print(\"abc);", "E0121", "not closed"),
            ("print(\"abc\ndef\");", "E0121", "`\\n`"),
            ("x = 1; /* abc", "E0121", "`*/`"),
            ("x = 'c';", "E0122", "double quotes"),
            ("print(“hi”);", "E0122", "typographic"),
            (r#"x = "a\qb";"#, "E0123", r"`\q`"),
            (r#"x = "\u{D800}";"#, "E0123", "Unicode"),
            ("x = 12abc;", "E0124", "not a number"),
            ("x = 0_x1F;", "E0124", "between two digits"),
            ("x = 0x_1;", "E0124", "between two digits"),
            ("x = 1._5;", "E0124", "between two digits"),
            ("x = 1_.5;", "E0124", "between two digits"),
            ("x = 1e_3;", "E0124", "between two digits"),
            ("x = 1_f;", "E0124", "between two digits"),
            ("x = 1__;", "E0124", "between two digits"),
            ("x = 9223372036854775808;", "E0125", "`int`"),
            ("x = -9223372036854775809;", "E0125", "`int`"),
            ("x = 1 - 9223372036854775808;", "E0125", "`int`"),
            ("x = 0x1_0000_0000_0000_0000;", "E0125", "16 digits"),
            ("x = 2147483648.0;", "E0125", "`float`"),
        ],
    );
}

#[test]
fn in_members() {
    assert_explained(
        |member| format!("class A {{\n    {member}\n    var int next;\n}}"),
        &[
            ("void f(int a int b) { }", "E0101", "`,` or `)`"),
            ("var int a, b\n    public var int c;", "E0102", "`;`"),
            ("var int a, b\n    A constructor() { }", "E0102", "`;`"),
            ("void f(int loop) { }", "E0105", "`loop`"),
            ("int x;", "E0109", "`var int x`"),
            ("execute() { }", "E0110", "`void execute"),
            ("void f();", "E0110", "no body"),
            ("public static void f() { }", "E0111", "`public`"),
            ("print(1);", "E0111", "into a method"),
            ("private int x;", "E0112", "`private`"),
            ("static var int x;", "E0112", "`static`"),
            ("@Override void f() { }", "E0112", "annotations"),
            ("void f(int a = 1) { }", "E0112", "default value"),
            ("void f { }", "E0112", "parentheses"),
            ("public A(int x) { }", "E0113", "`constructor(…)`"),
            ("B constructor() { }", "E0113", "`A constructor"),
            ("void constructor() { }", "W0101", "remove `void`"),
        ],
    );
}

#[test]
fn in_declarations() {
    assert_explained(
        |item| format!("\n{item}\nclass Next {{ }}"),
        &[
            ("enum E { A B }", "E0101", "`,` or `}`"),
            ("import units;", "E0101", "`import std.grid;`"),
            ("new World()", "E0102", "`;`"),
            ("}", "E0103", "nothing to close"),
            ("class loop { }", "E0105", "`loop`"),
            ("enum E { }", "E0110", "no members"),
            ("message Poke;", "E0110", "`{ }`"),
            ("interface I { var int a; }", "E0110", "`public var`"),
            ("var x = 1;", "E0111", "no global variables"),
            ("print(1);", "E0111", "top level"),
            ("struct S { var int a; }", "E0111", "no `var`"),
            ("class A extends B { }", "E0112", "`implements`"),
            ("using System;", "E0112", "`import"),
        ],
    );
}
