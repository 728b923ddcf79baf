//! Requests about a whole document.

use nsl_tests::Run;
use serde_json::{Value, json};

use crate::editor::{Editor, edited, excerpt, list, string};

fn outline(text: &str, symbols: &Value) -> String {
    let describe = |symbol: &Value| {
        assert!(excerpt(text, &symbol["range"]).contains(excerpt(text, &symbol["selectionRange"])));
        let children = symbol.get("children").map(|children| format!("({})", outline(text, children)));
        format!("{}:{}{}", string(&symbol["name"]), symbol["kind"], children.unwrap_or_default())
    };
    list(symbols).map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn symbols_form_a_tree_in_spite_of_errors() {
    let text = "param int A = 1, B = 2; enum Team { Red } /* 😀 */ message Hit { int größe; }
        class Guard { var int health; constructor() { } void execute() { health. } draw { } }
        int twice(int n) { return n; } test \"\" { }";
    let symbols = Editor::showing(&format!("‸{text}")).ask("documentSymbol");
    let expected = "A:14 B:14 Team:10(Red:22) Hit:24(größe:8) Guard:5(health:8 constructor:9 execute:6 draw:6) twice:12 test \"\":12";
    assert_eq!(outline(text, &symbols), expected);
}

#[test]
fn formatting_gives_what_the_command_does() {
    let mut editor = Editor::with_files(&[]);
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": false } });
    for text in [
        "// 😀\nconst  string S=\"😀\" ;\n\nconst int N = 1;\n",
        "class C{\r\nvoid f( ){ }\r\nvar int é;}",
        "\u{feff}const  int N=1;\n",
        "const int N = 1;\n\n\n\n",
    ] {
        editor.folder.write("copy.nsl", text);
        editor.folder.nslc().args(["fmt", "copy.nsl"]).finish().success();
        let expected = editor.folder.read("copy.nsl");
        assert_ne!(expected, text);
        let edits = editor.show("main.nsl", &format!("{text}‸")).ask_with("formatting", options.clone()).unwrap();
        assert_eq!(edited(text, &edits), expected);
        assert_eq!(editor.show("main.nsl", &expected).ask_with("formatting", options.clone()), Ok(json!([])));
    }
    assert_eq!(editor.show("main.nsl", "const  int N=;").ask_with("formatting", options), Ok(Value::Null));
}
