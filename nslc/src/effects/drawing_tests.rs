use crate::check::testing::{assert_marked, checked, error_codes};

#[test]
fn drawing_only_reads() {
    assert_marked(
        r#"
        message Hit { }
        event Boom { }
        int roll() { return rand(6); }
        void noisy() { layer(1); print(1); } // E0411: prints
        class Other { int peek() { return 1; } int gamble() { return roll(); } }
        class C {
            var int n, int[] items, Other other;
            void bump() { n++; }
            void execute() { wait Hit as hit; }
            draw {
                var int[] copy = items;
                copy.push(frame() + other.peek() + len(region()));
                if alive(other) and here(previous) { noisy(); }
                n = 1; // E0411: changes the field `n`
                items.pop(); // E0411
                bump(); // E0411: call of `C.bump`
                yield; // E0411: suspends
                receive Hit { } // E0411
                send(previous, Hit()); // E0411
                new Other(); // E0411
                emit Boom(); // E0411
                watch(other); // E0411
                copy.shuffle(); // E0411: random
                layer(other.gamble()); // E0411: `Other.gamble` -> `roll`
                quit; // E0411
            }
        }
        "#,
    );
}

#[test]
fn the_world_does_not_draw() {
    assert_marked(
        r#"
        interface Shape { void paint(); }
        int mine() { return controlled() ? 1 : 0; }
        const int K = mine(); // E0405: drawing
        class A implements Shape {
            var client who = viewer(); // E0410
            constructor(int n) { paint(); } // E0410: call of `A.paint`
            void paint() { layer(1); }
        }
        class B {
            var Shape shape;
            void step() { layer(1); yield; }
            void execute() { shape.paint(); step(); } // E0410: `Shape.paint` -> `A.paint`
        }
        test "t" { background(0); } // E0410
        new A(mine()); // E0410
        "#,
    );
}

#[test]
fn a_draw_block_stands_once_in_an_ordinary_class_and_sees_no_secret() {
    assert_marked(
        r#"
        draw { } // E0111: only a class
        interface I { draw { } } // E0111
        server class Vault {
            var int secret;
            int peek() { return secret; }
            draw { } // E0211
        }
        class C {
            var Vault vault;
            draw {
                layer(vault.peek()); // E0408
                circle(vec2(0, 0), 1); // E0324: `circle(center, radius, color)`
                circle(vec2(0, 0), 1, 0.5); // E0301
                text(vec2(0, 0), layer(1), 1, 0); // E0302
            }
            draw { } // E0202: at most one
        }
        "#,
    );
}

#[test]
fn a_method_that_draws_and_is_never_called_draws_a_warning() {
    assert_marked(
        "
        class C {
            void draw() { layer(1); } // W0408: `draw { … }`
            void spare() { layer(1); } // W0402
        }
        new C();
        ",
    );
}

#[test]
fn drawing_is_no_part_of_the_fingerprint() {
    let fingerprint = |members: &str, items: &str| {
        let source = format!("class C {{ var int n; {members} int get() {{ return n; }} }} {items} new C();");
        assert_eq!(error_codes(&source), [""; 0]);
        checked(&source).fingerprint
    };
    let bare = fingerprint("", "");
    assert_eq!(fingerprint("draw { background(get()); }", ""), bare);
    assert_eq!(fingerprint("draw { own(); } void own() { free(n); }", "void free(int n) { layer(n); }"), bare);
    assert_ne!(fingerprint("draw { layer(pure()); } int pure() { return 1; }", ""), bare);
    assert_ne!(fingerprint("void draw() { }", ""), bare);
}
