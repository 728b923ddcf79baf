//! Logs, metrics and the health route.

mod http;
pub mod logging;
mod metrics;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use nsl_runtime::OutputKind;
use nsl_runtime::raw::Simulation;
use prometheus_client::encoding::text;
use prometheus_client::registry::Registry;

use self::http::{HttpServer, Response};
use self::metrics::{Metrics, set_total};
use crate::data::Journal;

/// A server is unhealthy once no frame has ended for this long.
const STALL: Duration = Duration::from_secs(3);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// When the last frame ended.
type Pulse = Arc<Mutex<Option<Instant>>>;

/// Serves `/metrics` and `/health` until it is dropped.
pub struct Monitor {
    pub metrics: Metrics,
    pulse: Pulse,
    http: HttpServer,
}

impl Monitor {
    pub fn start(listener: TcpListener) -> io::Result<Monitor> {
        let (mut registry, pulse) = (Registry::with_prefix("nsl"), Pulse::default());
        let (metrics, felt) = (Metrics::register(&mut registry), Arc::clone(&pulse));
        let routes = move |path: &str| match path {
            "/metrics" => {
                let mut body = String::new();
                text::encode(&mut body, &registry).expect("a string takes any text");
                Response { status: "200 OK", content_type: OPEN_METRICS, body }
            }
            "/health" => health(felt.lock().unwrap_or_else(PoisonError::into_inner).map(|last| last.elapsed())),
            _ => Response::text("404 Not Found", "there are /metrics and /health"),
        };
        Ok(Monitor { metrics, pulse, http: HttpServer::start(listener, Arc::new(routes))? })
    }

    pub fn address(&self) -> SocketAddr {
        self.http.address
    }

    /// Notes a frame whose work began at `began` and has just ended.
    pub fn frame(&self, world: &Simulation, inputs: usize, began: Instant) {
        let (metrics, now) = (&self.metrics, Instant::now());
        *self.pulse.lock().unwrap_or_else(PoisonError::into_inner) = Some(now);
        metrics.frame_seconds.observe((now - began).as_secs_f64());
        metrics.frame.set(world.frame() as f64);
        metrics.inputs.inc_by(inputs as u64);
        let faults = world.outputs().iter().filter(|output| matches!(output.kind, OutputKind::Fault(_)));
        metrics.faults.inc_by(faults.count() as u64);
    }

    /// Notes how things stand. `lags` has an entry for each player, with its lag if it is connected.
    pub fn survey(&self, world: &Simulation, lags: impl Iterator<Item = Option<u64>>, journal: Option<&Journal>) {
        let metrics = &self.metrics;
        for (class, count) in world.population_by_class() {
            metrics.objects.get_or_create(&[("class", class)]).set(count as f64);
        }
        let mut players = 0;
        let mut lags: Vec<_> = lags.inspect(|_| players += 1).flatten().collect();
        lags.sort_unstable();
        metrics.clients.set(lags.len() as f64);
        metrics.absent_players.set((players - lags.len()) as f64);
        for (client, lag) in [("median", lags.get(lags.len() / 2)), ("worst", lags.last())] {
            metrics.lag_frames.get_or_create(&[("client", client)]).set(lag.map_or(0.0, |&lag| lag as f64));
        }
        if let Some(journal) = journal {
            metrics.checkpoint_frame.set(journal.checkpoint_frame() as f64);
            set_total(&metrics.failed_checkpoints, journal.failed_checkpoints());
        }
        set_total(&metrics.dropped_log_lines, logging::dropped_lines());
    }
}

fn health(since_last_frame: Option<Duration>) -> Response {
    let failing = |cause: &str| Response::text("503 Service Unavailable", cause);
    match since_last_frame {
        None => failing("no frame has run yet"),
        Some(silence) if silence > STALL => failing(&format!("no frame for {} s", silence.as_secs())),
        Some(_) => Response::text("200 OK", "ok"),
    }
}

#[test]
fn health_needs_a_recent_frame() {
    let answers = [None, Some(1), Some(4)].map(|seconds| health(seconds.map(Duration::from_secs)));
    assert_eq!(answers.map(|answer| &answer.status[..3]), ["503", "200", "503"]);
}
