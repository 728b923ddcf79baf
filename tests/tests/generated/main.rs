//! Random programs compile without warnings, run without panics, pass `verify`, and mean the same with and without
//! their suspensions. `NSL_SEEDS=100..200` picks other seeds than the usual ones.

mod judge;
mod workshop;

use std::env;
use std::ops::Range;

use nsl_tests::generate::{COVERING_SEEDS, coverage_gaps, generate};
use rayon::prelude::*;

use judge::Activity;
use workshop::Workshop;

/// How many seeds go into one cargo run. Failures are reported, and the disk reused, after each.
const SEEDS_IN_A_ROUND: usize = 36;

fn seeds() -> Range<u64> {
    let Some(text) = env::var_os("NSL_SEEDS") else { return 0..COVERING_SEEDS };
    let parse = |(from, to): (&str, &str)| Some(from.parse().ok()?..to.parse().ok()?);
    let range = text.to_str().and_then(|text| text.split_once("..")).and_then(parse);
    range
        .filter(|range| !range.is_empty())
        .unwrap_or_else(|| panic!("NSL_SEEDS is {text:?}, not a range like 100..200"))
}

#[test]
fn generated_programs_compile_and_verify() {
    let seeds: Vec<u64> = seeds().collect();
    let workshop = Workshop::open();
    let mut failed = Vec::new();
    let mut activities: Vec<Activity> = Vec::new();
    for round in seeds.chunks(SEEDS_IN_A_ROUND) {
        let built = workshop.build(round).into_par_iter();
        let verdicts: Vec<_> =
            built.map(|(seed, worlds)| (seed, worlds.and_then(|worlds| judge::judge(&worlds)))).collect();
        for (seed, verdict) in verdicts {
            match verdict {
                Ok(activity) => activities.push(activity),
                Err(problem) => {
                    let summary = problem.lines().take(25).collect::<Vec<_>>().join("\n");
                    eprintln!("seed {seed} failed; see {}\n{summary}\n", workshop.keep(seed, &problem).display());
                    failed.push(seed);
                }
            }
        }
        eprintln!("{} of {} seeds done, {} failed", activities.len() + failed.len(), seeds.len(), failed.len());
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    // Programs that died at once would pass, and prove nothing.
    let lively = activities.iter().filter(|activity| activity.is_lively()).count();
    assert!(lively >= seeds.len() * 3 / 4, "too few programs kept running: {activities:?}");
}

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
