//! Runs compiled NSL worlds.
//!
//! A [`World`] advances one frame at a time. The same [`Program`], [`Settings`] and inputs give the same world, bit
//! for bit, on every machine and with any number of threads. This crate opens no file or socket and reads no clock.

#![warn(missing_docs)]
#![deny(unsafe_code)]

#[doc(hidden)]
pub mod abi;
mod client;
mod codec;
mod compare;
mod error;
mod exec;
mod id;
pub mod inspect;
mod object;
mod output;
pub mod persist;
mod program;
mod record;
pub mod schema;
mod settings;
mod step;
mod store;
mod world;

pub use client::Client;
pub use codec::Malformed;
pub use compare::Difference;
pub use error::{RewindError, StartError, Stopped};
pub use id::{LAST_FRAME, Ref};
pub use nsl_std::{Array, Float, Map, Str, Vec2, Vec3};
pub use output::{Cause, Fault, Location, Output, OutputKind};
pub use program::{Program, Test};
pub use record::{Parcel, Record};
pub use settings::{Limits, Options, ParamValue, Settings};
pub use step::{Input, with_deep_stack};
pub use world::World;
