//! Tests that compile and run whole NSL programs, and what they share.

mod command;
pub mod generate;
mod release;
mod scratch;

pub use command::{Finished, Run, cargo, first_difference, nslc, target_dir, workspace_dir};
pub use release::Release;
pub use scratch::Scratch;
