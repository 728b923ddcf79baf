//! The command line that all contestants share.

use clap::{Args, Subcommand, value_parser};

use crate::Twin;
use crate::drifters::Drifters;
use crate::packed::Packed;
use crate::skirmish::Skirmish;
use crate::swarm::{InPlace, Swarm};
use crate::village::Village;

#[derive(Args, Clone, Copy, Debug)]
pub struct Run {
    #[command(subcommand)]
    pub workload: Workload,
    /// The program's `REPORT`.
    #[arg(long, global = true, default_value_t = 200, value_parser = value_parser!(u32).range(1..))]
    pub frames: u32,
}

/// A program of `benches/worlds`, and its params.
#[derive(Subcommand, Clone, Copy, Debug)]
pub enum Workload {
    /// Reads through references.
    Swarm {
        #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
        grid: u32,
        #[arg(long, default_value_t = 50_000)]
        points: u32,
    },
    /// Messages, births and ends.
    Skirmish {
        #[arg(long, default_value_t = 100)]
        camps: u32,
        #[arg(long, default_value_t = 100)]
        soldiers: u32,
    },
    /// Nested suspension, arrays, maps and path finding.
    Village {
        #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
        districts: u32,
        #[arg(long, default_value_t = 5_000)]
        villagers: u32,
    },
    /// Many objects, of which 1% are awake.
    Drifters {
        #[arg(long, default_value_t = 1_000_000)]
        drifters: u32,
    },
}

impl Workload {
    /// Only the swarm uses several `threads`.
    pub fn twin(self, threads: usize) -> Box<dyn Twin + Send> {
        match self {
            Workload::Swarm { grid, points } => Box::new(Swarm::new(InPlace, grid, points, threads)),
            Workload::Skirmish { camps, soldiers } => Box::new(Skirmish::new(camps, soldiers)),
            Workload::Village { districts, villagers } => Box::new(Village::new(districts, villagers)),
            Workload::Drifters { drifters } => Box::new(Drifters::new(drifters)),
        }
    }

    /// Only the swarm has one.
    pub fn tuned_twin(self, threads: usize) -> Option<Box<dyn Twin + Send>> {
        let Workload::Swarm { grid, points } = self else { return None };
        Some(Box::new(Swarm::new(Packed::default(), grid, points, threads)))
    }
}
