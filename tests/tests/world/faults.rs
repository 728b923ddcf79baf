//! Faults and limits.

use std::fs;

use crate::{Bench, IMPURE, lab, source, stats};

/// The number of the line of lab.nsl that has this text.
pub fn line_of(text: &str) -> usize {
    1 + fs::read_to_string(source("lab")).unwrap().lines().position(|line| line.contains(text)).unwrap()
}

#[test]
fn a_fault_is_reported_and_the_run_goes_on() {
    let (inner, outer) = (line_of("1 / zero"), line_of("print(divide())"));
    let stack = format!(
        ": uncaught DivideByZero\n    at Broken.divide (lab.nsl:{inner})\n    at Broken.execute (lab.nsl:{outer})\n    \
         {inner} | int divide() {{ return 1 / zero; }}\n"
    );
    for command in ["run", "verify"] {
        let finished = lab(&format!("{command} --set SCENE=faults --set N=1")).exits_with(3).stdout_is("first\nlast\n");
        assert!(finished.stderr.starts_with("fault in frame 2, in Broken#"), "{finished}");
        assert!(finished.stderr.ends_with(&stack) && finished.stderr.lines().count() == 4, "{finished}");
    }
}

#[test]
fn a_flood_of_faults_is_counted_but_a_new_one_still_shows() {
    let finished = lab("run --set SCENE=faults --set N=5000 --set LOUD=true").exits_with(3);
    assert_eq!(finished.stderr.matches("DivideByZero").count(), 100);
    finished.stderr_has("assertion failed: too loud").stderr_has("5001 faults in all, of which 4900 were not shown");
}

#[test]
fn a_fault_in_frame_zero_or_a_constant_stops_the_start() {
    let stillborn = lab("run --set SCENE=stillborn --events").exits_with(3).stdout_is("last words\nRang(9)\n");
    stillborn.stderr_has("cannot start").stderr_has(&format!("lab.nsl:{}", line_of("no start")));
    lab("run --set N=-99")
        .exits_with(3)
        .stderr_has("DivideByZero")
        .stderr_has(&format!("lab.nsl:{}", line_of("SHARE =")));
}

#[test]
fn a_native_panic_is_reported_as_a_fault_alone() {
    let finished = Bench::new().run(&IMPURE, "run --set PLACE=panic").exits_with(3).stdout_has("honest so far");
    assert_eq!(finished.stderr.matches("a native function panicked: not today (impure.rs:13)").count(), 3);
    assert!(!finished.stderr.contains("panicked at") && !finished.stderr.contains("BACKTRACE"), "{finished}");
}

#[track_caller]
fn check_both_sides(scene: &str, most: u32, limit: &str, report: &str) {
    for command in ["run", "verify"] {
        let with = |amount| lab(&format!("{command} --set SCENE={scene} --set N={amount} {limit}"));
        with(most).success();
        with(most + 1).exits_with(3).stderr_has(report).stderr_has(&format!("--max-{scene}"));
    }
}

#[test]
fn the_step_limit_has_two_sides() {
    check_both_sides("steps", 500, "--max-steps 500", "more than 500 steps");
    check_both_sides("steps", 10_000_000, "", "more than 10000000 steps");
}

#[test]
fn the_depth_limit_has_two_sides() {
    check_both_sides("depth", 7, "--max-depth 7", "more than 7 calls");
    check_both_sides("depth", 1_000, "", "more than 1000 calls");
    check_both_sides("depth", 20_000, "--max-depth 20000", "more than 20000 calls");
}

#[test]
fn the_size_limit_has_two_sides() {
    check_both_sides("size", 50, "--max-size 50", "more than 50 elements");
    check_both_sides("size", 1 << 24, "", "more than 16777216 elements");
}

#[test]
fn the_mailbox_limit_has_two_sides() {
    check_both_sides("mailbox", 20, "--max-mailbox 20", "more than 20 messages");
}

#[test]
fn the_object_limit_has_two_sides() {
    check_both_sides("objects", 6, "--max-objects 6", "stopped in frame 6: it would exceed the limit of 6 objects");
}

#[test]
fn a_stopped_world_is_recorded_but_not_saved() {
    let bench = Bench::new();
    bench.0.write("old", "kept");
    let arguments = "--set SCENE=objects --set N=9 --max-objects 3 --save old --record a.nslr --hash --stats";
    let run =
        bench.lab(&format!("run {arguments}")).exits_with(3).stdout_is("2\n3\n").stderr_has("old was not written");
    assert_eq!((bench.bytes("old"), stats(&run)["frames"].as_u64()), (b"kept".to_vec(), Some(3)));
    bench.lab("replay a.nslr --hash").exits_with(3).stdout_is("2\n3\n").stderr_has("stopped in frame 3");
}
