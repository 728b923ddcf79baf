//! Why a world does not start, step or rewind.

use std::fmt;

use crate::codec::Malformed;
use crate::id::LAST_FRAME;
use crate::output::{Fault, Output};
use crate::settings::Limits;

/// Why a world did not start.
///
/// ```
/// # use nsl_example::*;
/// let error = Arena::builder().fps(0).start().unwrap_err();
/// assert_eq!(error.to_string(), "FPS is 0, but must be from 1 to 1000");
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum StartError {
    /// The program has no param of this name.
    UnknownParam(String),
    /// The value for the param of this name has another type.
    ParamType(String),
    /// `FPS` has this value, which is not from 1 to 1,000.
    FrameRate(i64),
    /// The limit on call depth has this value, which is above [`Limits::DEEPEST`].
    DepthLimit(u32),
    /// A constant or frame 0 faulted.
    #[non_exhaustive]
    Fault {
        /// What went wrong.
        fault: Box<Fault>,
        /// What frame 0 had put out until then.
        outputs: Vec<Output>,
    },
    /// Frame 0 broke a limit of the whole world.
    Stopped(Stopped),
    /// The saved state is not one that this program wrote.
    Malformed(Malformed),
}

/// Why a world cannot go on. Only rewinding helps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stopped {
    /// A frame tried to make more objects than the limit allows.
    #[non_exhaustive]
    TooManyObjects {
        /// That frame.
        frame: u64,
        /// [`Limits::objects`].
        limit: u32,
    },
    /// [`LAST_FRAME`] has run.
    OutOfFrames,
}

/// The history does not go back that far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RewindError {
    /// How many frames it holds.
    pub available: usize,
}

impl fmt::Display for StartError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StartError::UnknownParam(name) => write!(out, "the program has no param named `{name}`"),
            StartError::ParamType(name) => write!(out, "the value for the param `{name}` has the wrong type"),
            StartError::FrameRate(fps) => write!(out, "FPS is {fps}, but must be from 1 to 1000"),
            StartError::DepthLimit(depth) => {
                write!(out, "the limit on call depth is {depth}, but can be at most {}", Limits::DEEPEST)
            }
            StartError::Fault { fault, .. } => fault.fmt(out),
            StartError::Stopped(stopped) => stopped.fmt(out),
            StartError::Malformed(malformed) => malformed.fmt(out),
        }
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stopped::TooManyObjects { frame, limit } => {
                write!(out, "the world stopped in frame {frame}: it would exceed the limit of {limit} objects")
            }
            Stopped::OutOfFrames => write!(out, "the world stopped: frame {LAST_FRAME} is the last"),
        }
    }
}

impl fmt::Display for RewindError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the history holds only {} frames", self.available)
    }
}

impl std::error::Error for StartError {}
impl std::error::Error for Stopped {}
impl std::error::Error for RewindError {}
