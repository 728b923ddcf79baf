//! Scripted players. Every line of a file that is accepted can be given to a world.

use nsl_host::script::Script;
use nsl_runtime::Client;

use crate::world::{self, PROGRAM};

pub fn run(input: &[u8]) {
    let Ok(script) = Script::parse(PROGRAM, input, &[Client::named("bob")]) else { return };
    assert!(script.lines().is_sorted_by_key(|line| line.frame));
    world::on_one_stack(|| {
        let mut world = world::start();
        let inputs = Vec::from_iter(script.lines().iter().map(|line| line.input(&world)));
        (0..2).for_each(|_| _ = world.step(&inputs).expect("the world stays within its limit on objects"));
    });
}

pub fn seeds() -> Vec<Vec<u8>> {
    let lines = [
        r#""leave": true"#,
        r#""input": "Throw""#,
        r#""input": "Throw", "fields": {"count": 1.2e1}"#,
        r#""input": "Walk", "fields": {"way": [1.5, -2e-3]}"#,
        r#""input": "Ask", "fields": {"mood": "Glad"}"#,
        r#""input": "Point", "fields": {"place": null, "any": null, "bets": {"null": 1}}"#,
        r#""input": "Say", "fields": {"text": "h\u00e9\n", "loud": false, "aim": [1, 2, 3], "whom": "bob"}"#,
        r#""input": "Say", "fields": {"prizes": [{"name": "é", "wrapping": {}}, {}], "then": {"way": [0, 1]}}"#,
        r#""input": "Say", "fields": {"odds": [["a", 0.5], ["b", 2147483647.9]]}"#,
    ];
    let join = r#"{"frame": 1, "client": "ann", "join": true}"#;
    let texts = lines.map(|line| format!("{join}\r\n{{\"frame\": 2, \"client\": \"ann\", {line}}}\n"));
    let wide = format!("\u{feff}{}", texts[3]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.map(String::into_bytes).into_iter().chain([wide]).collect()
}
