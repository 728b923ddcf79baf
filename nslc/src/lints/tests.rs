use crate::check::testing::{assert_marked, checked};

/// The marked lines have their warnings, and there is no other warning of any kind.
#[track_caller]
fn assert_warnings(source: &str) {
    assert_marked(source);
    let warnings: Vec<_> = checked(source).diagnostics.into_iter().filter(|it| !it.is_error()).collect();
    assert_eq!(warnings.len(), source.matches("// W").count(), "{warnings:#?}");
}

#[test]
fn unused_declarations() {
    assert_warnings(
        "enum Idle { A } // W0402
        struct Lonely { Inner inner; } // W0402
        struct Inner { }
        message Unsent { } // W0402
        exception Unthrown { } // W0402
        interface Unmet { } // W0402
        class Unborn { public var Unborn next; } // W0402
        const int SPARE = 1; // W0402
        void again() { again(); } // W0402
        void _kept() { }
        class World {
            const int OWN = 1; // W0402
            var int forgotten; // W0402
            var int count;
            void reset() { count = 0; } // W0402
        }
        new World();",
    );
}

#[test]
fn any_mention_is_a_use() {
    assert_warnings(
        "enum Team { Red } message Ping { } exception Oops { } struct Key { }
        interface Tagged { } class Tested { } class Settings { const int N = 1; }
        const int ONE = 1; const int TWO = 2;
        int start() { return 1; }
        class World implements Tagged {
            public var map<Key, Team[]> table;
            var int n = start();
            constructor(int _unused) { }
            void execute() {
                try { wait Ping; } catch Oops { }
                switch n { case ONE { print(Settings.N, previous is Tested); } }
            }
        }
        new World(TWO);",
    );
}

#[test]
fn what_a_host_may_use_is_not_unused() {
    assert_warnings(
        "param int SIZE = 1; const int FPS = 60; event Boom { } input Steer { }
        class World { public var int shown; var int n; int get() { return n; } }
        new World();",
    );
}

#[test]
fn a_library_is_used_elsewhere() {
    assert_warnings(
        "struct Item { } int helper() { return 1; }
        class Tool { var int forgotten; } // W0402",
    );
}

#[test]
fn unused_locals() {
    assert_warnings(
        "message M { } exception E { }
        interface Unit { bool sees(int range); }
        class A implements Unit {
            bool sees(int range) { return true; }
            void set(inout int out) { out = 1; }
            void ignore(int n) { } // W0402
            void execute() {
                var int idle; // W0402
                const int LIMIT = 1; // W0402
                var _quiet = 1;
                var int total = 0; // W0403
                total += 1;
                receive M as m { } // W0402
                try { } catch E as e { } // W0402
                for i, item in [1] { print(item); } // W0402
                for i, item in [1] { print(i); }
                for i in 0..3 { }
                var map<int, int> table;
                for key, value in table { print(value); }
                wait M as taken;
            }
        }",
    );
}

#[test]
fn a_change_to_a_copy_must_be_read() {
    assert_warnings(
        "struct Bag { int[] items; }
        class A {
            var vec2[] path, Bag bag, int hits;
            void lost() {
                var p = path[0];
                print(p);
                p.x = p.x + 1; // W0404
                var items = bag.items;
                items.push(1); // W0404
                var n = hits;
                n++; // W0404
                for i in 0..3 {
                    var q = path[i];
                    print(q);
                    q.y = 0; // W0404
                }
            }
            void kept() {
                var p = path[0];
                p.x = 1;
                path[0] = p;
                var q = path[1];
                while q.x < 3 { q.x += 1; }
                for var r = path[2]; r.x < 3; r.x += 1 { }
                var items = bag.items;
                print(items.pop());
                var at = hits;
                path[at].x = 0;
                at++;
            }
        }",
    );
}

#[test]
fn loops_that_would_spin() {
    assert_warnings(
        "message Hit { } message Heal { }
        class A {
            void direct() { loop { wait Hit; } } // W0405
            void anything() { while true { wait; print(1); } } // W0405
            void wrongType() { loop { wait Hit; receive Heal { } } } // W0405
            void oneOfTwo() { loop { wait Hit, Heal; receive Hit { } } } // W0405
            void counted() { for i in 0..3 { wait Hit timeout 5; } } // W0405
            void listen() { wait Hit; return; }
            void called() { loop { listen(); } } // W0405
            void nested() {
                loop {
                    while frame() < 9 { wait Hit; } // W0405
                }
            }
        }",
    );
}

#[test]
fn loops_that_would_not() {
    assert_warnings(
        "message Hit { } message Stop { }
        void nap() { yield; }
        class A {
            void takes() { loop { wait Hit as hit; } }
            void drain() { receive Hit { drain(); } }
            void takesByCall() { loop { wait; drain(); } }
            void pauses() { loop { wait Hit; nap(); } }
            void gated() { loop { wait Stop; wait Hit as hit; } }
            void leaves() { loop { if frame() > 1 { wait Hit; return; } } }
            void signalled() { loop { wait Hit, Stop; receive Hit { } else { break; } } }
        }
        class Deaf { void execute() { loop { wait timeout 5; } } }
        class Idle { void execute() { loop { wait; } } }",
    );
}

#[test]
fn alive_misleads_only_where_objects_migrate() {
    let watcher = "class A { void execute() { print(here(previous),\n alive(previous)); } }";
    assert_warnings(watcher);
    assert_warnings(&format!("{watcher} // W0406\n class B {{ void execute() {{ migrate \"north\"; }} }}"));
}

#[test]
fn an_error_may_hide_a_use() {
    let source = "const int N = 1; class A { var int n; void execute() { print(N n); } } new A();";
    let diagnostics = checked(source).diagnostics;
    assert!(matches!(&diagnostics[..], [only] if only.is_error()), "{diagnostics:#?}");
}
