//! QUIC beside TCP. Clients of both play on one server at one time, so that noise falls on both alike.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, fs};

use clap::{Args, value_parser};

use crate::bots::{Crowd, Reports};
use crate::lossy_line::{LossyLine, NEAR_ADDRESS};
use crate::process::pause;
use crate::server::Server;
use crate::{FPS, Result, WorldOptions, percentile, print_head};

/// Set in the process that has a network namespace of its own.
const ISOLATED: &str = "NSL_BENCHMARK_IS_ISOLATED";
/// Of each transport.
const CLIENTS: u32 = 5;
const INPUT_FRAMES: u32 = 2;
/// A client sees as much as in any larger world.
const POINTS: u32 = 800;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub world: WorldOptions,
    /// In milliseconds.
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u64).range(..=1000))]
    round_trip: u64,
    /// The percentages of packets to drop in each direction. Each gets a run.
    #[arg(long, value_delimiter = ',', default_value = "0,5", value_parser = value_parser!(u32).range(..=50))]
    loss: Vec<u32>,
    /// How long each run lasts.
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(5..=600))]
    seconds: u32,
}

pub fn run(executable: &Path, options: &Options) -> Result<()> {
    if env::var_os(ISOLATED).is_none() {
        let mut again = Command::new("unshare");
        again.args(["--map-root-user", "--net"]).arg(env::current_exe()?).args(env::args_os().skip(1));
        if options.world.executable.is_none() {
            again.arg("--executable").arg(executable);
        }
        return Err(format!("cannot start unshare: {}", again.env(ISOLATED, "1").exec()).into());
    }
    let line = LossyLine::lay(Duration::from_millis(options.round_trip) / 2)?;
    let delays = ["inputs", "time to confirm, ms: median", "99th percentile", "worst client's"];
    let rollbacks = ["rollback, frames: mean", "deepest", "bytes a frame to a client"];
    print_head(&[&["loss", "transport"][..], &delays, &rollbacks].concat());
    for &loss in &options.loss {
        line.traffic.loss_percent.store(loss, Relaxed);
        let [tcp, quic] = play(executable, &line, options.seconds)?;
        print_row(loss, "TCP", &tcp);
        print_row(loss, "QUIC", &quic);
        let [packets, dropped] = [&line.traffic.packets, &line.traffic.dropped].map(|count| count.swap(0, Relaxed));
        eprintln!("the line dropped {dropped} of {packets} packets");
    }
    let control = fs::read_to_string("/proc/sys/net/ipv4/tcp_congestion_control")?;
    println!("\nTCP's congestion control is {}.\n", control.trim());
    Ok(())
}

fn play(executable: &Path, line: &LossyLine, seconds: u32) -> Result<[Reports; 2]> {
    let listen = [format!("{NEAR_ADDRESS}:0"), format!("quic://{NEAR_ADDRESS}:0")];
    let mut server = Server::start(executable, POINTS, &listen.each_ref().map(String::as_str), &["--threads=1"])?;
    let pin = server.fingerprint.as_deref().ok_or("the server printed no fingerprint")?;
    let join = |name, address: &str, options: &[&str]| {
        let crowd = Crowd { name, real: CLIENTS, light: 0, input_frames: INPUT_FRAMES, input_seconds: seconds };
        crowd.start(line.far_command(executable).args(["bot", address]).args(options))
    };
    let (tcp, quic) = (join("tcp", &server.addresses[0], &[])?, join("quic", &server.addresses[1], &["--pin", pin])?);
    let before = server.metrics()?;
    pause(Duration::from_secs(seconds.into()))?;
    let fps = server.metrics()?.rate("frame", &before)?;
    if fps < 0.98 * f64::from(FPS) {
        return Err(format!("the machine is too busy: the server ran {fps:.1} frames a second").into());
    }
    let reports = [tcp.stop()?, quic.stop()?];
    server.stop()?;
    Ok(reports)
}

fn print_row(loss: u32, transport: &str, reports: &Reports) {
    let over_clients = |field, percent| percentile(reports.each(field), percent);
    let cells = [
        format!("{}", reports.total("inputs_confirmed")),
        format!("{:.0}", over_clients("confirm_p50_ms", 50)),
        format!("{:.0}", over_clients("confirm_p99_ms", 50)),
        format!("{:.0}", over_clients("confirm_p99_ms", 100)),
        format!("{:.1}", reports.total("resimulated_frames") / reports.total("rollbacks")),
        format!("{}", over_clients("deepest_rollback", 100)),
        format!("{:.0}", reports.total("bytes_in") / reports.total("confirmed_frames")),
    ];
    println!("| {loss}% | {transport} | {} |", cells.join(" | "));
}
