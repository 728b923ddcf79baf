//! Runs the benchmarks, interleaved, and prints their ratios as Markdown tables.

mod check;
mod swarm;

use std::error::Error;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Output};

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    /// Runs only this benchmark.
    only: Option<Benchmark>,
    /// The compiler to measure.
    #[arg(long)]
    nslc: PathBuf,
    /// How often each contestant runs. Its figure is the median.
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Benchmark {
    /// swarm.nsl beside hand-written Rust.
    Swarm,
    /// How the time of `nslc check` grows with the source.
    Check,
}

fn main() -> ExitCode {
    let Arguments { only, nslc, rounds } = Arguments::parse();
    let wanted = Benchmark::value_variants().iter().filter(|&&benchmark| only.is_none_or(|only| only == benchmark));
    for benchmark in wanted {
        let outcome = match benchmark {
            Benchmark::Swarm => swarm::run(&nslc, rounds),
            Benchmark::Check => check::run(&nslc, rounds),
        };
        if let Err(error) = outcome {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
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
    samples.iter_mut().for_each(|samples| samples.sort_by(f64::total_cmp));
    Ok(samples.iter().map(|samples| samples[samples.len() / 2]).collect())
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

/// A folder for what the benchmarks write, beside their executables.
fn scratch() -> Result<PathBuf> {
    let folder = std::env::current_exe()?.with_file_name("scratch");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}
