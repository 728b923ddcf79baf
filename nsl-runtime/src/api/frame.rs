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
    /// The simulation runs the program `S`.
    #[doc(hidden)]
    pub fn from_raw(simulation: &'a Simulation) -> Self {
        Frame { number: simulation.frame(), outputs: simulation.outputs(), script: PhantomData }
    }

    /// What `frame()` gave in it.
    pub fn number(self) -> u64 {
        self.number
    }

    /// The events of one type. Those of `emit … to` are among them, and [`Output::to`] names their player.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # use nsl_runtime::vec2;
    /// # let (mut world, ship) = nsl_example::world_and_ship();
    /// world.send(ship, Steer { direction: vec2(0, 1) });
    /// let mut crashes = Vec::new();
    /// for _ in 0..15 {
    ///     crashes.extend(world.step()?.events::<Crash>().cloned());
    /// }
    /// assert_eq!(crashes, [Crash { at: vec2(400, 600) }]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
    ///
    /// ```
    /// # use nsl_example::*;
    /// # use nsl_runtime::vec2;
    /// # let (mut world, ship) = nsl_example::world_and_ship();
    /// world.send(ship, Steer { direction: vec2(9, 0) });
    /// let fault = world.step()?.faults().next().unwrap();
    /// assert_eq!(fault.object, ship);
    /// assert_eq!(fault.cause.to_string(), "assertion failed: too fast");
    /// assert_eq!(fault.stack[0].function, "Ship.execute");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn faults(self) -> impl Iterator<Item = &'a Fault> {
        self.outputs.iter().filter_map(|output| match &output.kind {
            OutputKind::Fault(fault) => Some(&**fault),
            _ => None,
        })
    }

    /// All of those in one order, each with the object that it came from.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # let mut world = Arena::builder().start()?;
    /// use nsl_runtime::OutputKind;
    ///
    /// for output in world.step()?.outputs() {
    ///     match &output.kind {
    ///         OutputKind::Line(line) => println!("{line}"),
    ///         OutputKind::Event(event) => println!("{:?} from {}", event.get::<Crash>(), output.by),
    ///         OutputKind::Fault(fault) => eprintln!("{fault}"),
    ///         _ => {}
    ///     }
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
