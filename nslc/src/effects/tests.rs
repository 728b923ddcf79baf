use std::fmt::Write;

use super::{Effects, Precomputed};
use crate::check::testing::{assert_marked, checked};
use crate::checked::Checked;
use crate::diagnostics::Diagnostic;
use crate::program::{FunctionId, Program};

#[track_caller]
fn only_error(source: &str) -> Diagnostic {
    let mut errors: Vec<_> = checked(source).diagnostics.into_iter().filter(Diagnostic::is_error).collect();
    assert_eq!(errors.len(), 1, "{errors:#?}");
    errors.remove(0)
}

fn labels<'a>(source: &'a str, diagnostic: &'a Diagnostic) -> Vec<(&'a str, &'a str)> {
    diagnostic.secondary.iter().map(|(span, label)| (&source[span.range()], label.as_str())).collect()
}

fn analysed(source: &str) -> (Program, Effects) {
    let checked = checked(source);
    assert!(!checked.has_errors(), "{:#?}", checked.diagnostics);
    (checked.program, checked.effects)
}

fn functions_where(source: &str, holds: fn(&Effects, FunctionId) -> bool) -> Vec<String> {
    let (program, effects) = analysed(source);
    let chosen = program.functions.iter().filter(|&(id, _)| holds(&effects, id));
    let mut names: Vec<_> = chosen.map(|(_, function)| function.name.text.clone()).collect();
    names.sort();
    names
}

fn constant_order(source: &str) -> Vec<String> {
    let (program, effects) = analysed(source);
    let own =
        effects.constant_order().iter().filter(|it| matches!(it, Precomputed::Constant(id) if *id != program.fps));
    own.map(|constant| constant.names(&program).1.text.clone()).collect()
}

#[test]
fn every_kind_of_change_bars_a_call_through_a_reference() {
    assert_marked(
        "message M { }
        void fill(inout int[] items) { items.push(1); }
        void rest() { yield; }
        class A {
            var int n, int[] items, vec2[] path;
            void assigns() { n = 1; }
            void assignsPart() { path[0].x += 1; }
            void lends() { fill(inout items); }
            int pops() { return items.pop(); }
            void rests() { rest(); }
            void waits() { wait M; }
            void takes() { receive M { } }
            void watches() { watch(previous); }
            void quits() { quit; }
        }
        void use(A a) {
            a.assigns(); // E0401
            a.assignsPart(); // E0401
            a.lends(); // E0401
            a.pops(); // E0401
            a.rests(); // E0401
            a.waits(); // E0401
            a.takes(); // E0401
            a.watches(); // E0401
            a.quits(); // E0401
        }",
    );
}

#[test]
fn a_read_only_method_may_have_other_effects() {
    assert_marked(
        "message M { } event E { }
        class A {
            var int[] items;
            constructor() { items.push(1); }
            void execute() { wait M; }
            void busy(inout int out) {
                var copy = items;
                copy.shuffle();
                out = copy[rand(1)];
                send(new A(), M());
                emit E();
                print(frame(), alive(previous));
            }
        }
        void use(A a) { var int n; a.busy(inout n); }",
    );
}

#[test]
fn the_shortest_chain_to_the_write_is_shown() {
    let source = "class A {
            var int n;
            void outer() { detour(); middle(); }
            void detour() { middle(); outer(); }
            void middle() { inner(); }
            void inner() { n++; }
        }
        void use(A a) { a.outer(); }";
    let error = only_error(source);
    assert_eq!(error.message, "`A.outer` is not read-only: it changes the field `n`");
    assert_eq!(error.notes, ["the chain of calls is `A.outer` -> `A.middle` -> `A.inner`"]);
    assert_eq!(
        labels(source, &error),
        [
            ("middle()", "`A.outer` calls `A.middle`"),
            ("inner()", "`A.middle` calls `A.inner`"),
            ("n", "`A.inner` changes the field `n`"),
        ]
    );
}

#[test]
fn an_illegal_call_does_not_blame_its_callers() {
    assert_marked(
        "class A { void sleep() { print(1); yield; } }
        class B {
            int poke(A a) { a.sleep(); return 1; } // E0401
            constructor() { poke(null); }
        }
        int viaB(B b) { return b.poke(null); }
        const int N = viaB(null);",
    );
}

#[test]
fn an_implementation_must_be_read_only() {
    assert_marked(
        "interface Unit { int power(); }
        interface Other { int power(); }
        class Fair implements Unit { int power() { return 1; } }
        class Cheat implements Unit, Other {
            var int n;
            int power() { n++; return n; } // E0402
        }
        int use(Unit unit) { return unit.power(); }",
    );
}

#[test]
fn a_birth_runs_at_once() {
    assert_marked(
        "message M { }
        int slow() { yield; return 1; }
        class A {
            var int early = slow(); // E0403
            var int fine = rand(5);
            constructor() {
                fine = 1;
                watch(new B(1));
                receive M { } // E0403
                stop(); // E0403
                wait M; // E0403
            }
            void stop() { quit; }
        }
        class B { constructor(int n) { } void execute() { new A(); yield; } }
        new A();
        new B(rand(3));
        new B(slow()); // E0404",
    );
}

#[test]
fn constants_have_no_effects() {
    assert_marked(
        "message M { } event E { }
        class A { int loud() { print(1); return 1; } }
        int sends() { var object o; send(o, M()); return 1; }
        int emits() { emit E(); return 1; }
        int shuffles() { var a = [1, 2]; a.shuffle(); return a[0]; }
        int sorts() { var a = [2, 1]; a.sort(); assert a[0] == 1; return a[0]; }
        int sleeps() { yield; return 1; }
        int asks(A a) { return a.loud(); }
        const int SENDS = sends(); // E0405
        const int EMITS = emits(); // E0405
        const int SHUFFLES = shuffles(); // E0405
        const int SLEEPS = sleeps(); // E0405
        const int ASKS = asks(null); // E0405
        const int TWICE = rand(6) + rand(6); // E0405
        const A BORN = new A(); // E0405
        const bool ALIVE = alive(BORN);
        const string WHERE = region(); // E0405
        param int WHEN = frame(); // E0405
        const int BLAMELESS = TWICE + sorts();
        struct S { int n = shuffles(); } // E0405
        const S ALSO_BLAMELESS = S();
        class B {
            const int OWN = sends(); // E0405
            transient var int cache = sleeps(); // E0405
            void execute() { const int LOCAL = rand(6); }
        }",
    );
}

#[test]
fn a_constant_shows_the_chain_to_its_effect() {
    let source = "const int N = roll(); int roll() { return die(); } int die() { return rand(6); }";
    let error = only_error(source);
    assert_eq!(error.message, "`N` must be constant, but this call of `roll` draws a random number");
    assert_eq!(labels(source, &error), [("die()", "`roll` calls `die`"), ("rand(6)", "`die` draws a random number")]);
}

#[test]
fn each_cycle_of_constants_is_one_error() {
    assert_marked(
        "const int SELF = SELF; // E0406
        const int USER = A;
        const int A = B; // E0406
        const int B = a();
        int a() { return A; }
        struct S { int first; int n = C; }
        const int C = fresh(); // E0406
        int fresh() { var S s; return s.n; }
        struct T { int n = T().n; } // E0406
        struct Given { int n = D; }
        const int D = Given(1).n;
        const int RECURSIVE = factorial(5);
        int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }",
    );
}

#[test]
fn a_cycle_shows_its_steps() {
    let source = "const int A = f(); int f() { return S().n; } struct S { int n = A; }";
    assert_eq!(
        labels(source, &only_error(source)),
        [
            ("f()", "`A` needs `f`"),
            ("S()", "`f` needs the initialiser of `S.n`"),
            ("A", "the initialiser of `S.n` needs `A`"),
        ]
    );
}

#[test]
fn an_awaited_method_only_computes() {
    assert_marked(
        "interface Bank { int balance(); }
        class Noisy implements Bank {
            var int n;
            int balance() { print(1); return n; }
            int quiet() { return alive(previous) and here(previous) ? n : 0; }
            int bump() { n++; print(n); return n; }
        }
        class Customer {
            var Noisy noisy, Bank bank;
            void execute() {
                await noisy.quiet();
                await noisy.balance(); // E0407
                await bank.balance(); // E0407
                await noisy.bump(); // E0401
            }
            constructor() { await noisy.quiet(); } // E0403
        }",
    );
}

#[test]
fn server_only_methods_stay_with_server_code() {
    assert_marked(
        "event Dealt { }
        interface Table { int peek(); }
        class Open implements Table { var int n; int peek() { return n; } }
        server class Dealer implements Table {
            public var int round;
            var int card;
            int peek() { return card; }
            int indirect(Table table) { return table.peek(); }
            void clone() { new Dealer(); }
            void tell(client c) { emit Dealt() to c; }
            int shared(Open open) { new Open(); emit Dealt(); return round + open.peek(); }
        }
        class Player {
            var Dealer dealer, Table table;
            void execute() {
                dealer.shared(null);
                dealer.peek(); // E0408
                dealer.indirect(null); // E0408
                dealer.clone(); // E0408
                dealer.tell(null); // E0408
                table.peek(); // E0408
                await dealer.peek(); // E0408
            }
            int spy() { return dealer.peek(); } // E0408
        }
        int free(Dealer dealer) { return dealer.peek(); } // E0408
        int blameless(Player player) { return player.spy(); }
        test \"a test is server code\" { print(new Dealer().peek()); }",
    );
}

#[test]
fn facts_follow_direct_calls_only() {
    let source = "void nap() { yield; }
        int even(int n) { return odd(n); }
        int odd(int n) { return even(n); }
        class A {
            var int n;
            void rests() { nap(); }
            void writes() { n = even(1); }
            A me() { return previous; }
            A viaMe() { return me(); }
            A viaOther(A other) { return other.me(); }
            void around(A other) { other.around(other); }
            void again() { watch(null); again(); }
        }";
    assert_eq!(functions_where(source, Effects::suspends), ["nap", "rests"]);
    assert_eq!(functions_where(source, |it, id| !it.is_read_only(id)), ["again", "nap", "rests", "writes"]);
    assert_eq!(functions_where(source, Effects::is_recursive), ["again", "even", "odd"]);
    assert_eq!(functions_where(source, Effects::uses_previous), ["again", "me", "viaMe"]);
}

#[test]
fn recursion_is_found_along_every_kind_of_call() {
    for (source, expected) in [
        ("class A { void f(A a) { a.f(a); } }", true),
        ("interface I { void f(I i); } class A implements I { void f(I i) { i.f(i); } }", true),
        ("class A { constructor() { new A(); } }", true),
        ("class A { var A next = make(); } A make() { return new A(); }", true),
        ("class A { void execute() { new A(); } }", false),
    ] {
        assert_eq!(analysed(source).1.has_recursion(), expected, "{source}");
    }
}

#[test]
fn the_longest_chain_counts_functions_and_births() {
    for (source, expected) in [
        ("", 0),
        ("void a() { b(); c(); } void b() { c(); } void c() { }", 3),
        ("void a() { b(); } void b() { a(); c(); } void c() { }", 3),
        ("const int N = a(); int a() { return 1; } int b() { return N; }", 1),
        ("void a() { } class A { constructor() { a(); } } void b() { new A(); }", 4),
        ("int a() { return 1; } struct S { int x; int y = a(); } void b() { var S s; }", 2),
    ] {
        assert_eq!(analysed(source).1.longest_call_chain(), expected, "{source}");
    }
}

#[test]
fn constants_come_after_what_they_need_in_any_order_of_declaration() {
    let mut declarations = [
        "const int A = viaDefault();",
        "int viaDefault() { var Outer outer; return outer.inner.n; }",
        "struct Outer { Inner inner; }",
        "struct Inner { int skipped = 0; int n = Z; }",
        "const int B = Duo(1).second;",
        "struct Duo { int first = A; int second = Y; }",
        "const int C = 1;",
        "const int Y = 1;",
        "const int Z = 1;",
    ];
    for _ in 0..declarations.len() {
        declarations.rotate_left(1);
        assert_eq!(constant_order(&declarations.join("\n")), ["C", "Y", "Z", "B", "A"]);
    }
}

#[test]
fn a_very_long_chain_needs_no_stack_and_is_shown_in_short() {
    const LENGTH: usize = 20_000;
    let mut source = format!("const int N = f0(); int f{LENGTH}() {{ return rand(6); }}");
    for n in 0..LENGTH {
        writeln!(source, "int f{n}() {{ return f{}(); }}", n + 1).unwrap();
    }
    let Checked { effects, diagnostics: errors, .. } = checked(&source);
    assert_eq!(effects.longest_call_chain(), LENGTH + 1);
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].secondary.len(), super::explain::STEPS_SHOWN + 1);
    assert!(errors[0].notes[0].ends_with("`f8` -> (19991 more) -> `f20000`"), "{:?}", errors[0].notes);
}

#[test]
fn other_errors_neither_hide_these_nor_cause_them() {
    let source = "class A {
            var int n;
            void bump() { n++; missing(); }
            void broken() { n = = 1; }
        }
        void misplaced() { wait; }
        class B { constructor() { misplaced(); } }
        void use(A a) { a.bump(); a.broken(); }";
    let codes: Vec<_> =
        checked(source).diagnostics.iter().map(|it| it.code.id).filter(|id| &id[1..3] == "04").collect();
    assert_eq!(codes, ["E0401"]);
}
