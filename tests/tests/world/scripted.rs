//! `--inputs`.

use nsl_tests::Finished;

use crate::{Bench, PARTY, last_line};

const VISITS: &str = r#"{"frame": 1, "client": "ann", "join": true}
{"frame": 2, "client": "zoë 🙂", "join": true}
{"frame": 5, "client": "ann", "input": "Wave"}
{"frame": 9, "client": "zoë 🙂", "input": "Wave", "fields": {}}
{"frame": 70, "client": "ann", "leave": true}
"#;
const VISITS_PRINT: &str = "5 ann Wave()\n9 zoë 🙂 Wave()\n70 ann left\n";
const JOIN: &str = r#"{"frame": 1, "client": "ann", "join": true}"#;

fn run(file: impl AsRef<[u8]>, options: &str) -> Finished {
    let bench = Bench::new();
    bench.0.write("in.jsonl", file);
    bench.run(&PARTY, &format!("run --inputs in.jsonl {options}"))
}

fn submit(input: &str, fields: &str, options: &str) -> Finished {
    run(format!(r#"{JOIN}{}{{"frame": 2, "client": "ann", "input": "{input}", "fields": {fields}}}"#, '\n'), options)
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let marked = format!("\u{feff}{}", VISITS.replace('\n', "\r\n"));
    let reversed: Vec<_> = VISITS.lines().rev().collect();
    let files: [Vec<u8>; 8] = [
        VISITS.trim_end().into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        VISITS.replace('\n', "\r").into(),
        VISITS.replace('\n', " \t\n\n  \n\t").into(),
        reversed.join("\n").into(),
        VISITS.replace("70", "7e1").replace(": 5", ": 5.0").replace('ë', r"\u00eb").into(),
    ];
    for file in files {
        assert_eq!(run(file, "").success().stdout_is(VISITS_PRINT).stderr, "");
    }
}

#[test]
fn a_join_comes_first_in_its_frame() {
    run(format!("{}\n{JOIN}", JOIN.replace("join", "leave")), "").success().stdout_is("1 ann left\n");
}

#[test]
fn every_type_has_a_form() {
    let plain = r#"{"flag": true, "whole": -9223372036854775808, "real": 2147483647.9999999998, "text": "a\"b",
        "flat": [1, 0.1], "deep": [-1e3, 0, 25e-1], "gear": "High", "friend": "bob", "other": null}"#;
    submit("Plain", &plain.replace('\n', ""), "").success().stdout_is(
        "Plain(true, -9223372036854775808, 2147483647.9999999998, a\"b, (1, 0.1), (-1000, 0, 2.5), High, bob, null)\n",
    );
    let tables = r#"{"named": {"b": 9007199254740993, "1": 1}, "numbered": {"10": "Low", "-2": "High"},
        "geared": {"High": true}, "placed": [[[1, 2], {"count": 3}]], "rows": [[], [1, 2]]}"#;
    submit("Tables", &tables.replace('\n', ""), "").success().stdout_is(
        "Tables({1: 1, b: 9007199254740993}, {-2: High, 10: Low}, {High: true}, \
         {(1, 2): Item(rope, 3, (0, 0))}, [[], [1, 2]])\n",
    );
}

#[test]
fn fields_left_out_take_the_initialisers_of_this_world() {
    submit("Plain", r#"{"friend": null}"#, "").stdout_is("Plain(false, 0, 0, , (0, 0), (0, 0, 0), Low, null, null)\n");
    submit("Order", "{}", "")
        .stdout_is("Order(2.5, Bag(Item(rope, 20, (0, 0)), []), Item(axe, 1, (1, 2)), Nothing(), High)\n");
    submit("Order", r#"{"none": {}, "spare": {"name": "saw"}, "bag": {"more": [{"at": [3, 4]}]}}"#, "--set BASE=2")
        .stdout_is(
            "Order(0.5, Bag(Item(rope, 4, (0, 0)), [Item(rope, 4, (3, 4))]), Item(saw, 4, (0, 0)), Nothing(), High)\n",
        );
}

#[test]
fn a_bad_line_is_named_with_its_cause() {
    let cases = [
        (r#"{"frame": 2, "clinet": "ann"}"#, "a line has no key `clinet`; did you mean `client`?"),
        (r#"{"frame": 2, "frame": 3}"#, "`frame` is given twice"),
        (r#"{"client": "ann", "leave": true}"#, "`frame` is missing"),
        (r#"{"frame": 2, "leave": true}"#, "`client` is missing"),
        (r#"{"frame": 0, "client": "ann", "leave": true}"#, "the first frame for a player is 1"),
        (r#"{"frame": -1, "client": "ann", "leave": true}"#, "`frame` must be a whole number from 1 to"),
        (r#"{"frame": 1e30, "client": "ann", "leave": true}"#, "`frame` must be a whole number from 1 to"),
        (r#"{"frame": "2", "client": "ann", "leave": true}"#, r#"not `"2"`"#),
        (r#"{"frame": 2, "client": "", "join": true}"#, "`client` must be a name"),
        (r#"{"frame": 2, "client": "ann"}"#, r#"needs `"join": true`"#),
        (r#"{"frame": 2, "client": "ann", "leave": 1}"#, "`leave` must be `true`, not `1`"),
        (r#"{"frame": 2, "client": "ann", "join": true, "input": "Wave"}"#, "each need a line of their own"),
        (r#"{"frame": 2, "client": "ann", "fields": {}}"#, "there are `fields`, but no `input`"),
        (r#"{"frame": 2, "client": "ann", "input": "wave"}"#, "has no input `wave`; did you mean `Wave`?"),
        (r#"{"frame": 2, "client": "ann", "input": "Jump"}"#, "its inputs are: Order, Plain, Tables, Wave"),
        (r#"{"frame": 2, "client": "ann", "input": "Internal"}"#, "is not declared as an `input`"),
        (r#"{"frame": 2, "client": "Ann", "input": "Wave"}"#, "`Ann` never joins; did you mean `ann`?"),
        (r#"{"frame": 2, "client": "ann", "leave": true},"#, "more after the value, at column 45"),
        (r#"{"frame": 2, "client": "ann","#, "the line ends in the middle of its JSON"),
        ("{'frame': 2}", "this is not JSON, near column 2"),
        ("[1, 2]", "`[1,2]` is not an object"),
        (&("[".repeat(100_000) + "]"), "depth"),
    ];
    for (line, cause) in cases {
        let failed = run(format!("{JOIN}\r\n\r\n{line}\r\n"), "").exits_with(2).stdout_is("");
        failed.stderr_has("in.jsonl, line 3: ").stderr_has(cause);
    }
    run(VISITS.replace(": 2,", ": 10,"), "")
        .exits_with(2)
        .stderr_has("line 4: this is for frame 9, but `zoë 🙂` does not join until frame 10 (line 2)");
    run([JOIN.as_bytes(), b"\n\"zo\xeb\""].concat(), "").exits_with(2).stderr_has("line 2: this is not UTF-8 text");
}

#[test]
fn a_bad_value_is_named_with_its_place() {
    let cases = [
        ("Plain", "[1]", "`fields` must be an object"),
        ("Plain", r#"{"flagg": true}"#, "`Plain` has no field `flagg`; did you mean `flag`?"),
        ("Wave", r#"{"hand": 1}"#, "`Wave` has no field `hand`, nor any other"),
        ("Wave", r#"{"sender": "bob"}"#, "`Wave.sender` cannot be set"),
        ("Plain", r#"{"whole": 1.5}"#, "`Plain.whole` has the type int, but `1.5` is not a whole number"),
        ("Plain", r#"{"whole": 9223372036854775808}"#, "outside the range of an int"),
        ("Plain", r#"{"real": 2147483648}"#, "outside the range of a float"),
        ("Plain", r#"{"real": "1"}"#, r#"`"1"` is not a number"#),
        ("Plain", r#"{"text": null}"#, "`null` is not text in quotes"),
        ("Plain", r#"{"flat": [1, 2, 3]}"#, "not an array of two numbers"),
        ("Plain", r#"{"deep": [1, 2, true]}"#, "`Plain.deep.z` has the type float"),
        ("Plain", r#"{"gear": "Hihg"}"#, "`Gear` has no member `Hihg`; did you mean `High`?"),
        ("Plain", r#"{"gear": 1}"#, "not the name of a member"),
        ("Plain", r#"{"other": 7}"#, "the only reference that a file can give"),
        ("Order", r#"{"bag": {"more": [{}, {"count": []}]}}"#, "`Order.bag.more[1].count` has the type int"),
        ("Tables", r#"{"named": {"a": 1, "a": 2}}"#, r#"`Tables.named` has the key `"a"` twice"#),
        ("Tables", r#"{"numbered": {"one": "Low"}}"#, r#"has the type int, but `"one"` is not a number"#),
        ("Tables", r#"{"placed": [[1]]}"#, "an array of `[key, value]` pairs"),
    ];
    for (input, fields, cause) in cases {
        submit(input, fields, "").exits_with(2).stdout_is("").stderr_has("in.jsonl, line 2: ").stderr_has(cause);
    }
}

#[test]
fn lines_that_can_do_nothing_get_a_warning() {
    let late = format!(r#"{VISITS}{{"frame": 80, "client": "ann", "input": "Wave"}}"#);
    run(late, "").success().stdout_is(VISITS_PRINT).stderr_has("line 6: `ann` left in frame 70");
    run("\n", "").success().stderr_has("in.jsonl has no lines");
}

#[test]
fn a_run_lasts_until_the_last_line_or_the_frame_limit() {
    assert!(last_line(&run(VISITS, "--hash").stdout).starts_with("frame 70 "));
    assert!(last_line(&run(VISITS, "--hash --frames 69").stdout).starts_with("frame 69 "));
    run(VISITS, "--frames 5").success().stdout_is("5 ann Wave()\n");
}

#[test]
fn a_replay_and_verify_need_nothing_but_print_the_same() {
    let bench = Bench::new();
    bench.0.write("in.jsonl", VISITS);
    let first = bench.run(&PARTY, "run --inputs in.jsonl --record run.nslr --hash").success().stdout_has(VISITS_PRINT);
    bench.run(&PARTY, "replay run.nslr --hash").success().stdout_is(&first.stdout);
    bench.run(&PARTY, "verify --inputs in.jsonl --hash").success().stdout_is(&first.stdout);
}

#[test]
fn a_loaded_world_goes_on_with_the_same_file_or_with_the_rest() {
    let bench = Bench::new();
    bench.0.write("in.jsonl", VISITS);
    bench.0.write("rest.jsonl", VISITS.splitn(4, '\n').last().unwrap());
    let whole = bench.run(&PARTY, "run --inputs in.jsonl --hash").success().stdout;
    let start = bench.run(&PARTY, "run --inputs in.jsonl --frames 5 --save half").success().stdout;
    let rest = whole.strip_prefix(&start).unwrap();
    let same = bench.run(&PARTY, "verify --load half --inputs in.jsonl --hash").success();
    same.stdout_is(rest).stderr_has("frame 5, which is past 3 of the 5 lines");
    assert_eq!(bench.run(&PARTY, "run --load half --inputs rest.jsonl --hash").success().stdout_is(rest).stderr, "");
}

#[test]
fn no_file_is_lost_to_a_mistake() {
    let bench = Bench::new();
    bench.0.write("in.jsonl", VISITS);
    bench.0.write("old.nslr", "old");
    for option in ["--save", "--record"] {
        bench.run(&PARTY, &format!("run --inputs in.jsonl {option} ./in.jsonl")).exits_with(2).stderr_has("both name");
    }
    bench.run(&PARTY, "run --inputs absent --record old.nslr").exits_with(2).stderr_has("cannot read absent");
    assert_eq!([bench.0.read("in.jsonl"), bench.0.read("old.nslr")], [VISITS, "old"]);
}
