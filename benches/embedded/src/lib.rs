//! The worlds of `benches/worlds`, embedded as a game would embed them.

use nsl_runtime::{Script, World};
use nsl_twins::workload::{Run, Workload};

mod drifters {
    nsl_runtime::include_world!("drifters");
}

mod skirmish {
    nsl_runtime::include_world!("skirmish");
}

mod sleepers {
    nsl_runtime::include_world!("sleepers");
}

mod swarm {
    nsl_runtime::include_world!("swarm");
}

mod village {
    nsl_runtime::include_world!("village");
}

/// Any of the worlds. Its methods panic if the world fails, since no measurement is of use after that.
pub trait Hosted {
    fn step(&mut self);

    fn rewind(&mut self, frames: usize);

    /// Runs the frame after the last, in which the program prints its result.
    fn report(&mut self) -> String;
}

impl<S: Script> Hosted for World<S> {
    fn step(&mut self) {
        if let Some(fault) = World::step(self).expect("the world stays within its limits").faults().next() {
            panic!("{fault}");
        }
    }

    fn rewind(&mut self, frames: usize) {
        World::rewind(self, frames).expect("the history is long enough");
    }

    fn report(&mut self) -> String {
        Hosted::step(self);
        self.last_frame().lines().next().expect("the report is due in this frame").to_owned()
    }
}

#[derive(Clone, Copy)]
pub struct Host {
    pub threads: usize,
    pub history: usize,
}

/// Each world has a builder of its own type.
macro_rules! start {
    ($builder:expr, $host:expr, $frames:expr) => {{
        let builder = $builder.report($frames.into()).threads($host.threads).history($host.history);
        Box::new(builder.start().expect("frame 0 does not fault"))
    }};
}

impl Host {
    pub fn start(self, Run { workload, frames }: Run) -> Box<dyn Hosted> {
        match workload {
            Workload::Swarm { grid, points } => {
                start!(swarm::Swarm::builder().grid(grid.into()).points(points.into()), self, frames)
            }
            Workload::Skirmish { camps, soldiers } => {
                start!(skirmish::Skirmish::builder().camps(camps.into()).soldiers(soldiers.into()), self, frames)
            }
            Workload::Village { districts, villagers } => {
                start!(
                    village::Village::builder().districts(districts.into()).villagers(villagers.into()),
                    self,
                    frames
                )
            }
            Workload::Drifters { drifters } => {
                start!(drifters::Drifters::builder().drifters(drifters.into()), self, frames)
            }
        }
    }

    /// The swarm, with sleeping objects added.
    pub fn start_sleepers(self, grid: u32, points: u32, sleepers: u32, frames: u32) -> Box<dyn Hosted> {
        let builder = sleepers::Sleepers::builder().grid(grid.into()).points(points.into()).sleepers(sleepers.into());
        start!(builder, self, frames)
    }
}
