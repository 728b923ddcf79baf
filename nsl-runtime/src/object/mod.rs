//! What the runtime keeps for an object, whatever its class.

mod directory;
mod header;
mod mailbox;
mod numbering;
mod queues;

pub(crate) use directory::{Directory, Entry, Status};
pub use header::Heed;
pub(crate) use header::{Header, Heritage, NEVER, SavedHeader};
pub(crate) use mailbox::{Letter, Mailbox};
pub(crate) use numbering::Numbering;
