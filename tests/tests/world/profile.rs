//! `run --profile`.

use nsl_tests::{Run, nslc};

use crate::{Bench, TINY, source};

/// Each row's name, runs, steps and messages, in order of name.
fn counts(table: &str) -> Vec<String> {
    let rows = table.lines().filter(|line| line.contains('%')).map(|line| {
        let words = Vec::from_iter(line.split_whitespace());
        let (name, figures) = words.split_at(words.len() - 5);
        [name, &figures[2..]].concat().join(" ")
    });
    let mut rows = Vec::from_iter(rows);
    rows.sort();
    rows
}

#[test]
fn each_method_is_charged_what_it_does_itself() {
    let run = |more: &[&str]| nslc().arg("run").arg(source("busy")).arg("--hash").args(more).finish().success();
    let (plain, profiled) = (run(&[]), run(&["--profile", "--stats", "--threads", "2"]));
    assert_eq!((&profiled.stdout, plain.stderr.as_str()), (&plain.stdout, ""));
    assert!(profiled.stderr.lines().last().unwrap().starts_with('{'), "{profiled}");
    let wanted = [
        "(all) 8 108 6",
        "(frame 0) 0 18 0",
        "Pinger 8 90 6",
        "Pinger.constructor 2 2 0",
        "Pinger.execute 8 6 0",
        "Pinger.ping 12 12 6",
        "count 2 16 0",
        "count 6 66 0",
        "fail 6 6 0",
    ];
    assert_eq!(counts(&profiled.stderr), wanted);
}

#[test]
fn any_executable_measures_classes() {
    let profiled = Bench::new().run(&TINY, "run --profile").success().stderr_has("also measures each method");
    assert_eq!(counts(&profiled.stderr), ["(all) 4 3 0", "Clock 4 3 0"]);
}
