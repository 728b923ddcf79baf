//! Random programs compile without warnings, run without panics, pass `verify`, and mean the same with and without
//! their suspensions.

use nsl_tests::generate::{COVERING_SEEDS, coverage_gaps, generate};

#[test]
fn every_form_suspends_in_every_operand() {
    assert_eq!(coverage_gaps(0..COVERING_SEEDS), Vec::<String>::new());
    assert_ne!(coverage_gaps(0..1), Vec::<String>::new(), "one program is too short to hold everything");
}

#[test]
fn a_seed_decides_its_program() {
    assert_eq!(generate(7), generate(7));
    assert_ne!(generate(7).lines().skip(1).collect::<Vec<_>>(), generate(8).lines().skip(1).collect::<Vec<_>>());
}
