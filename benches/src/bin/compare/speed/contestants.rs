//! The programs that are measured: how each is built, and how it is told which world to run.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use nsl_twins::timing::ROLLBACK_FRAMES;

use super::race::Contestant;
use crate::{Result, in_project, succeed};

/// A program of `benches/worlds`, at one size.
#[derive(Clone)]
pub struct World {
    pub name: &'static str,
    pub params: Vec<(&'static str, u32)>,
    pub frames: u32,
}

impl World {
    pub fn swarm(grid: u32, points: u32, frames: u32) -> World {
        World { name: "swarm", params: vec![("grid", grid), ("points", points)], frames }
    }

    pub fn large_swarm() -> World {
        World::swarm(100, 50_000, 40)
    }

    /// The two sizes that most sections use, each with its words for a table.
    pub fn swarms() -> [(&'static str, World); 2] {
        [("676 points", World::swarm(20, 676, 1_000)), ("50,000 points", World::large_swarm())]
    }
}

pub struct Bench {
    pub nslc: PathBuf,
    pub rounds: u32,
    pub is_quick: bool,
}

impl Bench {
    /// Even a quick run has three rollbacks, so that their median leaves out the first, in which every object starts.
    fn frames(&self, world: &World) -> u32 {
        const STRIDE: u32 = ROLLBACK_FRAMES as u32;
        if self.is_quick {
            (world.frames / 4).next_multiple_of(STRIDE).max(3 * STRIDE).min(world.frames)
        } else {
            world.frames
        }
    }

    /// `nslc run --release`.
    pub fn nsl(&self, world: &World, options: &str) -> Contestant {
        let (mut command, frames) = (Command::new(&self.nslc), self.frames(world));
        command.arg("run").arg(in_project(&format!("benches/worlds/{}.nsl", world.name)));
        for (name, value) in world.params.iter().chain(&[("report", frames)]) {
            command.arg("--set").arg(format!("{}={value}", name.to_uppercase()));
        }
        // The report comes a frame after the state that it describes.
        command.args(["--release", "--stats", "--frames", &(frames + 1).to_string()]).args(options.split_whitespace());
        Contestant::new(command)
    }

    pub fn hand(&self, world: &World, options: &str) -> Result<Contestant> {
        Ok(self.contestant(build("benches", "target/benches", "hand")?, world, options))
    }

    /// `program` is one of `benches/embedded`.
    pub fn embedded(&self, program: &str, world: &World, options: &str) -> Result<Contestant> {
        Ok(self.contestant(build("benches/embedded", "target", program)?, world, options))
    }

    pub fn peer(&self, peer: &str, world: &World) -> Result<Contestant> {
        Ok(self.contestant(build("benches/peers", "target/peers", "nsl-peers")?, world, peer))
    }

    fn contestant(&self, program: PathBuf, world: &World, options: &str) -> Contestant {
        let mut command = Command::new(program);
        command.args(options.split_whitespace()).arg(world.name);
        for (name, value) in world.params.iter().chain(&[("frames", self.frames(world))]) {
            command.arg(format!("--{name}={value}"));
        }
        Contestant::new(command)
    }
}

/// Programs are built when a section first needs them, since the peers take minutes.
fn build(package: &str, target: &str, program: &str) -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(in_project(package)).args(["build", "--quiet", "--locked", "--release", "--bin", program]);
    succeed(cargo.arg("--target-dir").arg(in_project(target)).stderr(Stdio::inherit()))?;
    Ok(in_project(target).join("release").join(program))
}
