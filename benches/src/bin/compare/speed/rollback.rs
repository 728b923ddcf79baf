//! The time to rewind 8 frames and run them again.

use super::contestants::{Bench, World};
use super::page::{Row, Section, Target};
use super::race::race;
use crate::Result;

/// Each with its words for a table, and whether it is large.
fn worlds() -> [(&'static str, World, bool); 3] {
    let [(small_size, small), (large_size, large)] = World::swarms();
    let drifters = World { name: "drifters", params: vec![("drifters", 1_000_000)], frames: 40 };
    [(small_size, small, false), (large_size, large, true), ("1,000,000 drifters", drifters, true)]
}

pub fn against_running(bench: &Bench) -> Result<Section> {
    let mut rows = Vec::new();
    for (size, world, _) in worlds() {
        let [nsl] = race([bench.embedded("timed", &world, "rollback")?], bench.rounds)?;
        let measure = format!("{size}: rollback ÷ running");
        rows.push(Row::ratio(measure, Target::AtMost(1.2), nsl.time("rollback_ms"), nsl.time("run_ms")));
    }
    Ok(rows.into())
}

pub fn against_ggrs(bench: &Bench) -> Result<Section> {
    let mut rows = Vec::new();
    for ((size, world, is_large), target) in
        worlds().into_iter().zip([Target::None, Target::None, Target::AtLeast(3.0)])
    {
        let mut ggrs = bench.peer("ggrs", &world)?;
        // Otherwise glibc maps each large clone anew, and ggrs pays for the page faults.
        ggrs.command.env("GLIBC_TUNABLES", "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0xffffffff");
        let contestants = [bench.embedded("timed", &world, "rollback")?, ggrs].map(|it| it.slow(is_large));
        let [nsl, ggrs] = race(contestants, bench.rounds)?.map(|it| it.time("rollback_ms"));
        rows.push(Row::ratio(format!("{size}: ggrs ÷ NSL"), target, ggrs, nsl));
    }
    Ok(rows.into())
}
