//! The values and built-in functions of NSL: fixed-point numbers, vectors, strings, collections and random streams.
//!
//! Every result is the same, bit for bit, on every target.
//!
//! A game takes these types from `nsl-runtime`, and only what that re-exports is stable. The hidden items are for the
//! compiler and the runtime.
//!
//! ```
//! use nsl_std::{Array, vec2};
//!
//! let path = Array::from([vec2(3, 4)]);
//! assert_eq!(path[0].length().to_string(), "5");
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod array;
mod budget;
mod convert;
mod error;
mod float;
#[doc(hidden)]
pub mod int;
mod map;
pub mod math;
mod operators;
mod outlined;
mod printer;
mod random;
mod string;
mod value;
mod vector;

pub use array::Array;
pub use convert::{vec2, vec3};
pub use error::Error;
pub use float::{Float, ParseFloatError};
pub use map::Map;
pub use string::Str;
pub use vector::{Vec2, Vec3};
#[doc(hidden)]
pub use {
    budget::Budget,
    printer::Printer,
    random::{Stream, keyed_hash},
    value::{Value, compare, equal},
};

/// The standard modules, each with its name and its NSL text: `import std.NAME;` reads one.
#[doc(hidden)]
pub const MODULES: &[(&str, &str)] = &[
    ("controls", include_str!("../modules/controls.nsl")),
    ("geometry", include_str!("../modules/geometry.nsl")),
    ("grid", include_str!("../modules/grid.nsl")),
    ("path", include_str!("../modules/path.nsl")),
];
