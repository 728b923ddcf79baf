//! Runs a hand-written twin. It prints the same line as the NSL program, and the same figures as `--stats`.

use std::num::NonZero;

use clap::Parser;
use nsl_twins::timing::run_and_print;
use nsl_twins::workload::Run;

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    run: Run,
    /// Only the swarm uses more than one.
    #[arg(long, global = true, default_value = "1")]
    threads: NonZero<usize>,
}

fn main() {
    let Arguments { run, threads } = Arguments::parse();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build().expect("threads can be started");
    pool.install(|| run_and_print(&mut *run.workload.twin(threads.get()), run.frames));
}
