//! One run finds every mistake, and the tree keeps what it can.

use super::{in_function, load_text, reported};
use crate::fingerprint::canonical_form;
use crate::syntax::ast::{ItemKind, MemberKind, Name, StmtKind};

fn texts(names: &[Name]) -> Vec<&str> {
    names.iter().map(|name| name.text.as_str()).collect()
}

#[test]
fn independent_mistakes_are_each_reported_once() {
    let text = r#"
struct Item { int count }               // error
class Guard extends Unit {              // error
    int health;                         // error
    void hit(int a int b) {             // error
        health -= a                     // error
        if health = 0 {                 // error
            print("down);               // error
        }
        while true {                    // error
            yield;
        print('x');                     // error
    }
    void rest() {
        for i in 0.. {                  // error
            f(1,, 2);                   // error
        }
        }                               // error
        if tired                        // error
            yield;
        }
    }
}
new Guard()                             // error
"#;
    let marked: Vec<u32> =
        (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("// error")).map(|(number, _)| number).collect();
    for line_end in ["\n", "\r\n", "\r"] {
        let loaded = load_text(text.replace('\n', line_end));
        assert_eq!(reported(&loaded).iter().map(|(line, _)| *line).collect::<Vec<_>>(), marked);
    }
}

#[test]
fn a_missing_and_an_extra_brace_do_not_cancel() {
    let text = "class A {\n    void f() {\n        g();\n    void g() {\n    }\n    }\n}\n";
    assert_eq!(reported(&load_text(text)), [(2, "E0103"), (6, "E0103")]);
}

#[test]
fn untidy_indentation_is_not_blamed() {
    let text = "class A {\nvoid f() {\n        if a {\n  g()\n }\n   }\n}\n";
    assert_eq!(reported(&load_text(text)), [(4, "E0102")]);
}

#[test]
fn slips_of_punctuation_lose_nothing() {
    let sound = load_text(in_function("var int x = 1;\n    if x > 0 {\n        g();\n    }"));
    for slip in ["int x = 1;\n    if x > 0 g();", "var int x = 1\n    if x > 0 {\n        g();"] {
        assert_eq!(canonical_form(&load_text(in_function(slip))), canonical_form(&sound));
    }
}

#[test]
fn a_broken_statement_keeps_the_names_that_it_declares() {
    let cases = [
        ("var int a = b +, c = f(d, e);", vec!["a", "c"]),
        ("var a: int = b;", vec!["a"]),
        ("a = b c;", vec![]),
        ("var a f(1);", vec!["a", "f"]),
    ];
    for (statement, expected) in cases {
        let loaded = load_text(in_function(&format!("loop {{ {statement} }}")));
        let ItemKind::Function(function) = &loaded.files[0].tree.items[0].kind else { panic!() };
        let body = function.body.as_ref().unwrap();
        let StmtKind::Loop(inner) = &body.statements[0].kind else { panic!() };
        let StmtKind::Error(names) = &inner.statements[0].kind else { panic!() };
        assert_eq!(texts(names), expected);
        assert!(!inner.complete && !body.complete);
    }
}

#[test]
fn a_broken_member_or_item_keeps_its_name() {
    let loaded = load_text("class A { var int a = ; void f(int) { } void g() { } }\nenum E { A = 1 }");
    let tree = &loaded.files[0].tree;
    let (ItemKind::Class(class), ItemKind::Error(names)) = (&tree.items[0].kind, &tree.items[1].kind) else { panic!() };
    let kinds: Vec<_> = class.members.iter().map(|member| &member.kind).collect();
    let [MemberKind::Error(field), MemberKind::Error(method), MemberKind::Method(sound)] = kinds[..] else { panic!() };
    assert_eq!([texts(field), texts(method), texts(names)], [["a"], ["f"], ["E"]]);
    assert!(tree.complete && class.complete && sound.body.as_ref().unwrap().complete);
}

#[test]
fn a_file_is_incomplete_when_declarations_may_be_lost() {
    for text in ["import units.nsl;", "import \"a\\q.nsl\";", "import \"absent.nsl\";", "class { }", "/* class A { }"] {
        assert!(!load_text(text).files[0].tree.complete, "{text}");
    }
}
