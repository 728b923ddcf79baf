use super::{Refusal, format};

#[track_caller]
fn becomes(source: &str, expected: &str) {
    assert_eq!(format(source).unwrap(), expected);
    stays(expected);
}

#[track_caller]
fn stays(source: &str) {
    assert_eq!(format(source).unwrap(), source);
}

/// As [`becomes`], for the lines of a function's body.
#[track_caller]
fn body_becomes(source: &str, expected: &str) {
    let indented: String = expected.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
    becomes(&format!("void f() {{\n{source}\n}}"), &format!("void f() {{\n{indented}}}\n"));
}

#[test]
fn spaces_are_put_in_and_taken_out() {
    becomes("import  std . grid ;type T=map < int,vec2 [ ] > [];", "import std.grid;\ntype T = map<int, vec2[]>[];\n");
    becomes("enum E{A,B,}message M{}", "enum E { A, B }\nmessage M { }\n");
    body_becomes("a [ 0 ] . b+=- c*( d-1 )<<2;i ++ ;", "a[0].b += -c * (d - 1) << 2;\ni++;");
    body_becomes("f ( inout a,! b,not(c),[ 1,2, ],x?y:z, ) ;", "f(inout a, !b, not (c), [1, 2], x ? y : z);");
    body_becomes("for(var int i=0;i<3;i++){}for;;{}", "for (var int i = 0; i < 3; i++) { }\nfor ;; { }");
    body_becomes("for i in 0 .. n{wait A,B timeout 3;}", "for i in 0..n { wait A, B timeout 3; }");
}

#[test]
fn tokens_that_would_merge_stay_apart() {
    body_becomes("a = - - b;", "a = - -b;");
    body_becomes("for i in 1. .. .5 { }", "for i in 1. .. .5 { }");
    body_becomes("a = 1 . x;", "a = 1 .x;");
}

#[test]
fn a_block_stays_on_its_line_or_stays_open() {
    body_becomes("if a {b();c();}", "if a { b(); c(); }");
    body_becomes("if a\n{\n\n\tb();\n\n}\nelse { c(); }", "if a {\n    b();\n} else {\n    c();\n}");
    body_becomes("loop { if a { b(); } c(); }", "loop {\n    if a { b(); }\n    c();\n}");
    body_becomes("try {\nb(); } catch { c(); }", "try {\n    b();\n} catch { c(); }");
    body_becomes("try {\nb(); } catch {\n}", "try {\n    b();\n} catch { }");
}

#[test]
fn the_margin_is_at_120_code_points() {
    let line = |width: usize| format!("void f() {{ print(\"{}\"); }}\n", "é".repeat(width - 23));
    stays(&line(120));
    assert_eq!(format(&line(121)).unwrap().lines().count(), 3);
}

#[test]
fn long_lists_open() {
    let name = "n".repeat(50);
    body_becomes(&format!("f({name}, {name}, {name});"), &format!("f(\n    {name},\n    {name},\n    {name},\n);"));
    body_becomes(&format!("f([{name}, {name}, {name}]);"), &format!("f([\n    {name},\n    {name},\n    {name},\n]);"));
    let row = |count| "1000, ".repeat(count).trim_end().to_owned();
    body_becomes(&format!("a = [{}];", row(30)), &format!("a = [\n    {}\n    {}\n];", row(18), row(12)));
}

#[test]
fn an_array_keeps_its_rows() {
    body_becomes("a = [1,0,\n0,1];", "a = [\n    1, 0,\n    0, 1,\n];");
}

#[test]
fn long_expressions_break_before_their_loosest_operator() {
    let name = "n".repeat(40);
    body_becomes(&format!("a = {name} + {name} * {name};"), &format!("a = {name}\n    + {name} * {name};"));
    body_becomes(&format!("a = {name} ? {name} : {name};"), &format!("a = {name}\n    ? {name}\n    : {name};"));
    body_becomes("if a and // why\nb { c(); }", "if a // why\n        and b {\n    c();\n}");
}

#[test]
fn comments_stay_where_they_are() {
    stays("// one\n\n/// two\nconst int A = /* three */ 1; // four\n\n// five\n");
    body_becomes("f(a, // one\nb // two\n);", "f(\n    a, // one\n    b, // two\n);");
    body_becomes("if a { // one\n// two\n} // three\nelse { }", "if a { // one\n    // two\n} // three\nelse { }");
    body_becomes("a = // one\n1;", "a = // one\n    1;");
    body_becomes("a = b\n/*\n* one\n*/ + c;", "a = b\n    /*\n     * one\n     */ + c;");
    body_becomes("f( /* none */ );", "f(/* none */);");
    body_becomes("/*\n* one  \n*/\nb();", "/*\n * one\n */\nb();");
    stays("void f() {\n    /* a\n  picture\n\n        */\n}\n");
}

#[test]
fn blank_lines_shrink_to_one() {
    becomes("\n\nstruct A { }\n\n \n\nstruct B { }\nstruct C { }\n\n", "struct A { }\n\nstruct B { }\nstruct C { }\n");
    becomes(" \n\n", "");
    becomes("\n// alone", "// alone\n");
}

#[test]
fn the_byte_order_mark_and_the_kind_of_line_end_stay() {
    becomes("\u{feff}void f(){\r\n\tg(\"\t\"); // a\n}", "\u{feff}void f() {\r\n    g(\"\t\"); // a\r\n}\r\n");
    becomes("/* a\r b */\rnew A( );", "/* a\r b */\rnew A();\r");
}

#[test]
fn only_errors_of_syntax_are_refused() {
    assert!(matches!(format("void f() { g() }"), Err(Refusal::Syntax(errors)) if errors[0].code.id == "E0102"));
    stays("import \"missing.nsl\";\nconst int A = unknown;\n");
}

#[test]
fn the_deepest_nesting_is_formatted() {
    let depth = crate::limits::NESTING - 1;
    let formatted = format(&format!("const int A = {}1{};", "f(1 + ".repeat(depth), ")".repeat(depth))).unwrap();
    stays(&formatted);
}
