//! How a node is set up.

use std::time::Duration;

use crate::cluster::NodeId;
use crate::net::ServerSettings;
use crate::settings::Options;

/// How a node is set up. None of it changes what a given list of inputs does to a region.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeSettings {
    /// Random, and new for each run.
    pub id: NodeId,
    /// What its operator calls it.
    pub name: String,
    /// Where clients can reach it.
    pub addresses: Vec<String>,
    /// What it allows its clients.
    pub server: ServerSettings,
    /// How it runs each region.
    pub options: Options,
    /// No record or message has more than this and 100 bytes. 512 KiB by default.
    pub piece_bytes: usize,
    /// How much of a region's log is gathered into each checkpoint. 10 seconds by default.
    pub checkpoint_interval: Duration,
    /// How long a policy must want the same move before it is made. 10 seconds by default.
    pub patience: Duration,
    /// How long a region stays on a node before a policy may move it. 60 seconds by default.
    pub dwell: Duration,
}

impl NodeSettings {
    /// The defaults, for this node.
    pub fn new(id: NodeId, name: String, addresses: Vec<String>) -> NodeSettings {
        NodeSettings {
            id,
            name,
            addresses,
            server: ServerSettings::default(),
            options: Options::default(),
            piece_bytes: 512 << 10,
            checkpoint_interval: Duration::from_secs(10),
            patience: Duration::from_secs(10),
            dwell: Duration::from_secs(60),
        }
    }
}
