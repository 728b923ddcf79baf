//! Snapshots and replays.

use std::fs;

use nsl_tests::Run;

use crate::{Bench, TINY, source};

/// A bench with a snapshot `a` and a replay `a.nslr` of tiny.nsl.
fn tiny_files() -> Bench {
    let bench = Bench::new();
    bench.run(&TINY, "run --frames 7 --save a --record a.nslr").success().stdout_is("0\n1\n");
    bench
}

#[test]
fn a_replay_prints_what_the_run_printed() {
    let bench = Bench::new();
    for scene in ["crowd --seed 5", "bell", "faults", "sleep --set N=500"] {
        let run = bench.lab(&format!("run --set SCENE={scene} --frames 60 --events --hash --record a.nslr"));
        let replay = bench.lab("replay a.nslr --events --hash --threads 3");
        assert_eq!((replay.code, replay.stdout, replay.stderr), (run.code, run.stdout, run.stderr));
    }
}

#[test]
fn a_replay_of_a_loaded_world_stands_alone() {
    let bench = Bench::new();
    bench.lab("run --frames 20 --seed 3 --save a").success();
    let run = bench.lab("verify --load a --frames 20 --hash --record a.nslr").success().stdout_has("frame 40 hash");
    fs::remove_file(bench.0.path().join("a")).unwrap();
    bench.lab("replay a.nslr --hash").success().stdout_is(&run.stdout);
}

#[test]
fn options_may_repeat_a_snapshots_settings_but_not_contradict_them() {
    let bench = Bench::new();
    let settings = "--set SCENE=steps --set N=51 --seed 4 --max-steps 50";
    bench.lab(&format!("run {settings} --frames 0 --save a")).success();
    bench.lab("run --load a").exits_with(3).stderr_has("more than 50 steps");
    bench.lab(&format!("run --load a {settings} --max-depth 1000 --frames 0")).success();
    let contradictions = [
        ("--seed 5", "with --seed 4"),
        ("--set N=2", "with --set N=51"),
        ("--max-steps 60", "with --max-steps 50"),
        ("--set LOUD=true", "without setting"),
    ];
    for (option, saved) in contradictions {
        let refused = bench.lab(&format!("run --load a {option}")).exits_with(2);
        refused.stderr_has(&format!("{option} contradicts the snapshot a")).stderr_has(saved);
    }
}

#[test]
fn unusable_paths_are_refused_before_the_run() {
    let bench = Bench::new();
    bench.0.write("folder/file", "");
    for option in ["--save", "--record"] {
        for path in ["missing/a", "folder", "new/", "folder/file/a"] {
            let refused = bench.lab(&format!("run --set SCENE=bell {option} {path}")).exits_with(2).stdout_is("");
            refused.stderr_has(&format!("cannot write {path}: "));
        }
    }
    bench.lab("run --save a --record folder/../a").exits_with(2).stderr_has("both name a");
    bench.lab("run --load folder/file --record folder/file").exits_with(2).stderr_has("both name folder/file");
    bench.lab("run --load a").exits_with(2).stderr_has("cannot read a");
    bench.lab("replay folder").exits_with(2).stderr_has("cannot read folder");
    assert_eq!(bench.files(), ["folder"]);
}

#[test]
fn a_run_that_does_not_start_leaves_old_files_alone() {
    let bench = tiny_files();
    let before = [bench.bytes("a"), bench.bytes("a.nslr")];
    for (mistake, code) in [("--set SCENE=stillborn", 3), ("--set NO=1", 2), ("--load a", 2)] {
        bench.lab(&format!("run {mistake} --save a --record a.nslr")).exits_with(code);
    }
    assert!([bench.bytes("a"), bench.bytes("a.nslr")] == before);
    assert_eq!(bench.files(), ["a", "a.nslr"]);
}

#[test]
fn foreign_files_are_named_for_what_they_are() {
    let bench = tiny_files();
    bench.0.write("empty", "");
    bench.0.write("text", "new Clock();");
    let refused = |arguments| bench.run(&TINY, arguments).exits_with(2).stdout_is("");
    refused("run --load empty").stderr_has("cannot load empty: it is empty");
    refused("run --load text").stderr_has("not a snapshot");
    refused("run --load a.nslr").stderr_has("it is a replay, not a snapshot");
    refused("replay a").stderr_has("it is a snapshot, not a replay");
    for arguments in ["run --load a", "replay a.nslr"] {
        bench.lab(arguments).exits_with(2).stderr_has("different program, `tiny`").stderr_has("this is `lab`");
    }
}

#[test]
fn a_flipped_byte_anywhere_is_refused() {
    let bench = tiny_files();
    for (name, arguments) in [("a", "run --load bad"), ("a.nslr", "replay bad")] {
        let sound = bench.bytes(name);
        for place in 0..sound.len() {
            let mut bytes = sound.clone();
            bytes[place] ^= 0xff;
            bench.0.write("bad", bytes);
            bench.run(&TINY, arguments).exits_with(2).stderr_has(if place < 8 { "it is not a" } else { "damaged" });
        }
    }
}

#[test]
fn a_snapshot_cut_anywhere_is_refused() {
    let bench = tiny_files();
    let whole = bench.bytes("a");
    for length in 1..whole.len() {
        bench.0.write("cut", &whole[..length]);
        bench.run(&TINY, "run --load cut").exits_with(2).stdout_is("").stderr_has("cut short");
    }
}

#[test]
fn a_replay_cut_anywhere_plays_its_whole_frames() {
    let bench = tiny_files();
    let whole = bench.bytes("a.nslr");
    let mut outcomes = Vec::new();
    for length in 1..whole.len() {
        bench.0.write("cut", &whole[..length]);
        let played = bench.run(&TINY, "replay cut").stderr_has("cut short");
        let last_frame = played.stderr.split_once("last whole frame is ").map(|(_, frame)| frame.trim());
        outcomes.push(format!("{:?} {last_frame:?} {}", played.code.unwrap(), played.stdout.replace('\n', ";")));
    }
    outcomes.dedup();
    let wanted = [r#"2 None "#, r#"0 Some("0") "#, r#"0 Some("1") 0;"#, r#"0 Some("5") 0;"#];
    assert_eq!(outcomes, [&wanted[..], &[r#"0 Some("6") 0;1;"#, r#"0 Some("7") 0;1;"#]].concat());
}

#[test]
fn files_outlive_changes_of_comments_layout_name_and_tests() {
    let bench = tiny_files();
    let text = fs::read_to_string(source("tiny")).unwrap().replace("{ ", "{\n\t/* here */ ");
    bench.0.write("moved/clock.nsl", format!("// A clock.\n\n{text}\ntest \"it builds\" {{ yield; }}\n"));
    let edited = |arguments: &[&str]| bench.0.nslc().args(arguments).finish().success();
    let wanted = bench.run(&TINY, "run --load a --hash").success().stdout_has("2\nframe 16 hash").stdout;
    edited(&["run", "moved/clock.nsl", "--load", "a", "--hash"]).stdout_is(&wanted);
    edited(&["replay", "moved/clock.nsl", "a.nslr"]).stdout_is("0\n1\n");
}
