//! Counts the bytes that bevy_replicon, a state-transfer library, sends for the worlds of the traffic benchmarks.
//!
//! The world is PointWorld in plain Rust, seeded, at 30 frames a second. Each point is one entity with one replicated
//! component, its position as two `f32`, sent every frame. A view is the library's per-client visibility, set for the
//! points that enter and leave it. An input is one `f32` on a reliable channel.
//!
//! The server and each client are Bevy apps in this process, joined through the library's backend interface by a link
//! with no loss or delay and the packet size of its test backend, 1,200 bytes. Every byte of every message that the
//! library hands to that link is counted, acknowledgements included; a real transport would add its own headers.
//! Counting starts a second after the clients join and lasts 300 frames. A run fails unless each client then holds
//! exactly the points in its view, at the server's positions.

mod replication;
mod scenario;
mod world;

use std::process::ExitCode;

use clap::Parser;
use serde::Serialize;

use replication::{Session, Traffic};
use scenario::Scenario;
use world::FPS;

const LIBRARY: &str = "bevy_replicon";
/// As pinned in Cargo.toml.
const VERSION: &str = "0.44.3";
const SETTLING_FRAMES: usize = FPS;
const FRAMES: usize = 300;

/// Prints bevy_replicon's traffic as a line of JSON; with no command, a line for each run of the whole set.
#[derive(Parser)]
#[command(bin_name = "benches/replicon/run")]
struct Arguments {
    #[command(subcommand)]
    scenario: Option<Scenario>,
}

/// Means over the counted frames, summed over the clients.
#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    scenario: Scenario,
    library: &'static str,
    version: &'static str,
    frames: usize,
    bytes_down_per_frame: f64,
    bytes_up_per_frame: f64,
    points_in_view: f64,
}

fn measure(scenario: Scenario) -> Result<Report, String> {
    let (mut world, mut viewers) = scenario.set_up();
    let mut session = Session::connect(&world, viewers.len());
    let mut traffic = Traffic::default();
    let mut points_in_view = 0;
    for frame in 0..SETTLING_FRAMES + FRAMES {
        if frame == SETTLING_FRAMES {
            traffic = Traffic::default();
            points_in_view = 0;
        }
        for (client, heading) in session.take_inputs() {
            viewers[client].steer(&mut world, heading);
        }
        world.step();
        session.move_points(&world);
        for (client, viewer) in viewers.iter_mut().enumerate() {
            viewer.step(&world);
            let in_view = viewer.sees(&world);
            points_in_view += in_view.iter().filter(|&&seen| seen).count();
            session.set_view(client, in_view);
            if let Some(heading) = viewer.input(frame) {
                session.send_input(client, heading);
            }
        }
        session.exchange(&mut traffic);
    }
    for (client, viewer) in viewers.iter().enumerate() {
        session.check(client, &world, &viewer.sees(&world)).map_err(|fault| format!("client {client} {fault}"))?;
    }
    let per_frame = |total: usize| (total as f64 / FRAMES as f64 * 100.0).round() / 100.0;
    Ok(Report {
        scenario,
        library: LIBRARY,
        version: VERSION,
        frames: FRAMES,
        bytes_down_per_frame: per_frame(traffic.bytes_down),
        bytes_up_per_frame: per_frame(traffic.bytes_up),
        points_in_view: per_frame(points_in_view),
    })
}

fn main() -> ExitCode {
    for scenario in Arguments::parse().scenario.map_or_else(Scenario::all, |one| vec![one]) {
        match measure(scenario) {
            Ok(report) => println!("{}", serde_json::to_string(&report).expect("a report is plain data")),
            Err(fault) => {
                eprintln!("error: {scenario:?}: {fault}");
                return ExitCode::FAILURE;
            }
        }
    }
    ExitCode::SUCCESS
}
