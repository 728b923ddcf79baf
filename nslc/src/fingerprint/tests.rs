use std::path::Path;

use super::fingerprint;
use crate::source::MemoryLoader;
use crate::syntax::load;

/// Has every kind of declaration, statement and expression.
const EVERYTHING: &str = r#"
const int A = 1, B = 2; param float P = 0.5; type Path = map<string, vec2[]>; enum Team { Red, Blue }
struct S { bool a = true; } message M { } input I { } event E { } exception X { }
native "terrain.rs" { float height(vec2 at); }
interface Unit { public var int a; int get(); receives M; }
server class C implements Unit {
    const K = "k"; public var int a; transient var int b;
    C constructor(inout int n) { }
    void execute() {
        var v = [null, previous, this.a, false]; const c = -a + ~b - 1 * 2 / 3 % 4 << 5 >> 6 >>> 7 & 8 ^ 9 | 10;
        a = a == b and a != b or not a < b ? v[0] is C : (v[1] as C).get(); a += 1; { f(inout a, a <= b, a > b, a >= b); }
        if a { break; } else if b { continue; } else { return a; }
        while a { quit; } loop { yield 1; } for var i = 0; i < 1; i += 2 { } for i in 0..1 { } for k, e in v { }
        switch a { case 1, 2 { } default { } } try { throw X(); } catch X as x { } catch { } assert a, "why";
        wait M as m; wait M timeout 1; receive all M as m { } else { } emit E() to c; migrate "north" with v;
        await r.get();
    }
}
void f() { }
new C(1); new C(2);
"#;

fn of_files(files: &[(&str, &str)]) -> u128 {
    let loader = files.iter().fold(MemoryLoader::default(), |loader, (path, text)| loader.with(path, *text));
    let loaded = load(Path::new(files[0].0), &loader).unwrap();
    assert_eq!(loaded.diagnostics, []);
    fingerprint(&loaded, &Default::default())
}

fn of(text: &str) -> u128 {
    of_files(&[("main.nsl", text), ("terrain.rs", "fn height() {}\n")])
}

fn with(old: &str, new: &str) -> u128 {
    assert!(EVERYTHING.contains(old), "{old}");
    of(&EVERYTHING.replace(old, new))
}

#[test]
fn the_values_never_change() {
    assert_eq!(format!("{:032x}", of("")), "99aa06d3014798d86001c324468d497f");
    assert_eq!(format!("{:032x}", of(EVERYTHING)), "5d9582e0badbd2035b42d7f0b2b195cf");
}

#[test]
fn spelling_does_not_count() {
    for (old, new) in [
        ("\n", " /* a */ // b\r\n/// c\r\t"),
        ("a += 1", "(a) += ((1))"),
        ("a += 1", "a++"),
        ("Blue }", "Blue, }"),
        (" and ", " && "),
        (" or ", " || "),
        ("0.5", "5e-1f"),
        ("| 10", "| 0xA"),
        ("| 10", "| -(-10)"),
        ("\"k\"", r#""\u{6b}""#),
        ("C constructor", "constructor"),
        ("const int A = 1, B = 2;", "const int B = 2; const int A = 1;"),
        ("message M { } input I { }", "input I { } message M { }"),
        ("void f() { }", "test \"t\" { f(); } void f() { }"),
    ] {
        assert_eq!(with(old, new), of(EVERYTHING), "{new}");
    }
}

#[test]
fn files_and_paths_do_not_count() {
    let (declarations, roots) = EVERYTHING.split_at(EVERYTHING.find("void f()").unwrap());
    let main = format!("{roots} import \"lib/all.nsl\";");
    let library = declarations.replace("terrain.rs", "ground.rs");
    let files =
        [("/a/world.nsl", main.as_str()), ("/a/lib/all.nsl", &library), ("/a/lib/ground.rs", "fn height() {}\r\n")];
    assert_eq!(of_files(&files), of(EVERYTHING));
}

#[test]
fn meaning_counts() {
    let changes = [
        ("new C(1); new C(2);", "new C(2); new C(1);"),
        ("Red, Blue", "Blue, Red"),
        ("A = 1", "A = 1.0"),
        ("param", "const"),
        ("message M", "event M"),
        ("server ", ""),
        ("transient ", ""),
        ("inout int", "int"),
        ("receive all", "receive"),
        ("1 * 2 / 3", "1 * (2 / 3)"),
        ("yield 1;", "yield;"),
        ("\"why\"", "why"),
        ("var i = 0; i < 1; i += 2", "; i < 1; i += 2"),
    ];
    let mut values: Vec<_> = changes.iter().map(|(old, new)| with(old, new)).collect();
    values.extend([of(EVERYTHING), of_files(&[("main.nsl", EVERYTHING), ("terrain.rs", "fn height() { 1 }\n")])]);
    values.sort_unstable();
    values.dedup();
    assert_eq!(values.len(), changes.len() + 2);
}
