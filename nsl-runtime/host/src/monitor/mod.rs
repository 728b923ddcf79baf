//! Logs, metrics and the health route.

pub mod logging;
mod metrics;
#[cfg(feature = "cluster")]
mod node;
mod totals;

use std::collections::BTreeMap;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use nsl_runtime::{Output, OutputKind, net};
use prometheus_client::encoding::text;
use prometheus_client::registry::Registry;

use self::metrics::{Metrics, set_total};
pub use self::totals::Totals;
use crate::data::Journal;
use crate::error::{Error, ErrorKind};
use crate::http::{HttpServer, Request, Response, StatusCode};

/// A server is unhealthy once no frame has ended for this long.
const STALL: Duration = Duration::from_secs(3);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// When the last frame ended.
type Pulse = Arc<Mutex<Option<Instant>>>;

/// Serves `/metrics` and `/health` until it is dropped.
pub struct Monitor {
    metrics: Metrics,
    pulse: Pulse,
    http: HttpServer,
}

impl Monitor {
    /// `address` is `HOST:PORT`, or a port on loopback.
    pub fn start(address: &str) -> Result<Monitor, Error> {
        let port = address.strip_prefix(':').unwrap_or(address).parse::<u16>();
        let bound = port.map_or_else(|_| TcpListener::bind(address), |port| TcpListener::bind(("127.0.0.1", port)));
        bound.and_then(Monitor::listen).map_err(|cause| match cause.kind() {
            io::ErrorKind::InvalidInput => {
                Error::new(ErrorKind::Usage, format!("{address:?} is no address for metrics; write PORT or HOST:PORT"))
            }
            _ => Error::new(ErrorKind::System, format!("cannot serve metrics on {address}: {cause}")),
        })
    }

    fn listen(listener: TcpListener) -> io::Result<Monitor> {
        let (mut registry, pulse) = (Registry::with_prefix("nsl"), Pulse::default());
        let (metrics, felt) = (Metrics::register(&mut registry), Arc::clone(&pulse));
        let routes = move |request: &Request| match request.path() {
            "/metrics" => {
                let mut body = String::new();
                text::encode(&mut body, &registry).expect("a string takes any text");
                Response::new(OPEN_METRICS, body)
            }
            "/health" => health(felt.lock().unwrap_or_else(PoisonError::into_inner).map(|last| last.elapsed())),
            _ => Response::text(StatusCode::NOT_FOUND, "there are /metrics and /health"),
        };
        Ok(Monitor { metrics, pulse, http: HttpServer::start(listener, Arc::new(routes))? })
    }

    pub fn address(&self) -> SocketAddr {
        self.http.address
    }

    pub fn note_frames_per_write(&self, frames: u32) {
        self.metrics.frames_per_write.set(frames.into());
    }

    /// Notes a frame whose work began at `began` and has just ended.
    pub fn frame(&self, sessions: &net::Server, totals: Totals, journal: Option<&Journal>, began: Instant) {
        let (metrics, world, now) = (&self.metrics, sessions.world(), Instant::now());
        metrics.frame_seconds.observe((now - began).as_secs_f64());
        let is_first = metrics.frame.set(world.frame() as f64) == 0.0;
        self.count_frames(sessions.inputs().len(), world.outputs());
        self.set_totals(totals);
        if let Some(journal) = journal {
            metrics.checkpoint_frame.set(journal.checkpoint_frame() as f64);
            set_total(&metrics.failed_checkpoints, journal.failed_checkpoints());
        }
        // This visits every session, so once a second is enough.
        if is_first || world.frame().is_multiple_of(world.fps().into()) {
            self.survey(&[sessions]);
        }
        *self.pulse.lock().unwrap_or_else(PoisonError::into_inner) = Some(now);
    }

    fn count_frames(&self, inputs: usize, outputs: &[Output]) {
        self.metrics.inputs.inc_by(inputs as u64);
        let faults = outputs.iter().filter(|output| matches!(output.kind, OutputKind::Fault(_)));
        self.metrics.faults.inc_by(faults.count() as u64);
    }

    fn set_totals(&self, totals: Totals) {
        let metrics = &self.metrics;
        set_total(&metrics.received_bytes, totals.bytes_in);
        set_total(&metrics.sent_bytes, totals.bytes_out);
        set_total(&metrics.joins, totals.joins);
        set_total(&metrics.resumes, totals.resumes);
        set_total(&metrics.closed_connections, totals.dismissals);
        set_total(&metrics.desyncs, totals.desyncs);
        set_total(&metrics.dropped_log_lines, logging::dropped_lines());
    }

    fn survey(&self, servers: &[&net::Server]) {
        let (metrics, mut objects) = (&self.metrics, BTreeMap::<_, usize>::new());
        for (class, count) in servers.iter().flat_map(|server| server.world().population_by_class()) {
            *objects.entry(class).or_default() += count;
        }
        if servers.is_empty() {
            metrics.objects.clear();
        }
        for (class, count) in objects {
            metrics.objects.get_or_create(&[("class", class)]).set(count as f64);
        }
        let mut players = 0;
        let sessions = servers.iter().flat_map(|server| server.sessions());
        let connected = sessions.inspect(|_| players += 1).filter(|session| session.connected);
        let mut lags = Vec::from_iter(connected.map(|session| session.lag_frames));
        lags.sort_unstable();
        metrics.clients.set(lags.len() as f64);
        metrics.absent_players.set((players - lags.len()) as f64);
        for (client, lag) in [("median", lags.get(lags.len() / 2)), ("worst", lags.last())] {
            metrics.lag_frames.get_or_create(&[("client", client)]).set(lag.map_or(0.0, |&lag| lag as f64));
        }
    }
}

fn health(since_last_frame: Option<Duration>) -> Response {
    let failing = |cause: &str| Response::text(StatusCode::SERVICE_UNAVAILABLE, cause);
    match since_last_frame {
        None => failing("no frame has run yet"),
        Some(silence) if silence > STALL => failing(&format!("no frame for {} s", silence.as_secs())),
        Some(_) => Response::text(StatusCode::OK, "ok"),
    }
}

#[test]
fn health_needs_a_recent_frame() {
    let answers = [None, Some(1), Some(4)].map(|seconds| health(seconds.map(Duration::from_secs)));
    assert_eq!(answers.map(|answer| answer.status().as_u16()), [503, 200, 503]);
}
