//! What came out of a frame.

use std::fmt;
use std::marker::PhantomData;

use super::{Event, Script};
use crate::output::{Fault, Output, OutputKind};
use crate::simulation::Simulation;

/// The events, printed lines and faults of one frame, each by running object in object order.
pub struct Frame<'a, S> {
    number: u64,
    outputs: &'a [Output],
    script: PhantomData<fn() -> S>,
}

impl<'a, S: Script> Frame<'a, S> {
    pub(super) fn new(simulation: &'a Simulation) -> Self {
        Frame { number: simulation.frame(), outputs: simulation.outputs(), script: PhantomData }
    }

    /// What `frame()` gave in it.
    pub fn number(self) -> u64 {
        self.number
    }

    /// The events of one type.
    pub fn events<E: Event<S>>(self) -> impl Iterator<Item = &'a E> {
        self.outputs.iter().filter_map(|output| match &output.kind {
            OutputKind::Event(event) => event.get(),
            _ => None,
        })
    }

    /// What was printed, without line ends. Nothing reaches the terminal unless the host puts it there.
    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.outputs.iter().filter_map(|output| match &output.kind {
            OutputKind::Line(line) => Some(line.as_str()),
            _ => None,
        })
    }

    /// The faults. Each ended one object, and displays with its NSL call stack.
    pub fn faults(self) -> impl Iterator<Item = &'a Fault> {
        self.outputs.iter().filter_map(|output| match &output.kind {
            OutputKind::Fault(fault) => Some(&**fault),
            _ => None,
        })
    }

    /// All of those in one order, each with the object that it came from.
    pub fn outputs(self) -> &'a [Output] {
        self.outputs
    }
}

impl<S> Clone for Frame<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Frame<'_, S> {}

impl<S> fmt::Debug for Frame<'_, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Frame").field("number", &self.number).field("outputs", &self.outputs).finish()
    }
}
