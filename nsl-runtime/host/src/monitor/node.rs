//! What a node of a cluster adds to a server's metrics. The others are sums over its regions.

use std::sync::PoisonError;
use std::time::{Duration, Instant};

use nsl_runtime::cluster::{Node, Notice, Step};

use super::{Monitor, Totals};

impl Monitor {
    pub fn region_frame(&self, work: Duration) {
        self.metrics.frame_seconds.observe(work.as_secs_f64());
    }

    pub fn count(&self, notice: &Notice) {
        let metrics = &self.metrics;
        match notice {
            Notice::Committed { outputs, inputs, .. } => self.count_frames(*inputs, outputs),
            Notice::Checkpoint { frame, .. } => _ = metrics.checkpoint_frame.set(*frame as f64),
            Notice::CheckpointFailed { .. } => _ = metrics.failed_checkpoints.inc(),
            Notice::Region { step, .. } => {
                let change = match step {
                    Step::Owned(_) => "taken",
                    Step::Released => "released",
                    Step::Dropped(_) => "dropped",
                    Step::Failed(_) => "failed",
                    _ => return,
                };
                metrics.node.region_changes.get_or_create(&[("change", change)]).inc();
            }
            _ => {}
        }
    }

    /// A node without regions runs no frames, so its health is that it hears the cluster and can write its logs.
    pub fn node(&self, node: &Node, totals: Totals) {
        let (metrics, status) = (&self.metrics, node.status());
        self.set_totals(totals);
        self.note_frames_per_write(1);
        self.survey(&Vec::from_iter(node.regions().map(|(_, sessions)| sessions)));
        metrics.frame.set(status.regions.iter().map(|region| region.frame).max().unwrap_or(0) as f64);
        for (state, count) in [("running", status.regions.len()), ("preparing", status.preparing.len())] {
            metrics.node.regions.get_or_create(&[("state", state)]).set(count as f64);
        }
        metrics.node.load.get_or_create(&[]).set(f64::from(status.load()) / 1000.0);
        metrics.node.commit_seconds.get_or_create(&[]).set(status.commit_latency.unwrap_or_default().as_secs_f64());
        if node.is_healthy() {
            *self.pulse.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        }
    }
}
