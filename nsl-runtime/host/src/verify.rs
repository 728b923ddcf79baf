//! Checks that every frame comes out the same however it is reached.

use std::collections::VecDeque;
use std::{panic, thread};

use nsl_runtime::Output;
use nsl_runtime::persist::Checkpoint;
use nsl_runtime::raw::{Input, Options, Simulation, with_deep_stack};

use crate::failure::{Failure, Result, Status};
use crate::report::stop_failure;

/// The most frames that are undone at once. The world needs that much history.
pub const LONGEST_REWIND: usize = 8;
/// Several frames are undone after every so many. It shares no factor with the usual periods of scripts.
const REWIND_INTERVAL: u64 = 13;
/// So many frames, and then one in each interval, are run again on a new thread. That costs more than a small frame.
const FIRST_FRAMES: u64 = 1000;

const ROLLED_BACK: &str = "after a rollback";
const RUN_AGAIN: &str = "when it is rolled back and run again";
const LOADED: &str = "after saving and loading";

/// How a frame came out the first time. The idle frames after it have the same state.
struct Known {
    frame: u64,
    hash: u64,
    state: Checkpoint,
    inputs: Vec<Input>,
    outputs: Vec<Output>,
}

impl Known {
    fn of(world: &mut Simulation, inputs: Vec<Input>) -> Result<Known> {
        let state = world.checkpoint().map_err(stop_failure)?;
        Ok(Known { frame: world.frame(), hash: world.hash(), state, inputs, outputs: world.outputs().to_vec() })
    }

    /// Compares a world in this frame, or in an idle one after it. `has_run` is whether it got there by a step.
    fn compare(&self, world: &mut Simulation, has_run: bool, how: &str) -> Result<()> {
        let (frame, hash) = (world.frame(), world.hash());
        let outputs = if frame == self.frame { &self.outputs[..] } else { &[] };
        let difference = if hash != self.hash {
            Some(self.explain(world))
        } else if has_run {
            world.first_difference_in_outputs(outputs, world.outputs()).map(|difference| difference.to_string())
        } else {
            None
        };
        difference.map_or(Ok(()), |difference| Err(differs(frame, how, &difference)))
    }

    fn explain(&self, world: &mut Simulation) -> String {
        let first =
            world.save().ok().and_then(|bytes| Simulation::load(world.program(), &bytes, Options::default()).ok());
        let difference = first.and_then(|mut first| {
            first.restore(&self.state);
            first.first_difference(world)
        });
        let hashes = format!("the hash: {:016x} against {:016x}", self.hash, world.hash());
        difference.map_or(hashes, |difference| difference.to_string())
    }

    fn step_and_compare(&self, world: &mut Simulation, how: &str) -> Result<()> {
        let inputs = if world.frame() + 1 == self.frame { &self.inputs[..] } else { &[] };
        match world.step(inputs) {
            Ok(_) => self.compare(world, true, how),
            Err(stopped) => Err(differs(world.frame(), how, &stopped.to_string())),
        }
    }
}

fn differs(frame: u64, how: &str, difference: &str) -> Failure {
    Failure::new(Status::Failed, format!("verification failed: frame {frame} differs {how}\n    {difference}"))
}

pub struct Verifier {
    /// The world that loads each frame and runs the next on other threads.
    twin: Simulation,
    on_other_threads: String,
    /// The last frames that ran, oldest first.
    known: VecDeque<Known>,
    frames_checked: u64,
}

impl Verifier {
    /// Checks the start of a world: frame 0 if it `is_fresh`, and a whole snapshot.
    pub fn new(world: &mut Simulation, is_fresh: bool) -> Result<Verifier> {
        let (program, start) = (world.program(), Known::of(world, Vec::new())?);
        let mut options = Options::default();
        options.threads = if world.threads() == 2 { 3 } else { 2 };
        options.stress = true;
        if is_fresh {
            let how = "when the world is started again";
            let again = Simulation::start(program, world.settings().clone(), options);
            start.compare(&mut again.map_err(|error| differs(0, how, &error.to_string()))?, true, how)?;
        }
        let twin = Simulation::load(program, &world.save().map_err(stop_failure)?, options);
        let mut twin = twin.map_err(|error| differs(start.frame, LOADED, &error.to_string()))?;
        start.compare(&mut twin, false, LOADED)?;
        let on_other_threads = format!("when it is run from a snapshot, on {} threads", options.threads);
        Ok(Verifier { twin, on_other_threads, known: [start].into(), frames_checked: 0 })
    }

    /// Checks the frame that the world has just run with these inputs, and leaves the world there.
    pub fn check(&mut self, world: &mut Simulation, inputs: Vec<Input>) -> Result<()> {
        if self.known.len() > LONGEST_REWIND {
            self.known.pop_front();
        }
        self.known.push_back(Known::of(world, inputs)?);
        self.frames_checked += 1;
        self.run_again(world, 1)?;
        self.run_on_twin()?;
        if self.frames_checked.is_multiple_of(REWIND_INTERVAL) {
            let lengths = LONGEST_REWIND as u64 - 1;
            self.run_again(world, 2 + (self.frames_checked / REWIND_INTERVAL % lengths) as usize)?;
        }
        Ok(())
    }

    /// Idle frames among them are stepped through, which checks that skipping them was right.
    fn run_again(&self, world: &mut Simulation, frames: usize) -> Result<()> {
        world.rewind(frames).expect("the world keeps enough history");
        self.known_at(world.frame()).compare(world, false, ROLLED_BACK)?;
        (0..frames).try_for_each(|_| self.known_at(world.frame() + 1).step_and_compare(world, RUN_AGAIN))
    }

    fn run_on_twin(&mut self) -> Result<()> {
        let [before, now] = [2, 1].map(|back| &self.known[self.known.len() - back]);
        self.twin.restore(&before.state);
        before.compare(&mut self.twin, false, LOADED)?;
        let idle_frames = now.frame - 1 - before.frame;
        if self.twin.skip_idle_frames(idle_frames) < idle_frames {
            return Err(differs(self.twin.frame() + 1, LOADED, "it is no longer idle"));
        }
        let depth = self.twin.settings().limits.depth;
        let mut step = || now.step_and_compare(&mut self.twin, &self.on_other_threads);
        if self.frames_checked > FIRST_FRAMES && !self.frames_checked.is_multiple_of(REWIND_INTERVAL) {
            return step();
        }
        // The calling thread takes the first objects itself, and so would never hand a lone one to another.
        let outcome = thread::scope(|scope| scope.spawn(|| with_deep_stack(depth, step)).join());
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
    }

    fn known_at(&self, frame: u64) -> &Known {
        self.known.iter().rfind(|known| known.frame <= frame).expect("frames are kept as far as a rewind goes")
    }
}
