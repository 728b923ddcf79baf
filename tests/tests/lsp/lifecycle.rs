use serde_json::{Value, json};

use crate::editor::{CURSOR, Editor, list};

fn code(outcome: Result<Value, Value>) -> Value {
    outcome.unwrap_err()["code"].clone()
}

#[test]
fn a_session_has_a_start_and_an_end() {
    let mut editor = Editor::silent();
    assert_eq!(code(editor.request("textDocument/hover", json!({}))), -32002);
    let introduction = editor.initialise(json!({ "capabilities": {} }));
    assert_eq!(introduction["serverInfo"]["name"], "nslc");
    assert_eq!(introduction["capabilities"]["renameProvider"], true);
    assert_eq!(editor.request("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(code(editor.request("textDocument/hover", json!({}))), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.hang_up(), Some(0));
}

#[test]
fn an_end_without_a_shutdown_is_a_failure() {
    let mut editor = Editor::with_files(&[]);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.hang_up(), Some(1));
    assert_eq!(Editor::with_files(&[]).hang_up(), Some(1));

    let mut editor = Editor::silent();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.hang_up(), Some(1));

    let mut editor = Editor::with_files(&[]);
    editor.send("not JSON");
    assert_eq!(editor.hang_up(), Some(2));
}

#[test]
fn bad_messages_get_errors_and_the_session_goes_on() {
    let mut editor = Editor::showing("const int ‸N = 1;");
    assert_eq!(code(editor.request("textDocument/unheardOf", json!({}))), -32601);
    assert_eq!(code(editor.request("textDocument/hover", json!({ "position": "here" }))), -32602);
    editor.notify("textDocument/didOpen", json!(7));
    editor.notify("$/cancelRequest", json!({ "id": 1 }));
    assert_eq!(editor.ask_with("hover", json!({ "position": { "line": 99, "character": 99 } })), Ok(Value::Null));
    assert_eq!(editor.ask_with("hover", json!({ "textDocument": { "uri": editor.uri("none.nsl") } })), Ok(Value::Null));
    assert!(editor.ask("hover").is_object());
    assert_eq!(editor.told.iter().map(|message| &message["method"]).collect::<Vec<_>>(), ["window/logMessage"]);
}

#[test]
fn a_plain_editor_gets_plain_answers() {
    let mut editor = Editor::silent();
    editor.initialise(
        json!({ "capabilities": { "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } } }),
    );
    editor.show("main.nsl", "class C { int f(int n) { return f(‸n); } }");
    assert_eq!(editor.ask("hover")["contents"], json!({ "kind": "plaintext", "value": "int n" }));
    assert_eq!(editor.ask("signatureHelp")["signatures"][0]["parameters"][0]["label"], "int n");
    assert_eq!(editor.ask("documentSymbol")[1]["containerName"], "C");
    assert_eq!(editor.told[0]["params"]["registrations"][0]["method"], "workspace/didChangeWatchedFiles");
}

#[test]
fn an_editor_gets_only_the_kinds_that_it_knows_and_the_format_that_it_prefers() {
    const LAST_OF_THE_FIRST_VERSION: u64 = 18;
    let mut editor = Editor::silent();
    let document = json!({ "hover": { "contentFormat": ["plaintext", "markdown"] } });
    editor.initialise(json!({ "capabilities": { "textDocument": document } }));
    editor.show("main.nsl", "enum E { A } struct S { } message M { } type T = S; const N = 1; int f() { return ‸N; }");
    for method in ["documentSymbol", "completion"] {
        let newest = list(&editor.ask(method)).map(|item| item["kind"].as_u64().unwrap()).max().unwrap();
        assert!(newest <= LAST_OF_THE_FIRST_VERSION, "{method}: {newest}");
    }
    assert_eq!(editor.ask("hover")["contents"]["kind"], "plaintext");
}

#[test]
fn no_request_fails_while_a_program_is_typed() {
    let program = "/// Größe 😀\r\nenum É { A } type T = map<É, int[]>; message M { vec2 at; }\r\n\
                   class C { var T t; void execute() { wait M as m; if m.at.x > .5 { t[É.A].push(len(\"😀\")); } } }";
    let mut editor = Editor::with_files(&[]);
    let more = json!({ "newName": "other", "context": { "includeDeclaration": true, "triggerKind": 1 } });
    for (at, _) in program.char_indices() {
        editor.show("main.nsl", &format!("{}{CURSOR}", &program[..at]));
        for method in ["completion", "signatureHelp", "hover", "definition", "references", "documentSymbol", "rename"] {
            let is_answered = editor.ask_with(method, more.clone()).err().is_none_or(|error| error["code"] == -32803);
            assert!(is_answered, "{method} after {:?}", &program[..at]);
        }
    }
    assert_eq!(editor.told, [Value::Null; 0]);
}
