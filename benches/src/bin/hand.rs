//! Runs a hand-written twin. It prints the same line as the NSL program, and the same figures as `--stats`.

use std::num::NonZero;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use nsl_twins::timing::run_and_print;
use nsl_twins::workload::Run;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    run: Run,
    /// Only the swarm uses more than one.
    #[arg(long, global = true, default_value = "1")]
    threads: NonZero<usize>,
    /// Runs the tuned twin, which only the swarm has.
    #[arg(long, global = true)]
    tuned: bool,
}

fn main() {
    let Arguments { run, threads, tuned } = Arguments::parse();
    let twin = if tuned { run.workload.tuned_twin(threads.get()) } else { Some(run.workload.twin(threads.get())) };
    let refuse = || Arguments::command().error(ErrorKind::ArgumentConflict, "only the swarm has a tuned twin").exit();
    let mut twin = twin.unwrap_or_else(refuse);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build().expect("threads can be started");
    pool.install(|| run_and_print(&mut *twin, run.frames));
}
