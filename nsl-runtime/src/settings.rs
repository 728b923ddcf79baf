//! What a world is started with.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;

use nsl_std::{Float, Str};

use crate::schema::Type;

/// Everything besides the program and its inputs that decides what happens in a world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The source of every random stream.
    pub seed: u64,
    /// The params that do not take their default, by name.
    pub params: BTreeMap<String, ParamValue>,
    /// What a script may use.
    pub limits: Limits,
    /// The frames that a crossing takes, where one process has all the regions.
    pub region_delay: NonZeroU32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { seed: 0, params: BTreeMap::new(), limits: Limits::default(), region_delay: NonZeroU32::MIN }
    }
}

/// How this process runs a world. None of it changes what happens there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How many threads run objects; 0 means one for each core.
    pub threads: usize,
    /// How many frames can be rewound.
    pub history: usize,
    /// Spreads objects over the threads and regroups them even where that gains nothing, to test determinism.
    pub stress: bool,
}

/// What a script may use. Limits are counted, never timed, so they trip at the same point everywhere.
///
/// ```
/// # use nsl_example::*;
/// let mut limits = nsl_runtime::Limits::default();
/// limits.objects = 100;
/// let error = Arena::builder().limits(limits).rocks(500).start().unwrap_err();
/// assert_eq!(error.to_string(), "the world stopped in frame 0: it would exceed the limit of 100 objects");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Loop iterations, calls, sends and births of one object in one frame. Frame 0 has 100 times as many.
    pub steps: u64,
    /// Calls inside one another, below `execute`. At most [`Limits::DEEPEST`].
    pub depth: u32,
    /// Elements in one array or map, and bytes in one string.
    pub size: u32,
    /// Messages waiting in one mailbox.
    pub mailbox: u32,
    /// Living objects in one region. Past this, the whole world stops.
    pub objects: u32,
}

impl Limits {
    /// The largest `depth`: every thread reserves stack for all of it.
    pub const DEEPEST: u32 = 20_000;

    pub(crate) fn steps_in_frame_zero(&self) -> u64 {
        self.steps.saturating_mul(100)
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { steps: 10_000_000, depth: 1_000, size: 1 << 24, mailbox: 1 << 20, objects: 1 << 22 }
    }
}

/// The value of a `param`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParamValue {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(Float),
    /// A `string`.
    String(Str),
}

impl ParamValue {
    /// The value's type.
    pub fn ty(&self) -> Type {
        match self {
            ParamValue::Bool(_) => Type::Bool,
            ParamValue::Int(_) => Type::Int,
            ParamValue::Float(_) => Type::Float,
            ParamValue::String(_) => Type::String,
        }
    }
}

impl fmt::Display for ParamValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ParamValue::Bool(value) => value.fmt(out),
            ParamValue::Int(value) => value.fmt(out),
            ParamValue::Float(value) => value.fmt(out),
            ParamValue::String(value) => value.fmt(out),
        }
    }
}

/// A type that a `param` can have.
pub trait ParamType: Sized {
    /// The value, if it has this type.
    fn from_param(value: &ParamValue) -> Option<Self>;
}

macro_rules! param_types {
    ($($variant:ident($ty:ty)),*) => {$(
        impl ParamType for $ty {
            fn from_param(value: &ParamValue) -> Option<$ty> {
                if let ParamValue::$variant(value) = value { Some(value.to_owned()) } else { None }
            }
        }

        impl From<$ty> for ParamValue {
            fn from(value: $ty) -> ParamValue {
                ParamValue::$variant(value)
            }
        }
    )*};
}

param_types!(Bool(bool), Int(i64), Float(Float), String(Str));

impl Settings {
    /// The value that was set for a param, if any.
    #[doc(hidden)]
    pub fn param<T: ParamType>(&self, name: &str) -> Option<T> {
        self.params.get(name).and_then(T::from_param)
    }
}
