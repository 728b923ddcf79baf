//! The boundary with generated code. Nothing else should use it.
//!
//! Published crates name these items, so whatever compiles against a released version has to go on compiling, and to
//! give the same results. That covers the methods, fields and macros that the items lead to, hidden ones included.
//!
//! | generated code | so a later release |
//! | --- | --- |
//! | writes literals of `Definition`, `Test`, `Source`, the structs of `schema` and the built-in records | adds no field to them; a new fact comes through a `const` method of `Program`, which is opaque |
//! | matches `Run` | adds no variant to it |
//! | implements `Class`, `Globals`, `Data`, `Value`, `Record` and the traits of the API | adds only items with a default |
//! | has the author's names beside the methods that `builder!` and `object!` make | adds no method to these macros |
//! | imports all of `prelude` into the author's Rust | adds no name to it |
//! | sets the variable that `include_world!` reads, in a `build.rs` that its author keeps | keeps that variable's name |
//!
//! What cannot be done by these rules goes into a `v2`, beside `v1`.

/// Fails with `$message` unless this runtime can run code from that version of `nslc`. Each release adds an arm.
///
/// It is a macro because rustc expands those first. A failed constant would be hidden by the names that a later
/// version uses and this one lacks.
#[doc(hidden)]
#[macro_export]
macro_rules! nsl_require {
    ("0.1.0", $message:literal) => {};
    ($unknown:literal, $message:literal) => {
        ::core::compile_error!($message);
    };
}
pub use crate::nsl_require as require;

/// The first version.
pub mod v1 {
    pub use std::cmp::Ordering;
    pub use std::mem::{replace, take};

    pub use nsl_std::{Array, Float, Map, Printer, Str, Value, Vec2, Vec3, compare, equal, int, math};

    pub use crate::api::{Builder, Seen, constants_of};
    pub use crate::client::Client;
    pub use crate::codec::{Data, Malformed, Reader, Writer};
    pub use crate::exec::profile::measured;
    pub use crate::exec::{
        Asked, At, Boxed, Caught, Class, Column, Cx, Depth, Globals, Mail, Outcome, Raised, Run, Show, Source, Table,
        Trap, alive, answer, ask, call_native, client_name, color, create, create_blank, draw, emit, first_key,
        migrate, new_column, players, print, rand_float, rand_int, send, shuffle, store_run, take_first, text, watch,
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
        nsl_record_v1 as record, nsl_resume_points_v1 as resume_points,
    };

    /// What [`Definition::schema`] is written in.
    pub mod schema {
        pub use crate::schema::{
            Class, ClassKind, Enum, Execute, Field, Record, RecordKind, ResumePoint, Routine, Schema, Type,
        };
    }

    /// What the Rust file of a `native` block can name without importing it, besides the program's own types.
    pub mod prelude {
        pub use crate::{Array, Client, Float, Map, Ref, Str, Vec2, Vec3, math, vec2, vec3};
    }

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

    /// Writes a record's default, for [`Definition::initial_records`].
    pub fn write_initial<G: Globals, T: Data>(initial: fn(&G) -> T, globals: &dyn Globals, out: &mut Writer) {
        let globals = (globals as &dyn std::any::Any).downcast_ref().expect("these are the program's globals");
        initial(globals).write(out);
    }

    /// Blank globals, for [`Definition::globals`].
    pub fn new_globals<G: Globals + Default>() -> Box<dyn Globals> {
        Box::<G>::default()
    }
}
