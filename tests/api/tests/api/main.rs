//! The host API, as a game uses it.

mod drawing;
mod forged;
mod history;
mod interpolation;
mod messages;
mod names;
mod network;
mod network_guide;
mod players;
mod queries;
mod reading;
mod starting;

use nsl_runtime::{Class, Ref, Script, View, World};

/// The eldest object of a class.
fn first<C: Class>(world: &World<C::Script>) -> C::Object<'_> {
    world.view().all::<C>().next().expect("the class has an object")
}

fn ids<C: Class>(view: View<'_, C::Script>) -> Vec<Ref>
where
    for<'a> C::Object<'a>: Into<Ref>,
{
    view.all::<C>().map(Into::into).collect()
}

/// Runs some frames, and gives what they printed.
fn run<S: Script>(world: &mut World<S>, frames: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..frames {
        lines.extend(world.step().unwrap().lines().map(str::to_owned));
    }
    lines
}
