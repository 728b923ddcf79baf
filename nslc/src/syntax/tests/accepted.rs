//! What valid text means, shown in the canonical form.

use super::{in_function, load_text};
use crate::fingerprint::canonical_form;
use crate::syntax::ast::{ItemKind, StmtKind};

fn form(text: &str) -> String {
    let loaded = load_text(text);
    assert_eq!(loaded.diagnostics, [], "{text}");
    canonical_form(&loaded)
}

fn assert_statements(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(form(&in_function(text)), format!("(function f void (block {expected}))"), "{text}");
    }
}

fn assert_expressions(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_statements(&[(&format!("return {text};"), &format!("(return {expected})"))]);
    }
}

#[test]
fn operators_bind_as_the_table_says() {
    assert_expressions(&[
        ("a - b - c * d", "(- (- a b) (* c d))"),
        ("a | b ^ c & d << e + f", "(| a (^ b (& c (<< d (+ e f)))))"),
        ("a & b == c >>> d", "(== (& a b) (>>> c d))"),
        ("not a == b and !c == d or e", "(or (and (not (== a b)) (== (not c) d)) e)"),
        ("a ? b : c ? d : e", "(? a b (? c d e))"),
        ("a ? b ? c : d : e", "(? a (? b c d) e)"),
        ("x as T ? a : b", "(? (as x T) a b)"),
        ("-a.b[0] as T * c", "(* (as (negate (index (field a b) 0)) T) c)"),
        ("await r.f(inout a, 1,) + 1", "(+ (await (method r f (inout a) 1)) 1)"),
        ("a + b is T and (a < b) == c", "(and (is (+ a b) T) (== (< a b) c))"),
        ("new A().b", "(field (new A) b)"),
        ("a--1 - -b", "(- (- a -1) (negate b))"),
        ("map < type", "(< map type)"),
    ]);
}

#[test]
fn literals_have_their_values() {
    assert_expressions(&[
        ("[1__0, 007, 1_0.0_0e0_0 == 10f]", "(array 10 7 (== 42949672960q 42949672960q))"),
        ("[1_000, 0xFF, 0xffff_ffff_ffff_ffff, 0x1e+1]", "(array 1000 255 -1 (+ 30 1))"),
        ("[-9223372036854775808, 9223372036854775807]", "(array -9223372036854775808 9223372036854775807)"),
        ("a ? .5 : 1.", "(? a 2147483648q 4294967296q)"),
        ("[1.e3, 25e-2, 0.5f, 2f]", "(array 4294967296000q 1073741824q 2147483648q 8589934592q)"),
        ("-2147483648.0", "-9223372036854775808q"),
        (r#""\u{e9}\t\"\\ // /*""#, "11\"é\t\"\\ // /*\""),
    ]);
    assert_statements(&[
        ("for i in 0..9 { }", "(for-range i 0 9 (block))"),
        ("for (i in a..n) { }", "(for-range i a n (block))"),
    ]);
}

#[test]
fn every_arithmetic_operator_has_a_compound_assignment() {
    for operator in ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"] {
        assert_statements(&[(&format!("a{operator}=-1;"), &format!("(assign {operator} a -1)"))]);
    }
}

#[test]
fn a_written_type_holds_until_the_next() {
    assert_statements(&[
        ("var int a = 1, b, float c;", "(var a (type int) (value 1)) (var b (type int)) (var c (type float))"),
        ("var T\na,\nU\nb\n;", "(var a (type T)) (var b (type U))"),
        ("var a = 1, T[] b;", "(var a (value 1)) (var b (type (array T)))"),
        ("var map<int, map<int, int>> m=n;", "(var m (type (map int (map int int))) (value n))"),
    ]);
}

#[test]
fn contextual_keywords_are_told_from_names() {
    assert_statements(&[
        ("wait timeout;", "(wait timeout)"),
        ("wait timeout timeout;", "(wait (timeout timeout))"),
        ("wait timeout timeout k;", "(wait timeout (timeout k))"),
        ("wait timeout as timeout;", "(wait timeout (as timeout))"),
        ("wait A, timeout timeout (1);", "(wait A timeout (timeout 1))"),
        ("receive all { f(); }", "(receive (on all (block (call f))))"),
        ("receive all { all { } }", "(receive (all) (on all (block)))"),
        ("receive all all as all { }", "(receive (all) (on all all (block)))"),
        ("receive all as a { } else { }", "(receive (on all a (block)) (else (block)))"),
        ("emit emit to to;", "(emit emit to)"),
        ("emit (x) to c;", "(emit x c)"),
        ("if a { emit (x); }", "(if a (block (emit x)))"),
        ("emit[0].push(1);", "(method (index emit 0) push 1)"),
        ("migrate with with with;", "(migrate with with)"),
    ]);
    assert!(form("void emit(int x) { emit (x); }").contains("(call emit x)"));
    assert!(form("class A { void emit(int x) { emit (x); } }").contains("(call emit x)"));
}

#[test]
fn any_unreserved_word_is_a_name_everywhere() {
    let program = "
        struct W { W W; W[] a, W; W a, int b; W a, W b; } message W { } enum W { W } type W = W; const W W = W; param W = 1;
        W W(W W, inout W a) { var W W = W(W.W), W; W = W; W++; W[W].W(W); for W in W { } return new W(); }
        W[] a() { try { } catch W as W { } switch W { case W { } } }
        interface W { public var W W; W a(); receives W; }
        class W implements W { public transient var W W; W constructor(W W) { } W a() { } W[] b() { } }";
    let expected = form(program);
    let words = "all type test map message input event exception param server native std timeout to with emit public \
                 transient receives implements private static extends let do self asset integer newt";
    for word in words.split_whitespace() {
        let mut lines: Vec<_> = expected.lines().map(|line| line.replace('W', word)).collect();
        lines.sort();
        assert_eq!(form(&program.replace('W', word)), lines.join("\n"));
    }
}

#[test]
fn else_if_chains_are_flat() {
    let loaded = load_text(in_function(&format!("if a {{ }} {} else {{ }}", "else if a { } ".repeat(2000))));
    let ItemKind::Function(function) = &loaded.files[0].tree.items[0].kind else { panic!() };
    let statement = &function.body.as_ref().unwrap().statements[0];
    assert!(matches!(&statement.kind, StmtKind::If { arms, otherwise: Some(_) } if arms.len() == 2001));
}

#[test]
fn doc_comments_go_to_the_next_declaration() {
    let loaded = load_text("/// One.\r///  Two.\r// no\r//// no\renum E { A, /// Bee.\r B }  /* no */ struct S { }");
    let tree = &loaded.files[0].tree;
    let ItemKind::Enum(declaration) = &tree.items[0].kind else { panic!() };
    assert_eq!(tree.items[0].docs, ["One.", " Two."]);
    assert_eq!(declaration.members.iter().map(|member| member.docs.join("")).collect::<Vec<_>>(), ["", "Bee."]);
    assert!(tree.items[1].docs.is_empty());
    assert_eq!(tree.comments.len(), 6);
    assert_eq!(loaded.sources.text(tree.items[1].span), "struct S { }");
}
