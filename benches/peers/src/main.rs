//! Runs a world on another engine. It prints the result, and then its times as a line of JSON on standard error.

mod ecs;
mod luau;
mod rollback;

use std::error::Error;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use nsl_twins::drifters::Drifters;
use nsl_twins::swarm::{InPlace, Swarm};
use nsl_twins::timing::run_and_print;
use nsl_twins::workload::{Run, Workload};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    peer: Peer,
    #[command(flatten)]
    run: Run,
}

#[derive(Clone, Copy, ValueEnum)]
enum Peer {
    /// The swarm on bevy_ecs.
    Ecs,
    /// The swarm on Luau, with native code.
    Luau,
    /// The twin of the swarm or the drifters, rolled back by ggrs.
    Ggrs,
}

fn run(Arguments { peer, run: Run { workload, frames } }: Arguments) -> Result<()> {
    match (peer, workload) {
        (Peer::Ecs, Workload::Swarm { grid, points }) => run_and_print(&mut ecs::Swarm::new(grid, points), frames),
        (Peer::Luau, Workload::Swarm { grid, points }) => run_and_print(&mut luau::Swarm::new(grid, points)?, frames),
        (Peer::Ggrs, Workload::Swarm { grid, points }) => {
            rollback::sync_test(Swarm::new(InPlace, grid, points, 1), frames)?
        }
        (Peer::Ggrs, Workload::Drifters { drifters }) => rollback::sync_test(Drifters::new(drifters), frames)?,
        _ => return Err("that peer lacks this world: all have `swarm`, and ggrs has `drifters` too".into()),
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
