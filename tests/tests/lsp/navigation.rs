use serde_json::json;

use crate::editor::{Editor, list, path_of, string};

pub const MAIN: &str = r#"import "units.nsl";
import std.grid;
class World {
    var Team Team = Team.Red;
    void execute() {
        var Unit unit = new Guard(1), Guard guard = new Guard(2);
        print("😀", unit.health, guard.health, GridLayout(1, 1, 1));
        for health in 0..2 { print(health); }
        switch Team { case Red { } default { } }
    }
}
new World();"#;

pub const UNITS: &str = "enum Team { Red, Blue }
interface Unit { public var int health; }
class Guard implements Unit {
    public var int health;
    Guard constructor(int start) { this.health = start; health++; }
}
struct Other { int health; }";

fn editor() -> Editor {
    let mut editor = Editor::with_files(&[("units.nsl", UNITS)]);
    editor.show("main.nsl", MAIN);
    editor
}

fn references(editor: &mut Editor, with_declaration: bool) -> Vec<String> {
    let found = editor.ask_with("references", json!({ "context": { "includeDeclaration": with_declaration } }));
    list(&found.unwrap()).map(|location| editor.describe(location)).collect()
}

#[test]
fn a_name_leads_to_its_declaration() {
    let mut editor = editor();
    for (place, expected) in [
        ("unit.‸health", "units.nsl:2:health"),
        ("guard.health‸", "units.nsl:4:health"),
        ("print(‸health", "main.nsl:8:health"),
        ("new ‸Guard", "units.nsl:3:Guard"),
        ("= ‸Team.Red", "units.nsl:1:Team"),
        ("switch ‸Team", "main.nsl:4:Team"),
        ("case ‸Red", "units.nsl:1:Red"),
        ("un‸its.nsl", "units.nsl:1:"),
        ("std.‸grid", "cache/grid.nsl:1:"),
    ] {
        let location = editor.go_to("main.nsl", place).ask("definition");
        assert_eq!(editor.describe(&location), expected, "{place}");
    }
    assert!(editor.go_to("main.nsl", "‸print").ask("definition").is_null());
}

#[test]
fn a_standard_module_opens_read_only_and_can_be_explored() {
    let mut editor = editor();
    let location = editor.go_to("main.nsl", "‸GridLayout").ask("definition");
    let (uri, described) = (string(&location["uri"]), editor.describe(&location));
    assert!(described.starts_with("cache/grid.nsl:") && described.ends_with(":GridLayout"), "{described}");
    assert!(std::fs::metadata(path_of(&uri)).unwrap().permissions().readonly());

    let text = editor.text(&uri);
    editor.show(&uri, &text).go_to(&uri, "struct ‸GridLayout");
    assert!(editor.problems(&uri).is_empty());
    assert!(references(&mut editor, false).contains(&"main.nsl:7:GridLayout".to_owned()));
}

#[test]
fn references_cross_files_and_interfaces_but_not_namesakes() {
    let mut editor = editor();
    let uses = ["main.nsl:7:health", "main.nsl:7:health", "units.nsl:5:health", "units.nsl:5:health"];
    assert_eq!(references(editor.go_to("main.nsl", "guard.‸health"), false), uses);
    assert_eq!(references(&mut editor, true).len(), uses.len() + 2);
    assert_eq!(references(editor.go_to("main.nsl", "for ‸health"), true), ["main.nsl:8:health"; 2]);
    assert_eq!(references(editor.go_to("main.nsl", "‸print"), true), ["main.nsl:7:print", "main.nsl:8:print"]);
}

#[test]
fn highlights_stay_in_the_file() {
    let highlights = editor().go_to("main.nsl", "‸Red").ask("documentHighlight");
    assert_eq!(list(&highlights).map(|it| &it["range"]["start"]["line"]).collect::<Vec<_>>(), [3, 8]);
}
