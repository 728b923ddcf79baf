//! Counts the bytes between a real server and real clients, in one process and on a virtual clock.

mod scenario;
mod session;

pub use scenario::{Scenario, Variant};
pub use session::{FORMULA_BYTES, Traffic, measure};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

mod points {
    nsl_runtime::include_world!("points");
}

mod grid_points {
    nsl_runtime::include_world!("grid_points");
}
