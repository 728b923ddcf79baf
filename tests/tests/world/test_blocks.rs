//! The command `test`.

use crate::faults::line_of;
use crate::{Bench, TINY, lab, last_line};

#[test]
fn passing_tests_are_quiet() {
    let passed = lab("test sums").success();
    passed.stdout_is("ok      sums add up\nok      sums can sleep for long\n2 passed, 0 failed\n");
}

#[test]
fn every_test_runs_whatever_fails() {
    assert_eq!(last_line(&lab("test").exits_with(1).stdout), "3 passed, 4 failed");
}

#[test]
fn a_failing_test_shows_its_output_and_faults() {
    let line = line_of("an assert fails");
    let wanted = format!("FAILED  an assert fails (lab.nsl:{line})\n    a clue\n    Rang(1)\n0 passed, 1 failed\n");
    lab("test assert --events")
        .exits_with(1)
        .stdout_is(&wanted)
        .stderr_has("fault in frame 1: assertion failed: N is 3");
    lab("test assert --set N=4").success();
    lab("test child").exits_with(1).stderr_has("Broken.divide");
}

#[test]
fn a_test_that_does_not_end_says_where_it_is() {
    let stuck = lab("test never").exits_with(1).stderr_has("waits for ever: nothing can happen after frame 1");
    stuck.stderr_has(&format!("(lab.nsl:{})", line_of("wait Poke;")));
    lab("test too").exits_with(1).stderr_has("has not ended after 1000000 frames");
}

#[test]
fn limits_and_constants_apply_to_tests() {
    lab("test abound --max-objects 4").success();
    lab("test abound --max-objects 3").exits_with(1).stderr_has("--max-objects");
    lab("test abound --set N=-99").exits_with(1).stderr_has("DivideByZero");
}

#[test]
fn running_no_test_is_said_plainly() {
    lab("test zebra").success().stdout_is("0 passed, 0 failed\n").stderr_has("no test has `zebra` in its title");
    Bench::new().run(&TINY, "test").success().stderr_has("no `test` blocks");
}
