//! What a server measures. No label ever holds a player's text.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

/// They include the time of a frame at 60 and at 30 a second.
const FRAME_SECONDS: [f64; 13] =
    [0.0005, 0.001, 0.002, 0.004, 0.008, 0.012, 0.0167, 0.025, 0.0334, 0.05, 0.1, 0.25, 1.0];

type Level = Gauge<f64, AtomicU64>;
type Levels = Family<[(&'static str, &'static str); 1], Level>;

pub struct Metrics {
    pub frame_seconds: Histogram,
    pub frame: Level,
    pub frames_per_write: Level,
    pub objects: Levels,
    pub faults: Counter,
    pub clients: Level,
    pub absent_players: Level,
    pub joins: Counter,
    pub resumes: Counter,
    pub closed_connections: Counter,
    pub desyncs: Counter,
    pub inputs: Counter,
    pub received_bytes: Counter,
    pub sent_bytes: Counter,
    pub lag_frames: Levels,
    pub checkpoint_frame: Level,
    pub failed_checkpoints: Counter,
    pub dropped_log_lines: Counter,
    #[cfg(feature = "cluster")]
    pub node: NodeMetrics,
}

/// Each is a family, which stays empty on a plain server.
#[cfg(feature = "cluster")]
pub struct NodeMetrics {
    pub regions: Levels,
    pub load: Family<[(&'static str, &'static str); 0], Level>,
    pub commit_seconds: Family<[(&'static str, &'static str); 0], Level>,
    pub region_changes: Family<[(&'static str, &'static str); 1], Counter>,
}

impl Metrics {
    pub fn register(registry: &mut Registry) -> Metrics {
        let frame_seconds = Histogram::new(FRAME_SECONDS);
        registry.register(
            "frame_seconds",
            "The work of one frame, from its inputs to its packets",
            frame_seconds.clone(),
        );
        Metrics {
            frame_seconds,
            frame: add(registry, "frame", "The last frame that has run"),
            frames_per_write: add(registry, "frames_per_write", "How many frames a client is sent at a time"),
            objects: add(registry, "objects", "Living objects"),
            faults: add(registry, "faults", "Objects that have faulted"),
            clients: add(registry, "clients", "Players that are connected"),
            absent_players: add(registry, "absent_players", "Players that have lost their connection and may resume"),
            joins: add(registry, "joins", "Sessions that have begun"),
            resumes: add(registry, "resumes", "Sessions that went on over a new connection"),
            closed_connections: add(registry, "closed_connections", "Connections that the server ended"),
            desyncs: add(registry, "desyncs", "Desyncs that clients reported"),
            inputs: add(registry, "inputs", "Joins, leaves, inputs and messages that entered the world"),
            received_bytes: add(registry, "received_bytes", "Bytes from clients, without the transport's own"),
            sent_bytes: add(registry, "sent_bytes", "Bytes to clients, without the transport's own"),
            lag_frames: add(registry, "lag_frames", "How many frames connected clients are behind"),
            checkpoint_frame: add(registry, "checkpoint_frame", "The frame of the last checkpoint"),
            failed_checkpoints: add(registry, "failed_checkpoints", "Checkpoints that could not be made"),
            dropped_log_lines: add(registry, "dropped_log_lines", "Lines that standard error was too slow for"),
            #[cfg(feature = "cluster")]
            node: NodeMetrics {
                regions: add(registry, "regions", "Regions that the node runs, or is about to take"),
                load: add(registry, "load", "The share of the node's time that frames take"),
                commit_seconds: add(registry, "commit_seconds", "How long an append to a log takes"),
                region_changes: add(registry, "region_changes", "Regions that have come or gone"),
            },
        }
    }
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

/// For what is counted elsewhere.
pub fn set_total(counter: &Counter, total: u64) {
    counter.inner().store(total, Relaxed);
}
