//! Counts a world's use of the heap, on one thread. It prints the result, and then a line of JSON on standard error.

use std::alloc::System;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use nsl_embedded::Host;
use nsl_twins::timing::median;
use nsl_twins::workload::{Run, Workload};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    run: Run,
    /// Frames that are kept for rollback.
    #[arg(long, global = true, default_value_t = 0)]
    history: usize,
    /// Sleeping objects to add to the swarm.
    #[arg(long, global = true)]
    sleepers: Option<u32>,
    /// Counts for the hand-written twin instead.
    #[arg(long, global = true, conflicts_with_all = ["history", "sleepers"])]
    hand: bool,
}

/// The bytes held after the last frame, and the median frame's allocations, with each change of size as one.
fn count(since_start: &Region<'_, System>, frames: u32, mut step: impl FnMut()) -> String {
    let allocations = median((0..frames).map(|_| {
        let frame = Region::new(ALLOCATOR);
        step();
        let change = frame.change();
        (change.allocations + change.reallocations) as f64
    }));
    let change = since_start.change();
    format!(r#"{{"heap_bytes":{},"allocations":{allocations}}}"#, change.bytes_allocated - change.bytes_deallocated)
}

fn main() {
    let Arguments { run, history, sleepers, hand } = Arguments::parse();
    let (host, since_start) = (Host { threads: 1, history }, Region::new(ALLOCATOR));
    let (counts, report) = if hand {
        let mut twin = run.workload.twin(1);
        (count(&since_start, run.frames, || twin.step()), twin.report())
    } else {
        let mut world = match (sleepers, run.workload) {
            (None, _) => host.start(run),
            (Some(sleepers), Workload::Swarm { grid, points }) => {
                host.start_sleepers(grid, points, sleepers, run.frames)
            }
            (Some(_), _) => {
                Arguments::command().error(ErrorKind::ArgumentConflict, "only swarm takes --sleepers").exit()
            }
        };
        (count(&since_start, run.frames, || world.step()), world.report())
    };
    println!("{report}");
    eprintln!("{counts}");
}
