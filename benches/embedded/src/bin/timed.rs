//! Times rollbacks, or the serial part of frames. It prints the result, and then a line of JSON on standard error.

use std::cell::Cell;
use std::time::{Duration, Instant};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use nsl_embedded::Host;
use nsl_twins::timing::{ROLLBACK_FRAMES, median, milliseconds};
use nsl_twins::workload::Run;

#[derive(Parser)]
struct Arguments {
    measure: Measure,
    #[command(flatten)]
    run: Run,
    #[arg(long, global = true, default_value_t = 1)]
    threads: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Measure {
    /// Running 8 frames, and then rewinding them and running them again.
    Rollback,
    /// A frame, and the part of it that is not divided among all threads.
    Serial,
}

fn rollback(run: Run, threads: usize) {
    if !(run.frames as usize).is_multiple_of(ROLLBACK_FRAMES) {
        let message = format!("--frames must be a multiple of {ROLLBACK_FRAMES}");
        Arguments::command().error(ErrorKind::ValueValidation, message).exit();
    }
    let mut world = Host { threads, history: ROLLBACK_FRAMES }.start(run);
    let (mut runs, mut rollbacks) = (Vec::new(), Vec::new());
    for _ in 0..run.frames as usize / ROLLBACK_FRAMES {
        runs.push(milliseconds(|| (0..ROLLBACK_FRAMES).for_each(|_| world.step())));
        rollbacks.push(milliseconds(|| {
            world.rewind(ROLLBACK_FRAMES);
            (0..ROLLBACK_FRAMES).for_each(|_| world.step());
        }));
    }
    println!("{}", world.report());
    eprintln!(r#"{{"run_ms":{},"rollback_ms":{}}}"#, median(runs), median(rollbacks));
}

thread_local! {
    static FORKED_AT: Cell<Option<Instant>> = const { Cell::new(None) };
    static TIME_FORKED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn serial(run: Run, threads: usize) {
    nsl_runtime::raw::observe_forks(|is_starting| {
        if let Some(start) = FORKED_AT.replace(is_starting.then(Instant::now)) {
            TIME_FORKED.set(TIME_FORKED.get() + start.elapsed());
        }
    });
    let mut world = Host { threads, history: 0 }.start(run);
    let frame = |_| {
        TIME_FORKED.take();
        let whole = milliseconds(|| world.step());
        (whole, whole - TIME_FORKED.get().as_secs_f64() * 1e3)
    };
    let (frames, serial_parts): (Vec<_>, Vec<_>) = (0..run.frames).map(frame).unzip();
    println!("{}", world.report());
    eprintln!(r#"{{"median_frame_ms":{},"serial_ms":{}}}"#, median(frames), median(serial_parts));
}

fn main() {
    let Arguments { measure, run, threads } = Arguments::parse();
    match measure {
        Measure::Rollback => rollback(run, threads),
        Measure::Serial => serial(run, threads),
    }
}
