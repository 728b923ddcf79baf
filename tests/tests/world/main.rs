//! World executables, through their command lines.

mod determinism;
mod faults;
mod options;
#[cfg(unix)]
mod process;
mod profile;
mod scripted;
mod stored;
mod test_blocks;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use nsl_tests::{Finished, Run, Scratch, nslc};

static LAB: LazyLock<PathBuf> = LazyLock::new(|| build(&source("lab")));
static TINY: LazyLock<PathBuf> = LazyLock::new(|| build(&source("tiny")));
static PARTY: LazyLock<PathBuf> = LazyLock::new(|| build(&source("party")));
static IMPURE: LazyLock<PathBuf> = LazyLock::new(|| build(&source("impure")));

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/world/programs/{name}.nsl"))
}

fn build(source: &Path) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("worlds").join(source.file_stem().unwrap());
    let built = nslc().arg("build").arg(source).arg("-o").arg(folder).finish().success();
    built.stdout.lines().last().expect("build prints the executable's path").into()
}

/// A folder in which worlds are run.
struct Bench(Scratch);

impl Bench {
    fn new() -> Bench {
        Bench(Scratch::new())
    }

    /// The arguments are split at spaces.
    fn command(&self, world: &Path, arguments: &str) -> Command {
        let mut command = Command::new(world);
        command.current_dir(self.0.path()).args(arguments.split_whitespace()).env_remove("NSL_THREADS");
        command
    }

    fn run(&self, world: &Path, arguments: &str) -> Finished {
        self.command(world, arguments).finish()
    }

    fn lab(&self, arguments: &str) -> Finished {
        self.run(&LAB, arguments)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// For a run that needs no files.
fn lab(arguments: &str) -> Finished {
    Bench::new().lab(arguments)
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap_or_default()
}

fn stats(finished: &Finished) -> serde_json::Value {
    serde_json::from_str(last_line(&finished.stderr)).unwrap_or_else(|error| panic!("{error}\n{finished}"))
}
