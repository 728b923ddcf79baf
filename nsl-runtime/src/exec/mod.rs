//! Runs objects: what generated code calls, and the little code that is compiled anew for each class.

mod batch;
mod births;
mod class;
pub mod color;
mod column;
mod context;
pub mod draw;
mod horizon;
mod lane;
mod native;
pub mod players;
pub mod profile;
mod reads;
mod regions;
mod suspend;
mod trap;

pub(crate) use batch::Batch;
pub use births::{create, create_blank};
pub use class::{Class, Globals, Table};
pub use column::{Column, new_column};
pub(crate) use column::{Errand, Part, SavedRows};
pub use context::{
    Cx, Depth, Mail, Show, alive, client_name, emit, print, rand_float, rand_int, send, shuffle, text, watch,
};
pub(crate) use context::{Environment, Rules};
pub(crate) use draw::Sketch;
pub(crate) use horizon::{Horizon, Stall};
pub(crate) use lane::Lane;
pub use native::{call_native, claim_native_panic};
pub(crate) use reads::{Read, ReadLog, Reading};
pub(crate) use regions::Migration;
pub use regions::{Asked, answer, ask, migrate};
pub use suspend::{Boxed, Outcome, Run, first_key, store_run, take_first};
pub use trap::{At, Caught, Raised, Source, Trap};
