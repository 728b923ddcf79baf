//! The options of `run`.

use nsl_tests::Run;

use crate::{Bench, LAB, TINY, lab, last_line, stats};

#[test]
fn help_lists_the_params() {
    for arguments in ["--help", "run --help", "test --help"] {
        lab(arguments).success().stdout_has("int N").stdout_has("float RATE");
    }
    lab("run --help").stdout_has("--max-objects <N>").stdout_has("[default: 4194304]");
}

#[test]
fn wrong_usage_exits_with_2() {
    let wrong = ["", "walk", "run --frames -1", "run --frames x", "run --threads 0", "run --max-depth 20001", "replay"];
    for arguments in wrong {
        lab(arguments).exits_with(2).stdout_is("");
    }
    lab("run --frame 3").exits_with(2).stderr_has("--frames");
}

#[test]
fn frames_does_not_count_frame_zero() {
    lab("run --set SCENE=bell --frames 0").success().stdout_is("made 1\n");
    lab("run --set SCENE=bell --frames 1").success().stdout_is("made 1\nbefore 1\nafter 1\n");
    lab("run --set SCENE=bell --frames 0 --frames 18446744073709551615").success().stdout_has("after 3\n");
}

#[test]
fn a_run_ends_when_nothing_can_happen() {
    for limit in ["", "--frames 1000"] {
        let finished = lab(&format!("run --set SCENE=sleep --set N=10 --hash {limit}")).success();
        finished.stdout_has("woke in 12\nframe 12 hash ");
    }
}

#[test]
fn idle_frames_are_free_for_every_command() {
    let bench = Bench::new();
    let arguments = "--set SCENE=sleep --set N=1000000000000 --hash --history 8";
    let run = bench.lab(&format!("run {arguments} --record a.nslr")).success().stdout_has("woke in 1000000000002\n");
    bench.lab(&format!("verify {arguments}")).success().stdout_is(&run.stdout);
    bench.lab("replay a.nslr --hash").success().stdout_is(&run.stdout);
}

#[test]
fn params_of_every_type_can_be_set() {
    lab("run --set SCENE=params").success().stdout_is("3 0.5 false 0\n");
    let set = "--set N=1 --set N=-95 --set RATE=-2147483647.0000000002 --set LOUD=true";
    lab(&format!("run --set SCENE=params {set}")).success().stdout_is("-95 -2147483647.0000000002 true 3\n");
}

#[test]
fn a_wrong_param_is_explained() {
    let refused = |assignment| lab(&format!("run --set {assignment}")).exits_with(2).stdout_is("");
    refused("RTAE=1").stderr_has("`RTAE`; did you mean `RATE`?").stderr_has("LOUD, N, RATE, SCENE");
    refused("N=1.5").stderr_has("`N` has the type int, but `1.5` is not a whole number");
    refused("RATE=fast").stderr_has("type float");
    refused("LOUD=1").stderr_has("type bool");
    refused("LOUD").stderr_has("NAME=VALUE");
    Bench::new().run(&TINY, "run --set N=1").exits_with(2).stderr_has("no param named `N`");
}

#[test]
fn the_seed_decides_the_random_numbers() {
    let dice = |seed| lab(&format!("run --set SCENE=dice {seed}")).success().stdout;
    assert_eq!(dice(""), dice("--seed 0"));
    assert_ne!(dice("--seed 0"), dice("--seed 18446744073709551615"));
}

#[test]
fn events_come_in_order_with_the_lines() {
    let wanted = "made 1\nRang(0)\nbefore 1\nRang(1)\nafter 1\n";
    lab("run --set SCENE=bell --set N=1 --events").success().stdout_is(wanted);
}

#[test]
fn stats_is_the_last_line_of_standard_error() {
    let measured = stats(&lab("run --set SCENE=objects --set N=9 --frames 4 --threads 3 --stats").success());
    assert_eq!([&measured["frames"], &measured["objects"], &measured["threads"]], [4, 5, 3]);
    assert!(measured["median_frame_ms"].as_f64().is_some_and(|time| time > 0.0));
    assert_eq!(stats(&lab("run --frames 0 --stats").success())["median_frame_ms"], 0.0);
    assert_eq!(stats(&lab("run --set SCENE=faults --stats").exits_with(3))["faults"], 3);
}

#[test]
fn the_option_outranks_the_variable_for_threads() {
    let bench = Bench::new();
    let with = |variable, option| {
        bench.command(&LAB, &format!("run --frames 1 --stats {option}")).env("NSL_THREADS", variable).finish()
    };
    assert_eq!(stats(&with("5", "").success())["threads"], 5);
    assert_eq!(stats(&with("5", "--threads 1").success())["threads"], 1);
    with("many", "").exits_with(2).stderr_has("NSL_THREADS is `many`");
}

#[test]
fn the_hash_line_has_sixteen_digits() {
    let finished = lab("run --frames 2 --hash").success();
    let hash = last_line(&finished.stdout).strip_prefix("frame 2 hash ").unwrap();
    assert!(hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok(), "{hash}");
}
