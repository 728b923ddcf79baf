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
use crate::record::{ClientArrived, ClientDeparted, ClientJoined, ClientLeft, Ended, Record};

/// A compiled NSL program, as a type. Only generated code may implement this.
///
/// ```
/// # use nsl_example::*;
/// use nsl_runtime::{Script, Stopped, World};
///
/// fn run_a_second<S: Script>(world: &mut World<S>) -> Result<(), Stopped> {
///     (0..world.fps()).try_for_each(|_| world.step().map(drop))
/// }
///
/// run_a_second(&mut Arena::builder().start()?)?;
/// assert_eq!(Arena::PROGRAM.name(), "arena");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Script: Sized + 'static {
    /// Has a method for each param and constant.
    type Constants<'a>: Copy;

    /// What the runtime knows of the program.
    const PROGRAM: &'static Program;

    #[doc(hidden)]
    fn constants(view: View<'_, Self>) -> Self::Constants<'_>;
}

/// An NSL class, as a type. Only generated code may implement this.
///
/// ```
/// # use nsl_example::*;
/// # let mut world = Arena::builder().start()?;
/// use nsl_runtime::{Class, View};
///
/// fn count<C: Class>(view: View<'_, C::Script>) -> usize {
///     view.all::<C>().len()
/// }
///
/// assert_eq!(count::<Rock>(world.view()), 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Class: 'static {
    /// The program that declares it.
    type Script: Script;

    /// One of its objects. It has a method for each field and for each read-only method, and these:
    ///
    /// | method | gives |
    /// | --- | --- |
    /// | `id()` | its [`Ref`](crate::Ref), which outlasts the view |
    /// | `before()` | the object with the fields that it had a frame earlier |
    /// | `lerp(read)` | what `read` gives, [blended](View::blended) between the last two frames |
    type Object<'a>: Copy;

    #[doc(hidden)]
    type State: exec::Class;

    #[doc(hidden)]
    fn object(seen: Seen<'_, Self::State>) -> Self::Object<'_>;
}

/// A record that can be [sent](World::send) to an object of `S`. Only generated code may implement this.
pub trait Message<S: Script>: Record {}

impl<S: Script> Message<S> for Ended {}
impl<S: Script> Message<S> for ClientJoined {}
impl<S: Script> Message<S> for ClientLeft {}
impl<S: Script> Message<S> for ClientDeparted {}
impl<S: Script> Message<S> for ClientArrived {}

/// A record that a player of `S` can [submit](World::submit). Only generated code may implement this.
pub trait Input<S: Script>: Message<S> {}

/// A record that objects of `S` [emit](Frame::events). Only generated code may implement this.
pub trait Event<S: Script>: Record {}
