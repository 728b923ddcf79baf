//! The typed API for a game that embeds a world. Generated code supplies the types; this supplies the behaviour.

mod builder;
mod frame;
mod lerp;
mod macros;
mod object;
mod recording;
mod view;
mod world;

pub use builder::Builder;
pub use frame::Frame;
pub use lerp::Lerp;
pub use object::{Seen, constants_of};
pub use view::View;
pub use world::World;

use crate::exec;
use crate::program::Program;
use crate::record::Record;

/// A compiled NSL program, as a type. Generated code implements this.
pub trait Script: Sized + 'static {
    /// Has a method for each param and global constant.
    type Constants<'a>: Copy;

    /// What the runtime knows of the program.
    const PROGRAM: &'static Program;

    #[doc(hidden)]
    fn constants(view: View<'_, Self>) -> Self::Constants<'_>;
}

/// An NSL class, as a type. Generated code implements this.
pub trait Class: 'static {
    /// The program that declares it.
    type Script: Script;

    /// One of its objects: has a method for each field and for each read-only method.
    type Object<'a>: Copy;

    #[doc(hidden)]
    type State: exec::Class;

    #[doc(hidden)]
    fn object(seen: Seen<'_, Self::State>) -> Self::Object<'_>;
}

/// A record that can be [sent](World::send) to an object of `S`. Generated code implements this.
pub trait Message<S: Script>: Record {}

/// A record that objects of `S` [emit](Frame::events). Generated code implements this.
pub trait Event<S: Script>: Record {}
