//! Tests that compile and run whole NSL programs, and what they share.

mod command;
pub mod generate;
mod scratch;

pub use command::{Finished, Run, cargo, first_difference, nslc, target_dir, workspace_dir};
pub use scratch::Scratch;
