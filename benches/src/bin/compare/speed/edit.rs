//! From an edit of a game to its first frame, against rebuilding the swarm's twin after an edit.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Instant, SystemTime};

use super::contestants::Bench;
use super::page::{Row, Section, Target};
use super::race::{SLOW_EVERY, Time};
use crate::{Result, in_project, interleaved, read, scratch, succeed, write};

/// The twin alone, without the other worlds or the parser of options, whose code would slow its build.
const MANIFEST: &str = r#"[package]
name = "swarm"
edition = "2024"

[dependencies]
rayon = "1"

[workspace]

[profile.release]
lto = "thin"
codegen-units = 1
panic = "abort"
"#;

const MAIN: &str = r#"mod dice;
mod fixed;
mod swarm;
mod timing;

trait Twin {
    fn step(&mut self);
    fn report(&self) -> String;
}

fn main() {
    let numbers: Vec<u32> = std::env::args().skip(1).map(|text| text.parse().unwrap()).collect();
    timing::run_and_print(&mut swarm::Swarm::new(swarm::InPlace, numbers[0], numbers[1], numbers[2] as usize), numbers[3]);
}
"#;

/// A file in which a number in the body of a function is changed, and the command that follows.
struct Project {
    file: PathBuf,
    text: String,
    /// The number is appended to this code.
    code: &'static str,
    command: Command,
}

impl Project {
    fn edit_and_time(&mut self) -> Result<f64> {
        if self.text.matches(self.code).count() != 1 {
            return Err(format!("{} must hold `{}` once, for the edit", self.file.display(), self.code).into());
        }
        // No cache has seen this number, even in an earlier run.
        let number = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() % 1_000_000_000;
        write(&self.file, &self.text.replace(self.code, &format!("{} + {number}", self.code)))?;
        let start = Instant::now();
        succeed(&mut self.command)?;
        Ok(start.elapsed().as_secs_f64() * 1e3)
    }
}

fn game(bench: &Bench) -> Result<Project> {
    let (file, mut command) = (scratch()?.join("realm.nsl"), Command::new(&bench.nslc));
    command.arg("run").arg(&file).args(["--frames", "1"]);
    Ok(Project { file, text: read(&in_project("samples/realm.nsl"))?, code: "wait Offer timeout 5 * FPS", command })
}

fn twin() -> Result<Project> {
    let (folder, twins) = (scratch()?.join("swarm-twin"), in_project("benches/twins/src"));
    std::fs::create_dir_all(folder.join("src"))?;
    write(&folder.join("Cargo.toml"), MANIFEST)?;
    write(&folder.join("Cargo.lock"), &read(&in_project("benches/Cargo.lock"))?)?;
    write(&folder.join("src/main.rs"), MAIN)?;
    for module in ["dice.rs", "fixed.rs", "timing.rs"] {
        write(&folder.join("src").join(module), &read(&twins.join(module))?)?;
    }
    let mut command = Command::new("cargo");
    command.current_dir(&folder).args(["build", "--offline", "--release", "--target-dir", "target"]);
    Ok(Project {
        file: folder.join("src/swarm.rs"),
        text: read(&twins.join("swarm.rs"))?,
        code: "body.hits += 1",
        command,
    })
}

pub fn run(bench: &Bench) -> Result<Section> {
    let mut projects = [game(bench)?, twin()?];
    // The first build of each also compiles what it depends on.
    interleaved(&mut projects, 1, Project::edit_and_time)?;
    let times = interleaved(&mut projects, bench.rounds.div_ceil(SLOW_EVERY), Project::edit_and_time)?;
    let [nsl, twin] = [times[0], times[1]].map(|median| Time { fastest: median, median });
    let row = Row::ratio("`nslc run` ÷ `cargo build --release`", Target::AtMost(0.5), nsl, twin);
    Ok(vec![Row { by_medians: None, ..row }].into())
}
