//! Runs a hand-written twin. It prints the same line as the NSL program, and the same figures as `--stats`.

use clap::{Parser, Subcommand, value_parser};
use nsl_twins::drifters::Drifters;
use nsl_twins::skirmish::Skirmish;
use nsl_twins::swarm::Swarm;
use nsl_twins::village::Village;
use nsl_twins::{Twin, timing};

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    world: World,
    /// The program's `REPORT`.
    #[arg(long, global = true, default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
    frames: u32,
}

/// The options are the params of the NSL program.
#[derive(Subcommand)]
enum World {
    Swarm {
        #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
        grid: u32,
        #[arg(long, default_value_t = 50_000)]
        points: u32,
        #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
        threads: u16,
    },
    Skirmish {
        #[arg(long, default_value_t = 100)]
        camps: u32,
        #[arg(long, default_value_t = 100)]
        soldiers: u32,
    },
    Village {
        #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
        districts: u32,
        #[arg(long, default_value_t = 5_000)]
        villagers: u32,
    },
    Drifters {
        #[arg(long, default_value_t = 1_000_000)]
        drifters: u32,
    },
}

fn main() {
    let Arguments { world, frames } = Arguments::parse();
    let (mut twin, threads): (Box<dyn Twin + Send>, _) = match world {
        World::Swarm { grid, points, threads } => (Box::new(Swarm::new(grid, points, threads.into())), threads),
        World::Skirmish { camps, soldiers } => (Box::new(Skirmish::new(camps, soldiers)), 1),
        World::Village { districts, villagers } => (Box::new(Village::new(districts, villagers)), 1),
        World::Drifters { drifters } => (Box::new(Drifters::new(drifters)), 1),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build().expect("threads can be started");
    pool.install(|| timing::run_and_print(&mut *twin, frames));
}
