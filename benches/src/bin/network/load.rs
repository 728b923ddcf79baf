//! A server's frames with no clients, and with many.

use std::iter;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use clap::{Args, value_parser};

use crate::bots::{Bots, Crowd};
use crate::process::{pause, wait_for};
use crate::server::Server;
use crate::{FPS, Result, WorldOptions, percentile, print_head, soak};

/// After the last join, before anything is measured.
const SETTLING: Duration = Duration::from_secs(5);
/// Enough for the slowest joins that are waited for, and the settling.
const PRELUDE_SECONDS: u32 = 70;
/// Well under a frame, so that each frame's time shows by itself in the growth of their sum.
const POLL: Duration = Duration::from_millis(10);

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub world: WorldOptions,
    /// Points besides the players' own, two to a cell.
    #[arg(long, default_value_t = 20_000, value_parser = value_parser!(u32).range(50..))]
    pub points: u32,
    /// The numbers of clients to measure, besides none. A soak takes the largest.
    #[arg(long, value_delimiter = ',', default_value = "100,1000", value_parser = value_parser!(u32).range(1..=4000))]
    pub clients: Vec<u32>,
    /// How many of them predict. The others are light.
    #[arg(long, default_value_t = 10)]
    pub real: u32,
    /// How long each run is measured. The default is the time from one checkpoint to the next.
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u32).range(1..=600))]
    seconds: u32,
    /// How often each number of clients runs. Its figures are medians.
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// The server's threads for objects [default: all cores]
    #[arg(long)]
    threads: Option<u32>,
    /// Connects over QUIC, and not TCP.
    #[arg(long)]
    quic: bool,
    /// Follows the server's memory instead, while players and points come and go.
    #[arg(long, value_name = "MINUTES", num_args = 0..=1, default_missing_value = "10",
        value_parser = value_parser!(u32).range(1..=1440))]
    soak: Option<u32>,
}

impl Options {
    pub fn serve(&self, executable: &Path, more: &[&str]) -> Result<Server> {
        let address = if self.quic { "quic://127.0.0.1:0" } else { "127.0.0.1:0" };
        let threads = self.threads.map(|threads| format!("--threads={threads}"));
        let options = Vec::from_iter(more.iter().copied().chain(threads.as_deref()));
        Server::start(executable, self.points, &[address], &options)
    }
}

/// Each player sends an input a second, for this long.
pub fn join(executable: &Path, server: &Server, name: &str, [real, light]: [u32; 2], seconds: u32) -> Result<Bots> {
    let mut command = Command::new(executable);
    command.args(["bot", &server.addresses[0]]).args(server.fingerprint.iter().flat_map(|pin| ["--pin", pin]));
    Crowd { name, real, light, input_frames: FPS, input_seconds: seconds }.start(&mut command)
}

/// Of one run. The times are milliseconds a frame, and the rates are for all clients together.
#[derive(Debug)]
struct Figures {
    fps: f64,
    median_frame: f64,
    slow_frame: f64,
    mean_frame: f64,
    server_cpu: f64,
    real_cpu: f64,
    light_cpu: f64,
    inputs_rate: f64,
    sent_rate: f64,
    received_rate: f64,
}

pub fn run(executable: &Path, options: &Options) -> Result<()> {
    if let Some(minutes) = options.soak {
        return soak::run(executable, options, minutes);
    }
    let mut cases = Vec::from_iter(iter::once(&0).chain(&options.clients).map(|&clients| (clients, Vec::new())));
    let mut outcome = Ok(());
    for round in 1..=options.rounds {
        for (clients, runs) in &mut cases {
            let (figures, soundness) = measure(executable, options, *clients)?;
            eprintln!("round {round}, {clients} clients: {figures:.2?}");
            runs.push(figures);
            outcome = outcome.and(soundness.map_err(|error| format!("with {clients} clients, {error}").into()));
        }
    }
    print_tables(&cases);
    outcome
}

/// Also gives whether the run was free of desyncs and the like. The figures help to explain one that was not.
fn measure(executable: &Path, options: &Options, clients: u32) -> Result<(Figures, Result<()>)> {
    let mut server = options.serve(executable, &[])?;
    let real = options.real.min(clients);
    let start = |name, counts| {
        let seconds = PRELUDE_SECONDS + options.seconds;
        (counts != [0, 0]).then(|| join(executable, &server, name, counts, seconds)).transpose()
    };
    let mut crowds = [start("real", [real, 0])?, start("light", [0, clients - real])?];
    wait_for(&format!("{clients} clients to join"), || {
        crowds.iter_mut().flatten().try_for_each(|bots| bots.process.check_running())?;
        Ok((server.metrics()?.get("clients")? == f64::from(clients)).then_some(()))
    })?;
    pause(SETTLING)?;

    let cpu_seconds = |server: &Server| -> Result<[f64; 3]> {
        let [real, light] = crowds.each_ref().map(|it| it.as_ref().map_or(Ok(0.0), |bots| bots.process.cpu_seconds()));
        Ok([server.process.cpu_seconds()?, real?, light?])
    };
    let (first, cpu_before) = (server.metrics()?, cpu_seconds(&server)?);
    let times = frame_times(&mut server, Duration::from_secs(options.seconds.into()))?;
    let (last, cpu_after) = (server.metrics()?, cpu_seconds(&server)?);
    let frames = last.growth("frame", &first)?;
    let [server_cpu, real_cpu, light_cpu] = [0, 1, 2].map(|it| (cpu_after[it] - cpu_before[it]) * 1e3 / frames);
    let figures = Figures {
        fps: last.rate("frame", &first)?,
        median_frame: percentile(times.clone(), 50),
        slow_frame: percentile(times, 99),
        mean_frame: last.growth("frame_seconds_sum", &first)? * 1e3 / frames,
        server_cpu,
        real_cpu,
        light_cpu,
        inputs_rate: last.rate("inputs_total", &first)?,
        sent_rate: last.rate("sent_bytes_total", &first)?,
        received_rate: last.rate("received_bytes_total", &first)?,
    };
    let stopped = crowds.into_iter().flatten().try_for_each(|bots| bots.stop().map(drop)).and_then(|()| server.stop());
    Ok((figures, stopped))
}

/// In milliseconds. The histogram's buckets are too wide for percentiles, but its sum is exact.
fn frame_times(server: &mut Server, span: Duration) -> Result<Vec<f64>> {
    let (mut times, mut before) = (Vec::new(), server.metrics()?);
    let end = before.time + span;
    while before.time < end {
        pause(POLL)?;
        let now = server.metrics()?;
        let (frames, seconds) =
            (now.growth("frame_seconds_count", &before)?, now.growth("frame_seconds_sum", &before)?);
        times.extend(iter::repeat_n(seconds * 1e3 / frames, frames as usize));
        before = now;
    }
    Ok(times)
}

fn print_tables(cases: &[(u32, Vec<Figures>)]) {
    type Field = fn(&Figures) -> f64;
    let median = |runs: &[Figures], field: Field| percentile(runs.iter().map(field), 50);

    let columns: [(&str, Field); 6] = [
        ("frames a second", |it| it.fps),
        ("median frame, ms", |it| it.median_frame),
        ("99th percentile, ms", |it| it.slow_frame),
        ("server's CPU, ms a frame", |it| it.server_cpu),
        ("real clients' CPU", |it| it.real_cpu),
        ("light clients' CPU", |it| it.light_cpu),
    ];
    print_head(&[&["clients"][..], &columns.map(|(title, _)| title)].concat());
    for (clients, runs) in cases {
        let cells = columns.map(|(_, field)| format!("{:.1}", median(runs, field)));
        println!("| {clients} | {} |", cells.join(" | "));
    }
    println!();

    let costs = ["one client of", "adds to the mean frame, µs", "adds to the server's CPU, µs a frame"];
    print_head(&[costs, ["inputs a second", "receives, bytes a second", "sends"]].concat());
    for (clients, runs) in &cases[1..] {
        let each = |field: Field| (median(runs, field) - median(&cases[0].1, field)) / f64::from(*clients);
        let (frame, cpu) = (each(|it| it.mean_frame * 1e3), each(|it| it.server_cpu * 1e3));
        let (inputs, down, up) = (each(|it| it.inputs_rate), each(|it| it.sent_rate), each(|it| it.received_rate));
        println!("| {clients} | {frame:.1} | {cpu:.1} | {inputs:.2} | {down:.0} | {up:.0} |");
    }
    println!();
}
