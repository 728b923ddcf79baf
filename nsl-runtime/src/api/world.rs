//! A world in a game's frame loop.

use std::fmt;
use std::marker::PhantomData;

use super::recording::Recording;
use super::{Frame, Message, Script, View};
use crate::error::{RewindError, Stopped};
use crate::id::Ref;
use crate::record::Parcel;
use crate::simulation::Simulation;
use crate::step::Input;

/// A running world of the program `S`. The builder in the generated module starts or loads one.
///
/// Call [`step`](World::step) [`fps`](World::fps) times a second, and draw from its [`view`](World::view).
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

    /// Runs the next frame, and gives what came out of it.
    ///
    /// # Errors
    ///
    /// If the world has broken its limit on objects. It can then only be rewound. A fault of one object is no error:
    /// it is among the frame's [faults](Frame::faults).
    pub fn step(&mut self) -> Result<Frame<'_, S>, Stopped> {
        let outcome = self.simulation.step(&self.inputs).map(drop);
        if let Some(recording) = &mut self.recording {
            recording.record(&mut self.simulation, &self.inputs);
        }
        self.inputs.clear();
        outcome.map(|()| self.last_frame())
    }

    /// The last frame that has run, which at first is frame 0. After loading or rewinding it has no output.
    pub fn last_frame(&self) -> Frame<'_, S> {
        Frame::new(&self.simulation)
    }

    /// The objects as they are at the end of the last frame.
    pub fn view(&self) -> View<'_, S> {
        View::new(self.simulation.store())
    }

    /// Puts a message into an object's mailbox for the next frame, after those from other objects.
    ///
    /// As in NSL, it is dropped if the object has ended or its class does not receive the type. It is an input of
    /// that frame: a [recording](World::start_recording) holds it, and a snapshot does not until the frame has run.
    pub fn send(&mut self, to: impl Into<Ref>, message: impl Message<S>) {
        self.inputs.push(Input::Message { to: to.into(), message: Parcel::new(message) });
    }

    /// Undoes the last `frames` frames, with the messages that the host sent for them or for the next.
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
    /// # Errors
    ///
    /// If the world has stopped.
    pub fn save(&self) -> Result<Vec<u8>, Stopped> {
        self.simulation.save()
    }

    /// Begins a replay from the present state, in place of any begun before. Each step then also costs a hash.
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
        self.simulation.fmt(out)
    }
}
