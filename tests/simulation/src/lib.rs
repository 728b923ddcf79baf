//! Runs the real server and client logic on a virtual clock, over a network that fails.
//!
//! A [`Stage`] holds a server and its clients, and panics as soon as a client confirms anything that the server did
//! not have. A [`Scenario`] is a stage on which one seed decides all that happens.

mod judge;
mod network;
mod peer;
mod scenario;
mod seeds;
mod stage;
mod values;

pub use network::Weather;
pub use peer::{Peer, is_on_a_client};
pub use scenario::{Scenario, Tally};
pub use seeds::{run_seeds, seeds};
pub use stage::Stage;

/// Does everything that is awkward to replicate.
pub mod torture {
    nsl_runtime::include_world!("torture");
}

/// Objects that roam between regions and pay one another.
pub mod traders {
    nsl_runtime::include_world!("traders");
}

/// A quiet world, for tests of one thing at a time.
pub mod yard {
    nsl_runtime::include_world!("yard");
}

/// So many milliseconds.
pub const fn ms(milliseconds: u64) -> std::time::Duration {
    std::time::Duration::from_millis(milliseconds)
}
