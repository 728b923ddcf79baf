//! Measures a real server and real clients, and prints Markdown tables. It needs Linux.

mod bots;
mod load;
mod lossy_line;
mod moves;
mod process;
mod quic;
mod server;
mod soak;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::{Args, Parser, Subcommand, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// That of every world.
const FPS: u32 = 30;

#[derive(Parser)]
struct Arguments {
    /// The compiler that builds the world.
    #[arg(long)]
    nslc: PathBuf,
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(Subcommand)]
enum Benchmark {
    /// What clients cost a server, on loopback.
    Load(load::Options),
    /// QUIC beside TCP, on a line that delays and drops packets.
    Quic(quic::Options),
    /// The pause that clients see when their region moves to another node.
    Moves(moves::Options),
}

#[derive(Args)]
struct WorldOptions {
    /// Which program of benches/load to serve.
    #[arg(long, default_value = "points")]
    world: Source,
    /// An executable that was built from one of them, in the place of a new build.
    #[arg(long)]
    executable: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Source {
    /// Cells know their neighbours.
    Points,
    /// Cells are looked up in std.grid.
    Grid,
}

impl WorldOptions {
    fn executable(&self, nslc: &Path) -> Result<PathBuf> {
        let name = match self.world {
            Source::Points => "points",
            Source::Grid => "grid",
        };
        executable(nslc, name, self.executable.as_deref())
    }
}

/// Builds a program of benches/load, unless it is `given`.
fn executable(nslc: &Path, name: &str, given: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = given {
        return Ok(path.canonicalize().map_err(|error| format!("cannot find {}: {error}", path.display()))?);
    }
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("load/{name}.nsl"));
    let mut build = Command::new(nslc);
    build.arg("build").arg(source).arg("--release").arg("-o").arg(scratch()?.join(name));
    Ok(process::output(&mut build)?.lines().last().ok_or("nslc printed no path")?.into())
}

fn main() -> ExitCode {
    let Arguments { nslc, benchmark } = Arguments::parse();
    let outcome = process::watch_for_interrupts().and_then(|()| match benchmark {
        Benchmark::Load(options) => load::run(&options.world.executable(&nslc)?, &options),
        Benchmark::Quic(options) => quic::run(&options.world.executable(&nslc)?, &options),
        Benchmark::Moves(options) => moves::run(&executable(&nslc, "drift", options.executable.as_deref())?, &options),
    });
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// A folder for what the benchmarks write, beside their executables and so on a real disk.
fn scratch() -> Result<PathBuf> {
    let folder = std::env::current_exe()?.with_file_name("scratch");
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The least value that this share of all values does not exceed.
fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get((values.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

fn print_head(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}
