//! The benchmarks of docs/speed.md.

mod contestants;
mod edit;
mod frames;
mod memory;
mod page;
mod race;
mod rollback;
mod scaling;

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use crate::Result;
use contestants::Bench;
use page::Section;

#[derive(Args)]
pub struct Options {
    /// The sections to measure; all by default.
    sections: Vec<Benchmark>,
    /// How often each contestant runs; the slowest run a quarter as often. The fastest run counts.
    #[arg(long, default_value_t = 11, default_value_if("quick", "true", "1"), value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Runs fewer frames and one round, and only prints.
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// The swarm against its twin, with and without history.
    Swarm,
    /// The skirmish and the village against their twins.
    Workloads,
    /// The swarm against bevy_ecs and Luau.
    Engines,
    /// Two threads against one, and the serial part of a frame.
    Threads,
    /// 676 points on several numbers of cells, by threads.
    Cells,
    /// Rewinding 8 frames and running them again, against running them.
    Rollback,
    /// That rollback against ggrs.
    Ggrs,
    /// The time that a million sleeping objects add to a frame.
    Sleepers,
    /// Bytes for a sleeping object, and allocations in a frame.
    Memory,
    /// Time and memory from 50,000 to 500,000 points.
    Growth,
    /// From an edit to the first frame.
    Edit,
}

impl Benchmark {
    fn name(self) -> String {
        self.to_possible_value().expect("none is hidden").get_name().to_owned()
    }

    fn measure(self, bench: &Bench) -> Result<Section> {
        match self {
            Benchmark::Swarm => frames::swarm(bench),
            Benchmark::Workloads => frames::workloads(bench),
            Benchmark::Engines => frames::engines(bench),
            Benchmark::Threads => scaling::threads(bench),
            Benchmark::Cells => scaling::cells(bench),
            Benchmark::Rollback => rollback::against_running(bench),
            Benchmark::Ggrs => rollback::against_ggrs(bench),
            Benchmark::Sleepers => frames::sleepers(bench),
            Benchmark::Memory => memory::run(bench),
            Benchmark::Growth => scaling::growth(bench),
            Benchmark::Edit => edit::run(bench),
        }
    }
}

pub fn run(nslc: PathBuf, Options { sections, rounds, quick }: Options) -> Result<()> {
    let benchmarks = if sections.is_empty() { Benchmark::value_variants() } else { &sections };
    if !quick {
        benchmarks.iter().try_for_each(|benchmark| page::require_place(&benchmark.name()))?;
    }
    let (bench, machine) = (Bench { nslc, rounds, is_quick: quick }, page::machine()?);
    for benchmark in benchmarks {
        let name = benchmark.name();
        println!("## {name}\n");
        let section = benchmark.measure(&bench)?;
        println!("{}", section.table);
        if !quick {
            page::publish(&name, &section, &format!("`benches/run speed {name} --rounds {rounds}` on {machine}."))?;
        }
    }
    Ok(())
}
