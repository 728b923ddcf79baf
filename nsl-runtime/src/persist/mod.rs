//! Snapshots and replays, as bytes. Where they are kept is the host's business.
//!
//! Both begin with a description of the program and its settings. A snapshot then has the world's state; a replay
//! has a start and the frames since. They hold every secret of a world, its seed included.
//! A log has only the inputs that lead on from a snapshot.

mod container;
mod description;
mod envelope;
mod error;
mod frames;
mod log;
mod player;
mod recorder;
mod snapshot;
mod tape;
#[cfg(test)]
mod tests;

pub use container::FORMAT_VERSION;
pub(crate) use description::{pack_settings, unpack_settings};
pub use error::{FileKind, Identity, LoadError, PlayError};
pub use log::{LogEntry, LogReader, LogWriter};
pub use player::{Played, Player, Replay};
pub use recorder::Recorder;
pub use snapshot::{Checkpoint, Snapshot};
pub use tape::{Ending, Tape};
