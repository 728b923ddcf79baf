use serde_json::json;

use crate::editor::{Editor, string};

const NONE: [&str; 0] = [];
const MAIN: &str = "import \"units/wächter #1.nsl\";\nconst int START = 3;\nnew Guard();";
const GUARD: (&str, &str) = ("units/wächter #1.nsl", "class Guard { public var int health = START; }");

#[test]
fn they_come_unasked_and_follow_each_edit() {
    let mut editor = Editor::showing("// é\r\nconst string S = \"😀色\" + größe;");
    assert_eq!(editor.receive()["params"]["diagnostics"][0]["range"]["start"], json!({ "line": 1, "character": 25 }));
    assert_eq!(editor.problems("main.nsl"), ["E0201 größe"]);

    let range = |from, to| json!({ "start": { "line": 1, "character": from }, "end": { "line": 1, "character": to } });
    let changes = json!([{ "range": range(25, 30), "text": "x" }, { "range": range(25, 26), "text": "1" }]);
    let document = json!({ "uri": editor.uri("main.nsl"), "version": 70 });
    editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    assert_eq!(editor.receive()["params"], json!({ "uri": document["uri"], "version": 70, "diagnostics": [] }));
}

#[test]
fn they_carry_severity_hints_and_related_places() {
    let mut editor = Editor::showing("void f() { }\nvoid f() { }");
    let found = &editor.diagnostics("main.nsl")[0];
    assert_eq!(found["severity"], 1);
    assert!(string(&found["message"]).starts_with("`f` is declared twice\nhelp: there is no overloading"));
    assert_eq!(editor.describe(&found["relatedInformation"][0]["location"]), "main.nsl:1:f");

    let found = &editor.show("main.nsl", "void f() { var int idle; }").diagnostics("main.nsl")[0];
    assert_eq!((&found["severity"], &found["tags"]), (&json!(2), &json!([1])));
}

#[test]
fn an_imported_file_is_checked_as_part_of_its_program() {
    let mut editor = Editor::with_files(&[("main.nsl", MAIN), GUARD]);
    assert_eq!(editor.show(GUARD.0, GUARD.1).problems(GUARD.0), NONE);

    editor.show(GUARD.0, &GUARD.1.replace("Guard", "Sentry"));
    assert_eq!(editor.problems("main.nsl"), ["E0201 Guard"]);
    editor.close(GUARD.0);
    assert_eq!(editor.problems("main.nsl"), NONE);
}

#[test]
fn a_main_file_nearby_is_found_without_a_workspace() {
    let mut editor = Editor::silent();
    editor.initialise(json!({ "rootUri": null, "capabilities": {} }));
    editor.folder.write("main.nsl", MAIN);
    assert_eq!(editor.show(GUARD.0, GUARD.1).problems(GUARD.0), NONE);
}

#[test]
fn an_import_sees_unsaved_buffers_and_changes_on_the_disk() {
    let mut editor = Editor::showing(MAIN);
    assert!(string(&editor.diagnostics("main.nsl")[0]["message"]).contains("there is no such file"));
    assert_eq!(editor.show(GUARD.0, GUARD.1).problems("main.nsl"), NONE);
    editor.close(GUARD.0);
    assert_eq!(editor.problems("main.nsl").len(), 1);

    editor.folder.write(GUARD.0, GUARD.1.replace("START", "STRAT"));
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": editor.uri(GUARD.0), "type": 1 }] }));
    assert_eq!(editor.problems(GUARD.0), ["E0201 STRAT"]);
}

#[test]
fn in_a_cycle_of_imports_the_file_that_starts_the_world_is_main() {
    let part = "import \"z.nsl\"; class A { }";
    let mut editor = Editor::with_files(&[("a.nsl", part), ("z.nsl", "import \"a.nsl\"; new A();")]);
    editor.show("a.nsl", part);
    assert_eq!([editor.problems("a.nsl"), editor.problems("z.nsl")], [NONE; 2]);
}

#[test]
fn a_shared_name_is_unused_only_if_no_program_uses_it() {
    let shared = "class A { } class B { } class Idle { }";
    let [a, b] = ["A", "B"].map(|class| format!("import \"shared.nsl\"; new {class}();"));
    let mut editor = Editor::with_files(&[("a.nsl", &a), ("b.nsl", &b), ("shared.nsl", shared)]);
    assert_eq!(editor.show("shared.nsl", shared).problems("shared.nsl"), ["W0402 Idle"]);
}

#[test]
fn odd_documents_are_checked_too() {
    let mut editor = Editor::with_files(&[]);
    assert_eq!(editor.show("untitled:Untitled-1", "const int N = M;").problems("untitled:Untitled-1"), ["E0201 M"]);
    assert_eq!(editor.show("marked.nsl", "\u{feff}const int N = M;").problems("marked.nsl"), ["E0201 M"]);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_keeps_its_name_and_a_pipe_is_not_read() {
    let mut editor = Editor::silent();
    editor.folder.write("real/part.nsl", "const int N = M;");
    std::os::unix::fs::symlink("real", editor.folder.path().join("link")).unwrap();
    editor.initialise(json!({ "rootUri": editor.uri("link"), "capabilities": {} }));
    assert_eq!(editor.show("link/main.nsl", "import \"part.nsl\";").problems("link/part.nsl"), ["E0201 M"]);

    assert!(
        std::process::Command::new("mkfifo").arg(editor.folder.path().join("real/pipe")).status().unwrap().success()
    );
    let found = &editor.show("link/main.nsl", "import \"pipe\";").diagnostics("link/main.nsl")[0];
    assert!(string(&found["message"]).contains("not a regular file"));
}
