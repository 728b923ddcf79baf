//! What the runtime keeps for an object, whatever its class.

mod directory;
mod header;
mod mailbox;
mod numbering;

pub(crate) use directory::{Directory, Status};
pub use header::Heed;
pub(crate) use header::{Header, NEVER, SavedHeader};
pub(crate) use mailbox::{Letter, Mailbox};
pub(crate) use numbering::Numbering;
