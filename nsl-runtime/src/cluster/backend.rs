//! What a node asks of its host.

use std::fmt;

use super::NodeId;
use crate::net::{ConnectionId, Packet};
use crate::simulation::Simulation;

/// A durable list of records. Each has a sequence number above 0 that is higher than the last, though not always by 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Log {
    /// The world's charter and its regions.
    Registry,
    /// The frames of the region with this number.
    Frames(u32),
    /// Its snapshots.
    Checkpoints(u32),
}

/// Something for the store to do. Any of them may be answered with [`Answer::Failed`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Operation {
    /// Makes the logs of a region, unless they exist.
    Create(u32),
    /// Adds a record. With `after`, only if that is the sequence number of the log's last record, or 0 if it has none.
    Append { log: Log, after: Option<u64>, record: Vec<u8> },
    /// Reads some of the records with a higher number than `after`. They may come from a copy that is out of date.
    Read { log: Log, after: u64 },
    /// Drops the records with a lower number than `before`.
    Trim { log: Log, before: u64 },
    /// Asks that appends to a region's frames be decided near this node.
    Attract(u32),
    /// Takes as long as an append to a log that this node has attracted.
    Probe,
}

/// What came of an [`Operation`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Answer {
    /// For those that give nothing.
    Done,
    /// The record is durable, and has this sequence number.
    Appended(u64),
    /// The log's last record is another.
    Refused,
    /// Records in order, after their sequence numbers, and whether that copy of the log has no more.
    Records { records: Vec<(u64, Vec<u8>)>, is_end: bool },
    /// There was no answer in time. It may have been carried out, or may yet be.
    Failed,
}

/// Joins an answer to its request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Token(pub(super) u64);

/// What a node wants done.
#[derive(Debug)]
pub enum Request {
    /// Carry it out, and give the node exactly one [answer](super::Node::answer), however late.
    Store(Token, Operation),
    /// Send these bytes to a node, or with `None` to every node, this one included. They may be lost.
    Send(Option<NodeId>, Vec<u8>),
    /// Run it where it holds up no frame, and give the node its [outcome](super::Node::finish).
    Work(Token, Job),
    /// Do this with a client's connection.
    Client(ConnectionId, Packet),
}

/// Work that takes longer than a frame may.
pub struct Job(pub(super) Box<dyn FnOnce() -> Result<Product, String> + Send>);

/// What a [`Job`] gave.
pub struct Outcome(pub(super) Result<Product, String>);

pub(super) enum Product {
    World(Box<Simulation>),
    Snapshot(Vec<u8>),
    Nothing,
}

impl Job {
    /// Does the work, on any thread.
    pub fn run(self) -> Outcome {
        Outcome(self.0())
    }
}

impl Outcome {
    /// For a job that could not be run.
    pub fn failed(cause: String) -> Outcome {
        Outcome(Err(cause))
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Job")
    }
}
