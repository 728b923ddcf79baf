//! The values and built-in functions of NSL: fixed-point numbers, vectors, strings, collections and random streams.
//!
//! Every result is the same, bit for bit, on every target. Whatever walks or grows a collection takes a [`Budget`]
//! and charges it by the logical size of the values, never by whether a copy took place.
//!
//! ```
//! use nsl_std::{Array, Budget, Float, Vec2};
//!
//! let mut budget = Budget::new(1000, 100);
//! let mut path = Array::default();
//! path.push(Vec2::new(Float::from_int(3), Float::from_int(4)), &mut budget)?;
//! assert_eq!(path.get(0)?.length().to_string(), "5");
//! # Ok::<(), nsl_std::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod array;
mod budget;
mod convert;
mod error;
mod float;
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
pub use budget::Budget;
pub use convert::{vec2, vec3};
pub use error::Error;
pub use float::{Float, ParseFloatError};
pub use map::Map;
pub use printer::Printer;
pub use random::{Stream, keyed_hash};
pub use string::Str;
pub use value::{Value, compare, equal};
pub use vector::{Vec2, Vec3};

/// The standard modules, each with its name and its NSL text: `import std.NAME;` reads one.
pub const MODULES: &[(&str, &str)] = &[
    ("controls", include_str!("../modules/controls.nsl")),
    ("geometry", include_str!("../modules/geometry.nsl")),
    ("grid", include_str!("../modules/grid.nsl")),
    ("path", include_str!("../modules/path.nsl")),
];
