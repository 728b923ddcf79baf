use crate::check::testing::{assert_marked, checked};

/// The codes of flow's diagnostics for a method with this body and an `int` result.
fn verdict(body: &str) -> Vec<&'static str> {
    let source = format!(
        "enum Team {{ Red, Blue }} message M {{ }} message N {{ }} exception E {{ }}
        class A {{ int f(bool b, int n, Team t) {{ {body} }} }}"
    );
    let codes = checked(&source).diagnostics.into_iter().map(|diagnostic| diagnostic.code.id);
    codes.filter(|code| matches!(*code, "E0409" | "W0401")).collect()
}

#[test]
fn these_return_on_every_path() {
    for body in [
        "{ return 1; }",
        "throw E();",
        "quit;",
        "if b { return 1; } else if n > 0 { throw E(); } else { quit; }",
        "loop { }",
        "while true { continue; }",
        "while (true) { }",
        "for ;; { }",
        "loop { loop { break; } }",
        "loop { for i in 0..n { break; } }",
        "loop { receive all M { break; } }",
        "switch t { case Red { return 1; } case Team.Blue { return 2; } }",
        "switch n { case 1 { return 1; } default { return 2; } }",
        "try { return 1; } catch E { return 2; } catch { return 3; }",
        "receive { M { return 1; } N { return 2; } } else { return 3; }",
        "receive all M { return 1; } else { return 2; }",
    ] {
        assert_eq!(verdict(body), [""; 0], "{body}");
    }
}

#[test]
fn these_do_not() {
    for body in [
        "",
        "assert false;",
        "if true { return 1; }",
        "if b { return 1; } else if n > 0 { } else { return 2; }",
        "while b { return 1; }",
        "for i in 0..3 { return 1; }",
        "for i in [1] { return 1; }",
        "loop { if b { break; } }",
        "loop { switch t { case Red { break; } default { } } }",
        "loop { try { } catch { break; } }",
        "while true { receive M { break; } }",
        "for ;; { receive M { } else { break; } }",
        "switch n { case 1 { return 1; } }",
        "switch t { case Red { return 1; } case Blue { } }",
        "try { return 1; } catch E { }",
        "try { } catch { return 1; }",
        "receive M { return 1; }",
        "receive M { } else { return 1; }",
        "receive all M { break; } else { return 1; }",
        "receive all M { continue; } else { return 1; }",
    ] {
        assert_eq!(verdict(body), ["E0409"], "{body}");
    }
}

#[test]
fn code_with_an_error_gets_no_verdict() {
    for body in [
        "switch t { case Red { return 1; } }",
        "switch t { case Red { return 1; } } return 2;",
        "switch unknown { case Red { return 1; } }",
        "while ture { }",
        "retrun 1 + ;",
        "break; return 1;",
    ] {
        assert_eq!(verdict(body), [""; 0], "{body}");
    }
}

#[test]
fn a_missing_return_is_reported_at_the_name() {
    assert_marked(
        "int
        pick( // E0409
            bool b) {
            if b { return 1; }
        }",
    );
}

#[test]
fn unreachable_code_gets_one_warning_a_run() {
    assert_marked(
        "void f(bool b) {
            while b {
                if b { break; } else { continue; }
                print(1); // W0401
            }
            loop { }
            print(2); // W0401
            return;
            if b { return; print(3); }
        }",
    );
}
