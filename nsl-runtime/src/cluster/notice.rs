//! What a node has to tell.

use nsl_std::Str;

use crate::net;
use crate::output::Output;

/// Something for a log or a counter, or the output of a region.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Notice {
    /// The frames up to this one are in the region's log, and those that are new there had so many inputs and these outputs.
    Committed { region: Str, epoch: u64, frame: u64, inputs: usize, outputs: Vec<Output> },
    /// News of a player or a connection.
    Session { region: Option<Str>, notice: net::Notice },
    /// A region is coming to this node, or leaving it.
    Region { region: Str, frame: u64, step: Step },
    /// A checkpoint counts, and the log before it is being trimmed.
    Checkpoint { region: Str, frame: u64, bytes: u64 },
    /// A checkpoint could not be made, or not in time. The log grows until one can.
    CheckpointFailed { region: Str, cause: String },
    /// The store has lost what it had acknowledged, so two regions disagree on what has crossed between them.
    Damaged { region: Str, cause: String },
    /// The registry has a record that this release cannot read, so the node learns of no more regions.
    RegistryUnreadable { cause: String },
    /// A node has been heard for the first time, or is gone.
    Node { name: String, is_up: bool },
}

/// The steps by which a region changes hands, in their order. A recovery has only those of the heir.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The owner has asked the node of this name to follow.
    Invited(String),
    /// The heir has begun to read the log.
    Following,
    /// The heir has replayed it to the end.
    CaughtUp,
    /// The owner has told its clients to connect ahead.
    Announced,
    /// The owner has run its last frame.
    Releasing,
    /// That is in the log, and the clients have been sent on.
    Released,
    /// The heir runs frames, which count only if its first append lands.
    Claiming,
    /// It has landed, and begins this epoch.
    Owned(u64),
    /// The move is off, for this reason, and the owner goes on.
    CalledOff(String),
    /// The node has dropped the region, for this reason. Whatever it had not logged never happened.
    Dropped(String),
    /// The node cannot load or run the region, for this reason, and leaves it alone for a while.
    Failed(String),
}
