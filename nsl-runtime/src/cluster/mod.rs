//! Runs a world's regions on several nodes, with no sockets, clocks or threads in it.
//!
//! A region is a checkpoint and a log. Whoever appended last to that log owns the region, and every append is
//! conditional on the one before, so there is never a second owner whose frames count. All else, such as who is alive
//! and who runs what, is hearsay that only decides who tries.
//!
//! | module | job |
//! | --- | --- |
//! | `backend` | what is asked of the host: logs, messages and work on other threads |
//! | `format` | the version that leads every record and message |
//! | `log`, `checkpoint` | batches and snapshots of any size, as records |
//! | `history` | what a region's log holds, and its replay |
//! | `registry` | the world's charter, and each region's name and number |
//! | `message`, `post`, `directory` | what nodes say to each other, and what follows from it |
//! | `follower` | loads a region and keeps up with its log |
//! | `owner` | runs a region, and holds back what comes of it until the log has it |
//! | `door` | takes clients to their regions |
//! | `policy` | says when a region should move |
//! | `node` | all of them together |
//! | `offline` | founds a world and reads it, without being a node |

mod backend;
mod checkpoint;
mod directory;
mod door;
mod follower;
mod format;
mod history;
mod io;
mod log;
mod message;
mod node;
mod notice;
mod offline;
mod owner;
mod policy;
mod post;
mod registry;

pub use backend::{Answer, Job, Log, Operation, Outcome, Request, Token};
pub use directory::SILENCE;
pub use format::FORMAT_VERSION;
pub use message::{NodeStatus, Order, RegionStatus};
pub use node::{Node, NodeSettings};
pub use notice::{Notice, Step};
pub use offline::{Export, StoreError, export, found, open};
pub use policy::{Balance, Locality, PlayerView, Policy, PrefixTable, Situation};
pub use registry::{Charter, Registry};

pub use crate::net::NodeId;
