//! The worlds of `benches/worlds`, written directly in Rust: plain data, no limits, no history and no checks for overflow.
//!
//! Each keeps NSL's frames, in which a read sees the last frame and a message arrives in the next.

pub mod dice;
pub mod drifters;
pub mod fixed;
mod packed;
pub mod skirmish;
pub mod swarm;
pub mod timing;
pub mod village;
pub mod workload;

pub trait Twin {
    fn step(&mut self);

    /// The line that the NSL program prints if `REPORT` is the number of frames so far.
    fn report(&self) -> String;
}
