use std::collections::BTreeMap;

use serde_json::json;

use crate::editor::{Editor, edited, excerpt, path_of, string};
use crate::navigation::{MAIN, UNITS};

/// The new text of each file that changes, by its last name, or the reason for refusing.
fn rename(editor: &mut Editor, new_name: &str) -> Result<BTreeMap<String, String>, String> {
    let edit = editor.ask_with("rename", json!({ "newName": new_name })).map_err(|error| string(&error["message"]))?;
    let name = |uri| path_of(uri).rsplit('/').next().unwrap().to_owned();
    let changes = edit["changes"].as_object().into_iter().flatten();
    Ok(changes.map(|(uri, edits)| (name(uri), edited(&editor.text(uri), edits))).collect())
}

#[test]
fn it_reaches_every_program_and_every_implementation() {
    let other = "import \"../units.nsl\"; class Wall implements Unit { public var int health; } new Wall();";
    let mut editor = Editor::with_files(&[("units.nsl", UNITS), ("tools/other.nsl", other)]);
    editor.show("main.nsl", MAIN).go_to("main.nsl", "guard.‸health");
    assert_eq!(excerpt(MAIN, &editor.ask("prepareRename")), "health");
    let texts = rename(&mut editor, "größe").unwrap();
    assert_eq!(texts["main.nsl"], MAIN.replace(".health", ".größe"));
    assert_eq!(texts["units.nsl"], UNITS.replacen("health", "größe", 4));
    assert_eq!(texts["other.nsl"], other.replace("health", "größe"));

    let texts = rename(editor.go_to("main.nsl", "new ‸Guard"), "Sentry").unwrap();
    assert_eq!(texts["units.nsl"], UNITS.replace("Guard", "Sentry"));
}

#[test]
fn every_kind_of_name_is_renamed_wherever_it_stands() {
    let program = "
        param int aa = 1; const bb = aa + cc(aa); int cc(int dd) { return dd; }
        type ee = ff[]; enum ff { gg } struct hh { ee ii = [ff.gg]; } message jj { hh kk; }
        event ll { } exception mm { } interface nn { int oo(int pp); receives jj; }
        class qq implements nn {
            const int rr = bb; var map<ff, nn> ss;
            qq constructor() { ss[ff.gg] = previous as nn; }
            int oo(int tt) { return tt + qq.rr + this.rr; }
            void uu(inout int vv) { vv++; }
            transient var int ae = rr;
            draw { const af = vec2(ae, oo(1)); if visible(ss[ff.gg]) { circle(af, rr, bb); } }
            void execute() {
                wait jj as ww; receive jj as xx { print(xx.kk.ii, ww); }
                for yy, zz in ss { switch yy { case gg { send(zz, jj(hh())); } } }
                for var int ab = 0; ab < previous.oo(1); uu(inout ab) { emit (ll()); }
                migrate str(await ss[ff.gg].oo(ae)) with ss.values();
                try { throw mm(); } catch mm as ac { print(ac, ss[ff.gg].oo(2), previous is qq); }
            }
        }
        test \"t\" { var ad = new qq(); assert alive(ad); } new qq();";
    let mut editor = Editor::showing(program);
    let words = || program.split_inclusive(|character: char| !character.is_alphanumeric());
    let doubled = ('a'..='z').map(|letter| format!("{letter}{letter}"));
    for name in doubled.chain(["ab", "ac", "ad", "ae", "af"].map(String::from)) {
        let is_name = |word: &str| word.len() == 3 && word.starts_with(&name);
        let expected: String =
            words().map(|it| if is_name(it) { it.replace(&name, "neü") } else { it.into() }).collect();
        editor.show("main.nsl", &expected.replacen("neü", "‸neü", 1).replace("neü", &name));
        assert_eq!(rename(&mut editor, "neü").map(|texts| texts["main.nsl"].clone()), Ok(expected), "{name}");
    }
}

#[test]
fn it_refuses_what_would_break_or_change_the_program() {
    let mut editor = Editor::with_files(&[("own.rs", "pub fn one() -> i64 { 1 }")]);
    for (text, new_name, reason) in [
        ("const int ‸A = 1;", "while", "is not a name"),
        ("const int ‸A = 1;", "2 b", "is not a name"),
        ("const int ‸A = 1;", "", "is not a name"),
        ("const int ‸A = 1, B = 2;", "B", "declared twice"),
        ("const int A = 1;\nint f(int ‸b) { return A + b; }", "A", "`A` at main.nsl:2 would mean something else"),
        ("int ‸f(int n) { return abs(n); }", "abs", "would mean something else"),
        ("const int ‸A = 1;", "FPS", "sets the frame rate"),
        ("class C { void ‸f() { } }", "execute", "the runtime calls"),
        ("class C { void ‸execute() { } }", "run", "the runtime calls"),
        ("class C { public var vec2 ‸pos; }", "place", "`C` is drawn by"),
        ("class C { public var vec2 pos, float ‸size; }", "radius", "`C` is drawn by"),
        ("interface I { public var vec2 ‸pos; } class C implements I { public var vec2 pos; }", "at", "`C` is drawn"),
        ("const float A = ‸sqrt(2);", "root", "built in"),
        ("native \"own.rs\" { int ‸one(); }", "two", "Rust file"),
        ("import std.grid; class C implements GridMember { public var vec2 ‸position; }", "at", "standard module"),
        ("const int ‸A = 1;\nvoid f() { print(A +); }", "B", "cannot tell what `A` means at main.nsl:2"),
    ] {
        let refusal = rename(editor.show("main.nsl", text), new_name).expect_err(text);
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
}

#[test]
fn an_error_elsewhere_does_not_stop_it() {
    let mut editor = Editor::showing("const int ‸A = 1; void f() { print(A, unknown); print(1 +); }");
    assert_eq!(
        rename(&mut editor, "Z").unwrap()["main.nsl"],
        "const int Z = 1; void f() { print(Z, unknown); print(1 +); }"
    );
}

#[test]
fn a_position_is_renamed_if_its_object_looks_the_same() {
    let mut editor = Editor::with_files(&[]);
    for (members, new_name) in [("", "position"), ("draw { }", "place")] {
        editor.show("main.nsl", &format!("class C {{ public var vec2 ‸pos; {members} }}"));
        assert!(rename(&mut editor, new_name).unwrap()["main.nsl"].contains(new_name));
    }
}
