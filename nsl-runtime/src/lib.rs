//! Runs compiled NSL worlds.
//!
//! A [`World`] advances one frame at a time. The same [`Program`], [`Settings`] and inputs give the same world, bit
//! for bit, on every machine and with any number of threads. This crate opens no file or socket and reads no clock.

#![warn(missing_docs)]
#![deny(unsafe_code)]

#[doc(hidden)]
pub mod abi;
mod api;
mod client;
mod codec;
mod compare;
mod error;
mod exec;
mod id;
#[doc(hidden)]
pub mod inspect;
mod object;
mod output;
#[doc(hidden)]
pub mod persist;
mod program;
mod record;
#[doc(hidden)]
pub mod schema;
mod settings;
mod simulation;
mod step;
mod store;

pub use api::{Class, Event, Frame, Lerp, Message, Script, View, World};
pub use client::Client;
pub use codec::Malformed;
pub use error::{RewindError, StartError, Stopped};
pub use id::{LAST_FRAME, Ref};
pub use nsl_std::{Array, Float, Map, Str, Vec2, Vec3, vec2, vec3};
pub use output::{Cause, Fault, Location, Output, OutputKind};
pub use persist::{FileKind, Identity, LoadError};
pub use program::Program;
pub use record::{Parcel, Record};
pub use settings::Limits;

/// A world of any program, without types. This is for `nsl-host`, which is released together with this crate;
/// like `inspect`, `persist` and `schema`, it may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use crate::compare::Difference;
    pub use crate::program::Test;
    pub use crate::settings::{Options, ParamValue, Settings};
    pub use crate::simulation::Simulation;
    pub use crate::step::{Input, with_deep_stack};
}
