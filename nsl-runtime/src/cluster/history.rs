//! What a region's log holds, and how a world is made from it.

use std::sync::Arc;

use super::NodeId;
use super::checkpoint::Pointer;
use super::log::Tail;
use crate::input::Input;
use crate::packed::packed;
use crate::program::Program;
use crate::raw::Place;
use crate::settings::{Options, Settings};
use crate::simulation::Simulation;
use crate::step::with_deep_stack;

/// What one append adds. The first batch of an epoch is its owner's claim.
#[derive(Default)]
pub(super) struct Batch {
    pub epoch: u64,
    pub frames: Vec<Frame>,
    pub checkpoint: Option<Checkpoint>,
    pub release: Option<Release>,
}

#[derive(Clone)]
pub(super) struct Frame {
    pub number: u64,
    pub inputs: Vec<u8>,
    /// These two tell a replay whether it has gone the same way. There is a hash once a second.
    pub population: u64,
    pub hash: Option<u64>,
}

/// A snapshot of the region as it was after the record with the sequence number `after`.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub after: u64,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Empty { frame: u64 },
    Saved { pointer: Pointer },
}

/// The owner runs no more frames.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Release {
    pub heir: Option<NodeId>,
}

packed!(struct Batch { epoch, frames, checkpoint, release });
packed!(struct Frame { number, inputs, population, hash });
packed!(struct Checkpoint { after, origin });
packed!(enum Origin { 0 => Empty { frame }, 1 => Saved { pointer } });
packed!(struct Release { heir });

impl Tail<Batch> {
    /// Picks the last checkpoint, or else how the region began, and drops the frames that it covers.
    pub fn choose_checkpoint(&mut self, founded: Origin) -> Checkpoint {
        let last = self.batches.iter().rev().find_map(|(_, batch)| batch.checkpoint);
        let checkpoint = last.unwrap_or(Checkpoint { after: 0, origin: founded });
        self.batches.retain(|&(sequence, _)| sequence > checkpoint.after);
        checkpoint
    }
}

/// What every region of a world is made with.
#[derive(Clone)]
pub(super) struct Recipe {
    pub program: &'static Program,
    pub settings: Settings,
    pub options: Options,
}

#[derive(Clone)]
pub(super) enum Start {
    Empty { frame: u64 },
    Snapshot(Arc<Vec<u8>>),
}

/// All that it takes to make a region again.
#[derive(Clone)]
pub(super) struct History {
    pub start: Start,
    pub frames: Vec<Frame>,
}

impl Recipe {
    pub fn load(&self, place: &Place, start: &Start) -> Result<Simulation, String> {
        let Recipe { program, options, .. } = *self;
        match start {
            Start::Empty { frame } => Simulation::found(program, self.settings.clone(), options, place.clone(), *frame)
                .map_err(|error| error.to_string()),
            Start::Snapshot(bytes) => Simulation::load(program, bytes, options)
                .map_err(|error| format!("its checkpoint cannot be loaded: {error}")),
        }
    }

    pub fn rebuild(&self, place: &Place, history: &History) -> Result<Simulation, String> {
        with_deep_stack(self.settings.limits.depth, || {
            let mut world = self.load(place, &history.start)?;
            // The first hash visits every object, and should not fall into a frame that clients wait for.
            world.hash();
            replay(&mut world, &history.frames, |_, _| {}).map(|()| world)
        })
    }
}

impl Frame {
    /// The frame that has just run.
    pub fn of(world: &mut Simulation, inputs: Vec<u8>) -> Frame {
        let hash = world.frame().is_multiple_of(world.fps().into()).then(|| world.hash());
        Frame { number: world.frame(), inputs, population: world.population() as u64, hash }
    }
}

pub(super) fn replay(
    world: &mut Simulation,
    frames: &[Frame],
    mut after_each: impl FnMut(&mut Simulation, &[Input]) + Send,
) -> Result<(), String> {
    with_deep_stack(world.settings().limits.depth, || {
        for Frame { number, inputs, population, hash } in frames {
            let inputs = world.inputs_from_bytes(inputs).map_err(|error| format!("in frame {number}, {error}"))?;
            let has_run = world.step(&inputs).is_ok() && world.frame() == *number;
            if !has_run || world.population() as u64 != *population || hash.is_some_and(|hash| hash != world.hash()) {
                return Err(format!("frame {number} does not come out as its log says; is a native function impure?"));
            }
            after_each(world, &inputs);
        }
        Ok(())
    })
}
