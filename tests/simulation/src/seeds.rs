//! Runs many seeds, and says which failed.

use std::env;
use std::ops::Range;
use std::panic::catch_unwind;

use nsl_runtime::raw::with_deep_stack;
use nsl_runtime::{Limits, Program};

use crate::{Scenario, Tally};

/// More say nothing new.
const MOST_FAILURES: usize = 8;

/// Those that `NSL_SEEDS` names, if it is set.
pub fn seeds() -> Option<Range<u64>> {
    let text = env::var("NSL_SEEDS").ok()?;
    let range = text.split_once("..").and_then(|(first, end)| Some(first.parse().ok()?..end.parse().ok()?));
    Some(range.unwrap_or_else(|| panic!("NSL_SEEDS is {text:?}, not a range like 100..200")))
}

/// The seeds take the programs in turn.
pub fn run_seeds(seeds: Range<u64>, programs: &[(&str, &'static Program)]) -> Tally {
    let (mut tally, mut failures) = (Tally::default(), Vec::new());
    for seed in seeds {
        let (title, program) = programs[seed as usize % programs.len()];
        let run = || with_deep_stack(Limits::default().depth, || Scenario::new(program, seed).map(Scenario::run));
        match catch_unwind(run) {
            Ok(Some(counts)) => tally.merge(counts),
            Ok(None) => tally.add(format!("seeds in which {title} faults in frame 0"), 1),
            Err(_) => {
                failures.push(format!("NSL_SEEDS={seed}..{} fails, on {title}", seed + 1));
                eprintln!("{}", failures[failures.len() - 1]);
            }
        }
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    tally
}
