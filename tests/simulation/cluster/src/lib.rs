//! Runs real nodes, clients and navigators on a virtual clock, over a store and a network that fail.
//!
//! A [`Cluster`] has one machine at each site. Its [`Judge`] replays every log in one place, and panics as soon as a
//! node or a client has acted on anything else.

mod cluster;
mod judge;
mod lines;
mod machine;
#[path = "../../src/network.rs"]
mod network;
mod player;
mod setup;
mod store;
mod transcript;

pub use cluster::{Cluster, Fault};
pub use judge::{Judge, Witness};
pub use machine::Machine;
pub use network::Weather;
pub use player::{Player, Sample};
pub use setup::{Quorum, Setup, Troubles};
pub use store::{Defect, Store};

/// Objects that roam between regions and pay one another.
pub mod traders {
    nsl_runtime::include_world!("traders");
}

/// So many milliseconds.
pub const fn ms(milliseconds: u64) -> std::time::Duration {
    std::time::Duration::from_millis(milliseconds)
}

/// So many seconds.
pub const fn secs(seconds: u64) -> std::time::Duration {
    std::time::Duration::from_secs(seconds)
}
