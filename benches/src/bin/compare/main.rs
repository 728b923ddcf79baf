//! Runs the benchmarks of time and memory, and prints their results as Markdown tables.

mod check;
mod speed;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use clap::{Parser, Subcommand, value_parser};
use nsl_twins::timing::median;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
#[command(bin_name = "benches/run")]
struct Arguments {
    /// The compiler to measure.
    #[arg(long, hide = true)]
    nslc: PathBuf,
    #[command(subcommand)]
    suite: Suite,
}

#[derive(Subcommand)]
enum Suite {
    /// NSL beside hand-written Rust and other engines. Rewrites the tables and charts of docs/speed.md.
    Speed(speed::Options),
    /// How the time of `nslc check` grows with the source.
    Check {
        /// How often each source is checked. Its figure is the median.
        #[arg(long, default_value_t = 15, value_parser = value_parser!(u32).range(1..))]
        rounds: u32,
    },
}

fn main() -> ExitCode {
    let Arguments { nslc, suite } = Arguments::parse();
    let outcome = match suite {
        Suite::Speed(options) => speed::run(nslc, options),
        Suite::Check { rounds } => check::run(&nslc, rounds),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Measures each contestant in turn, round after round, so that noise falls on all alike. Gives their medians.
fn interleaved<T>(
    contestants: &mut [T],
    rounds: u32,
    mut measure: impl FnMut(&mut T) -> Result<f64>,
) -> Result<Vec<f64>> {
    let mut samples = vec![Vec::new(); contestants.len()];
    for _ in 0..rounds {
        for (contestant, samples) in contestants.iter_mut().zip(&mut samples) {
            samples.push(measure(contestant)?);
        }
    }
    Ok(samples.into_iter().map(median).collect())
}

fn succeed(command: &mut Command) -> Result<Output> {
    let output = command.output().map_err(|error| format!("cannot start {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(output)
}

fn last_line(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).lines().last().unwrap_or_default().to_owned()
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn read(path: &Path) -> Result<String> {
    Ok(std::fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

fn write(path: &Path, text: &str) -> Result<()> {
    Ok(std::fs::write(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))?)
}

/// A folder for what the benchmarks write, beside their executables.
fn scratch() -> Result<PathBuf> {
    let folder = std::env::current_exe()?.with_file_name("scratch");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}
