use serde_json::Value;

use crate::completion::in_method;
use crate::editor::{Editor, string};

/// The signature, with the active parameter in angle brackets.
fn shown(help: &Value) -> String {
    let Some(active) = help["activeParameter"].as_u64() else { return String::new() };
    let signature = &help["signatures"][0];
    let mut units: Vec<u16> = string(&signature["label"]).encode_utf16().collect();
    for (end, mark) in [(1, b'>'), (0, b'<')] {
        if let Some(at) = signature["parameters"][active as usize]["label"][end].as_u64() {
            units.insert(at as usize, mark.into());
        }
    }
    String::from_utf16(&units).unwrap()
}

#[test]
fn help_names_the_open_call_and_its_present_parameter() {
    let mut editor = Editor::with_files(&[]);
    let more = "class Wächter { constructor(int größe, Team 色) { } } type Blow = Hit;";
    for (line, expected) in [
        ("guard.near(‸", "bool Guard.near(<vec2 at>)"),
        ("if guards[0].near(‸) { }", "bool Guard.near(<vec2 at>)"),
        ("new Wächter(max(1, 2), ‸", "new Wächter(int größe, <Team 色>)"),
        ("send(guard, Hit([1, 2][0], ‸));", "Hit(int damage, <vec2 from>)"),
        ("send(guard,\n Blow(1, vec2(‸", "vec2(<float x>, float y)"),
        ("send(guard, Blow(1, vec2(1, 2))‸", "void send(object receiver, <M message>)"),
        ("var b = Blow(‸", "Blow(<int damage>, vec2 from)"),
        ("hits.get(\"a,(\" /* , */, (1 + ‸", "Hit get(string key, <Hit fallback>)"),
        ("print(1, 2, ‸", "void print(<T… values>)"),
        ("var n = int(‸", "int(<number x>)"),
        ("print(1)‸", ""),
        ("if (‸", ""),
        ("unknown(‸", ""),
    ] {
        let help = editor.show("main.nsl", &(in_method(line) + more)).ask("signatureHelp");
        assert_eq!(shown(&help), expected, "{line}");
    }
    assert!(editor.show("main.nsl", "void f(int a, ‸int b) { }").ask("signatureHelp").is_null());
}
