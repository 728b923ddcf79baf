//! Bytes and allocations on the heap. They are counted, so one round is enough.

use nsl_charts::grouped;

use super::contestants::{Bench, World};
use super::page::{Row, Section, Target};
use super::race::race;
use crate::Result;

const SLEEPERS: u32 = 1_000_000;
const HISTORIES: [(&str, u32); 2] = [("", 0), (", with 8 frames of history", 8)];

pub fn run(bench: &Bench) -> Result<Section> {
    let mut rows = Vec::new();
    for (suffix, history) in HISTORIES {
        let world = World::swarm(20, 676, 24);
        let counted = |count| bench.embedded("counted", &world, &format!("--history {history} --sleepers {count}"));
        let [without, with] = race([counted(0)?, counted(SLEEPERS)?], 1)?.map(|it| it.least("heap_bytes"));
        rows.push(Row {
            measure: format!("a sleeping object{suffix}"),
            target: Target::AtMost(200.0),
            value: (with - without) / f64::from(SLEEPERS),
            unit: " bytes",
            from: format!("{} bytes for a million", grouped(with - without)),
            by_medians: None,
        });
    }
    for (suffix, history) in HISTORIES {
        let allocations = |world: World| -> Result<f64> {
            let [nsl] = race([bench.embedded("counted", &world, &format!("--history {history}"))?], 1)?;
            Ok(nsl.least("allocations"))
        };
        // On a single cell, no point ever sends a message.
        let (few, many) = (allocations(World::swarm(1, 500, 96))?, allocations(World::swarm(1, 1_500, 96))?);
        rows.push(Row {
            measure: format!("allocations for a point that only moves{suffix}"),
            target: Target::AtMost(0.0),
            value: (many - few) / 1_000.0,
            unit: "",
            from: format!("{few} a frame for 500 points, and {many} for 1,500"),
            by_medians: None,
        });
        rows.push(Row {
            measure: format!("allocations in a frame of 50,000 points{suffix}"),
            target: Target::None,
            value: allocations(World::large_swarm())?,
            unit: "",
            from: String::new(),
            by_medians: None,
        });
    }
    Ok(rows.into())
}
