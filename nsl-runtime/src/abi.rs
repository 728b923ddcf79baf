//! The boundary with generated code. Nothing else should use it.
//!
//! Published crates name these items, so a version never changes once it is released.

/// Whether this runtime can run code from the `nslc` with this major and minor version: any that is not newer.
pub const fn supports(major: u32, minor: u32) -> bool {
    const fn number(digits: &str) -> u32 {
        match u32::from_str_radix(digits, 10) {
            Ok(number) => number,
            Err(_) => panic!("cargo gives versions as numbers"),
        }
    }
    let own = (number(env!("CARGO_PKG_VERSION_MAJOR")), number(env!("CARGO_PKG_VERSION_MINOR")));
    major < own.0 || major == own.0 && minor <= own.1
}

/// The first version.
pub mod v1 {
    pub use std::cmp::Ordering;
    pub use std::mem::take;

    pub use nsl_std::{Array, Float, Map, Printer, Str, Value, Vec2, Vec3, compare, equal, int, math};

    pub use crate::api::{Builder, Seen, constants_of};
    pub use crate::client::Client;
    pub use crate::codec::{Data, Malformed, Reader, Writer};
    pub use crate::exec::{
        At, Boxed, Caught, Class, Column, Cx, Depth, Globals, Mail, Raised, Run, Show, Source, Table, Trap, alive,
        call_native, client_name, create, create_blank, emit, first_key, new_column, print, rand_float, rand_int, send,
        shuffle, take_first, text, watch,
    };
    pub use crate::id::Ref;
    pub use crate::object::Heed;
    pub use crate::program::{Definition, Program, Test};
    pub use crate::record::{
        BadArgument, ClientArrived, ClientDeparted, ClientJoined, ClientLeft, DivideByZero, Ended, IndexOutOfBounds,
        MissingKey, MissingObject, NotReady, NullReference, Parcel, Record, Unreachable, add_weight, all, member,
    };
    pub use crate::settings::{ParamType, Settings};
    pub use crate::{
        nsl_builder_v1 as builder, nsl_data_v1 as data, nsl_enum_v1 as enumeration, nsl_object_v1 as object,
        nsl_record_v1 as record, nsl_resume_points_v1 as resume_points, schema,
    };

    /// What an NSL function gives.
    pub type Result<T = ()> = std::result::Result<T, Trap>;

    /// What reading canonical bytes gives.
    pub type Decoded<T> = std::result::Result<T, Malformed>;

    /// What reading through a reference gives.
    pub type Read<T> = std::result::Result<T, Raised>;

    /// Keeps a part of a long table in a function of its own: LLVM's time grows with the square of a function's size.
    #[inline(never)]
    pub fn apart(part: &mut dyn FnMut() -> Result) -> Result {
        part()
    }

    /// Blank globals, for [`Definition::globals`].
    pub fn new_globals<G: Globals + Default>() -> Box<dyn Globals> {
        Box::<G>::default()
    }
}
