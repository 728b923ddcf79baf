//! A world in a game's frame loop.

use std::fmt;
use std::marker::PhantomData;

use super::recording::Recording;
use super::{Frame, Message, Script, View};
use crate::client::Client;
use crate::error::{RewindError, Stopped};
use crate::id::Ref;
use crate::input::Input;
use crate::record::Parcel;
use crate::simulation::Simulation;

/// A running world of the program `S`. The builder in the generated module starts or loads one.
///
/// Call [`step`](World::step) [`fps`](World::fps) times a second, and draw from its [`view`](World::view).
///
/// ```
/// # use nsl_example::*;
/// let mut world = Arena::builder().seed(7).rocks(5).start()?;
/// for _ in 0..world.fps() {
///     world.step()?;
/// }
/// assert_eq!(world.view().frame(), 30);
/// assert_eq!(world.view().all::<Rock>().len(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct World<S> {
    simulation: Simulation,
    /// For the next frame.
    inputs: Vec<Input>,
    recording: Option<Recording>,
    script: PhantomData<fn() -> S>,
}

impl<S: Script> World<S> {
    pub(super) fn new(simulation: Simulation) -> World<S> {
        World { simulation, inputs: Vec::new(), recording: None, script: PhantomData }
    }

    /// Its inside, and the inputs for the next frame.
    #[doc(hidden)]
    pub fn into_raw(self) -> (Simulation, Vec<Input>) {
        (self.simulation, self.inputs)
    }

    /// Runs the next frame, and gives what came out of it.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # let mut world = Arena::builder().start()?;
    /// let frame = world.step()?;
    /// assert_eq!(frame.number(), 1);
    /// for fault in frame.faults() {
    ///     eprintln!("{fault}");
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the world has broken its limit on objects. That frame is incomplete, its view may differ from run to run,
    /// and the world can only be rewound. A fault of one object is no error: it is among the frame's
    /// [faults](Frame::faults).
    pub fn step(&mut self) -> Result<Frame<'_, S>, Stopped> {
        let outcome = self.simulation.step(&self.inputs).map(drop);
        if let Some(recording) = &mut self.recording {
            recording.record(&mut self.simulation, &self.inputs);
        }
        self.inputs.clear();
        outcome.map(|()| self.last_frame())
    }

    /// The last frame that has run, which at first is frame 0. After loading or rewinding it has no output.
    ///
    /// ```
    /// # use nsl_example::*;
    /// let world = Arena::builder().rocks(3).start()?;
    /// assert!(world.last_frame().lines().eq(["dodge 3 rocks"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn last_frame(&self) -> Frame<'_, S> {
        Frame::from_raw(&self.simulation)
    }

    /// The objects as they are at the end of the last frame.
    pub fn view(&self) -> View<'_, S> {
        View::from_raw(&self.simulation)
    }

    /// Puts a message into an object's mailbox for the next frame, after those from other objects.
    ///
    /// As in NSL, it is dropped if the object has ended or its class does not receive the type. It is an input of
    /// that frame: a [recording](World::start_recording) holds it, and a snapshot does not until the frame has run.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # use nsl_runtime::vec2;
    /// # let (mut world, ship) = nsl_example::world_and_ship();
    /// world.send(ship, Steer { direction: vec2(1, 0) });
    /// world.step()?;
    /// assert_eq!(world.view().get::<Ship>(ship).unwrap().pos(), vec2(410, 500));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn send(&mut self, to: Ref, message: impl Message<S>) {
        self.inputs.push(Input::Message { to, message: Parcel::new(message) });
    }

    /// Lets a player join in the next frame, unless one of that name is there.
    ///
    /// Server objects get `ClientJoined`, and the script decides what the player controls and sees. Like a message
    /// that is [sent](World::send), this is an input of that frame.
    ///
    /// ```
    /// # use nsl_example::race::*;
    /// let mut world = Race::builder().start()?;
    /// let ann = world.join("ann");
    /// world.step()?;
    /// assert_eq!(world.view().players(), [ann]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn join(&mut self, name: &str) -> Client {
        let who = Client::named(name);
        self.inputs.push(Input::Join(who.clone()));
        who
    }

    /// Makes a player leave in the next frame, if it is there. It loses its controls and its view.
    ///
    /// ```
    /// # let (mut world, ann, _) = nsl_example::race_and_runner();
    /// world.leave(&ann);
    /// world.step()?;
    /// assert!(world.view().players().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn leave(&mut self, who: &Client) {
        self.inputs.push(Input::Leave(who.clone()));
    }

    /// Sends a player's input, for the next frame, to each object that the player controls and that receives it.
    ///
    /// It is treated as if it came over a network: its `sender` becomes `who`, a reference to an object outside the
    /// player's view becomes `null`, and a full mailbox drops it.
    ///
    /// ```
    /// # use nsl_example::race::*;
    /// # let (mut world, ann, runner) = nsl_example::race_and_runner();
    /// world.submit(&ann, Dash { metres: 3, ..Default::default() });
    /// world.step()?;
    /// assert_eq!(world.view().get::<Runner>(runner).unwrap().distance(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn submit(&mut self, who: &Client, input: impl super::Input<S>) {
        self.inputs.push(Input::Submit { who: who.clone(), to: Ref::NULL, input: Parcel::new(input) });
    }

    /// Like [`submit`](World::submit), but to one object. It is dropped unless the player controls that object.
    ///
    /// ```
    /// # use nsl_example::race::*;
    /// # let (mut world, ann, runner) = nsl_example::race_and_runner();
    /// let bob = world.join("bob");
    /// world.submit_to(&bob, runner, Dash { metres: 5, ..Default::default() });
    /// world.submit_to(&ann, runner, Dash::default());
    /// world.step()?;
    /// assert_eq!(world.view().get::<Runner>(runner).unwrap().distance(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn submit_to(&mut self, who: &Client, to: Ref, input: impl super::Input<S>) {
        if !to.is_null() {
            self.inputs.push(Input::Submit { who: who.clone(), to, input: Parcel::new(input) });
        }
    }

    /// Undoes the last `frames` frames, with the messages, joins, inputs and leaves for them or for the next.
    ///
    /// ```
    /// # use nsl_example::*;
    /// let mut world = Arena::builder().history(60).start()?;
    /// for _ in 0..100 {
    ///     world.step()?;
    /// }
    /// world.rewind(45)?;
    /// assert_eq!(world.view().frame(), 55);
    /// assert_eq!(world.rewind(20).unwrap_err().available, 15);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the history, whose length the builder sets, does not go back that far. Nothing is undone then.
    pub fn rewind(&mut self, frames: usize) -> Result<(), RewindError> {
        self.simulation.rewind(frames)?;
        if frames > 0 {
            self.inputs.clear();
            if let Some(recording) = &mut self.recording {
                recording.rewind(frames, &mut self.simulation);
            }
        }
        Ok(())
    }

    /// A snapshot, for the builder's `load` or a world executable's `--load`. It holds every secret of the world.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # let mut world = Arena::builder().start()?;
    /// let snapshot = world.save()?;
    /// let mut copy = Arena::builder().load(&snapshot)?;
    /// assert_eq!(copy.hash(), world.hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the world has stopped.
    pub fn save(&self) -> Result<Vec<u8>, Stopped> {
        self.simulation.save()
    }

    /// Begins a replay from the present state, in place of any begun before. Each step then also costs a hash.
    ///
    /// ```
    /// # use nsl_example::*;
    /// # use nsl_runtime::vec2;
    /// # let (mut world, ship) = nsl_example::world_and_ship();
    /// assert_eq!(world.recording(), None);
    /// world.start_recording()?;
    /// world.send(ship, Steer { direction: vec2(0, -1) });
    /// world.step()?;
    /// let replay: Vec<u8> = world.recording().expect("one was begun");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the world has stopped.
    pub fn start_recording(&mut self) -> Result<(), Stopped> {
        self.recording = Some(Recording::start(&mut self.simulation)?);
        Ok(())
    }

    /// The replay so far, if one was begun, for `nslc replay`. Frames that were rewound are no part of it.
    pub fn recording(&self) -> Option<Vec<u8>> {
        self.recording.as_ref().map(Recording::to_bytes)
    }

    /// A hash of every object's whole state, the same on every machine. It costs only what changed since the last.
    ///
    /// ```
    /// # use nsl_example::*;
    /// let hash = |seed| Arena::builder().seed(seed).start().map(|mut world| world.hash());
    /// assert_eq!(hash(1)?, hash(1)?);
    /// assert_ne!(hash(1)?, hash(2)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hash(&mut self) -> u64 {
        self.simulation.hash()
    }

    /// The value of `FPS`: how many frames make a second.
    pub fn fps(&self) -> u32 {
        self.simulation.fps()
    }
}

impl<S> fmt::Debug for World<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, frame) = (self.simulation.program().name(), self.simulation.frame());
        write!(out, "World({name}, frame {frame}, {} objects)", self.simulation.population())
    }
}
