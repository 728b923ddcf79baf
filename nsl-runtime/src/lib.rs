//! Runs compiled NSL worlds.
//!
//! A [`World`] advances one frame at a time. The same program, seed, params and inputs give the same world, bit for
//! bit, on every machine and with any number of threads. This crate opens no file or socket and reads no clock.
//!
//! A game gets its world's types from [`include_world!`], or from a crate that `nslc build` wrote.
//!
//! ```
//! # mod arena { pub use nsl_example::*; }
//! use arena::{Arena, Crash, Ship, Steer};
//! use nsl_runtime::vec2;
//!
//! let mut world = Arena::builder().seed(7).rocks(20).start()?;
//! let ship = world.view().all::<Ship>().next().unwrap().id();
//!
//! world.send(ship, Steer { direction: vec2(1, 0) });
//! for crash in world.step()?.events::<Crash>() {
//!     println!("bang at {}", crash.at);
//! }
//!
//! for ship in world.view().blended(0.5).all::<Ship>() {
//!     assert_eq!(ship.lerp(|ship| ship.pos()).to_f32(), [405.0, 500.0]);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | start or load | the generated builder: a setter for each param, `seed`, `limits`, `threads` and `history` |
//! | step, send, save, rewind and record | [`World`] |
//! | let players join and send inputs | [`World::join`], [`World::submit`] |
//! | read objects and constants | [`View`], [`Class::Object`] |
//! | receive events, printed lines and faults | [`Frame`] |
//! | draw between frames | [`View::blended`], [`Lerp`] |
//! | convert numbers | [`Float::to_f32`], [`Vec2::to_f32`], [`vec2`]; with the feature `mint`, `From` and `Into` |
//!
//! # Stability
//!
//! What these pages show stays in every later release. The hidden module `abi` is for generated code alone. All other
//! hidden items are for `nsl-host` and the project's tests, and may change in any release.
//!
//! # The program in the examples
//!
//! The examples for players run `race.nsl`, in which each player who joins controls a `Runner` with the input `Dash`.
//! Every other example runs `arena.nsl`:
//!
//! ```text
//! param int ROCKS = 12;
//!
//! /// Sets the ship's course.
//! message Steer { vec2 direction; }
//! event Crash { vec2 at; }
//!
//! class Rock {
//!     const float RADIUS = 20;
//!     public var vec2 pos = vec2(rand(800.0), rand(400.0));
//! }
//!
//! class Ship {
//!     public var vec2 pos = vec2(400, 500);
//!     var vec2 velocity, Rock[] rocks;
//!
//!     constructor() {
//!         for i in 0..ROCKS { rocks.push(new Rock()); }
//!         print("dodge", ROCKS, "rocks");
//!     }
//!
//!     bool isFree(vec2 at) {
//!         for rock in rocks {
//!             if dist(at, rock.pos) < Rock.RADIUS { return false; }
//!         }
//!         return at.x >= 0 and at.x <= 800 and at.y >= 0 and at.y <= 600;
//!     }
//!
//!     void execute() {
//!         loop {
//!             receive all Steer as steer {
//!                 assert len(steer.direction) < 2, "too fast";
//!                 velocity = steer.direction * 300 / FPS;
//!             }
//!             if isFree(pos + velocity) {
//!                 pos += velocity;
//!             } else {
//!                 emit Crash(pos);
//!                 velocity = -velocity;
//!             }
//!             yield;
//!         }
//!     }
//! }
//!
//! new Ship();
//! ```

#![warn(missing_docs)]
#![deny(unsafe_code)]

mod api;
mod border;
mod cache;
mod client;
mod codec;
mod compare;
mod draft;
mod error;
mod exec;
mod id;
mod input;
mod object;
mod output;
mod packed;
mod program;
mod recode;
mod record;
mod region;
mod settings;
mod simulation;
mod step;
mod store;

// For generated code. It never changes.
#[doc(hidden)]
pub mod abi;

// For `nsl-host`, which asks for exactly this version. Like `raw`, these may change in any release.
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub mod cluster;
#[doc(hidden)]
pub mod debug;
#[doc(hidden)]
pub mod inspect;
#[doc(hidden)]
pub mod net;
#[doc(hidden)]
pub mod persist;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub mod tab;

pub use api::{Class, Event, Frame, Input, Lerp, Message, Script, View, World};
pub use client::Client;
pub use codec::Malformed;
pub use error::{RewindError, StartError, Stopped};
pub use id::{LAST_FRAME, Ref};
#[doc(inline)]
pub use nsl_std::{Array, Error as ValueError, Float, Map, ParseFloatError, Str, Vec2, Vec3, math, vec2, vec3};
pub use output::{Cause, Fault, Location, Output, OutputKind};
#[doc(inline)]
pub use persist::{FileKind, Identity, LoadError};
pub use program::Program;
pub use record::{Parcel, Record};
pub use settings::Limits;

/// The messages and exceptions that every NSL program has.
pub mod built_in {
    pub use crate::record::{
        BadArgument, ClientArrived, ClientDeparted, ClientJoined, ClientLeft, DivideByZero, Ended, IndexOutOfBounds,
        MissingKey, MissingObject, NotReady, NullReference, Unreachable,
    };
}

/// A world of any program, without types. This is for `nsl-host`, and may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use crate::border::{BorderCounts, Consignment, Place, Route};
    pub use crate::compare::{Difference, between as difference_between};
    pub use crate::draft::Draft;
    pub use crate::exec::{claim_native_panic, profile};
    pub use crate::input::{Command, Input};
    pub use crate::program::Test;
    pub use crate::settings::{Options, ParamValue, Settings};
    pub use crate::simulation::Simulation;
    pub use crate::step::{observe_forks, with_deep_stack};
}
