//! An open recording, and the first pass over it, which checks its hashes and leaves keyframes and marks.

use std::fs;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use nsl_runtime::persist::{Checkpoint, Ending, LoadError, PlayError, Replay, Tape};
use nsl_runtime::raw::{Input, Options, Settings, Simulation};
use nsl_runtime::{Output, Program, Stopped};

use super::keyframes::{Keyframe, Keyframes};
use super::marks::{Marks, is_marked};
use crate::failure::{Failure, Result, Status};
use crate::report::start_failure;

pub struct Recording {
    /// Its path, as the user gave it.
    pub name: String,
    pub program: &'static Program,
    pub settings: Settings,
    pub fps: u32,
    pub tape: Tape<'static>,
    /// What came out of frame 0, if the recording has that frame.
    pub first_outputs: Vec<Output>,
    /// A snapshot of the first frame.
    start: Vec<u8>,
    options: Options,
    index: RwLock<Index>,
}

/// What the first pass has found so far.
pub struct Index {
    pub keyframes: Keyframes<Arc<Checkpoint>>,
    pub marks: Marks,
    pub is_complete: bool,
    /// The frame that came out differently from the recorded one, and how. Nothing after it can be shown.
    pub divergence: Option<(u64, String)>,
}

impl Recording {
    /// Also gives the world for the [first pass](Recording::build_index).
    pub fn open(
        program: &'static Program,
        path: &Path,
        options: Options,
        keyframe_bytes: usize,
    ) -> Result<(Recording, Simulation)> {
        // It is needed until the process ends.
        let bytes = fs::read(path).map_err(Failure::cannot("read", path))?.leak();
        let replay = Replay::read(program, bytes).map_err(Failure::cannot("debug", path))?;
        let (world, tape) = replay.open(options).map_err(|error| match error {
            PlayError::Unreadable(LoadError::Start(error)) => start_failure(program, &error),
            PlayError::Diverged { .. } => Failure::new(Status::Failed, format!("{}: {error}", path.display())),
            error => Failure::cannot("debug", path)(error),
        })?;
        let mut marks = Marks::default();
        marks.add(world.frame(), 0, world.outputs());
        let keyframes = Keyframes::new(keyframe(&world, Duration::ZERO), keyframe_bytes);
        let recording = Recording {
            name: path.display().to_string(),
            program,
            settings: world.settings().clone(),
            fps: world.fps(),
            tape,
            first_outputs: world.outputs().to_vec(),
            start: world.save().expect("a world that has started is whole"),
            options,
            index: Index { keyframes, marks, is_complete: false, divergence: None }.into(),
        };
        Ok((recording, world))
    }

    pub fn index(&self) -> RwLockReadGuard<'_, Index> {
        self.index.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// The last frame that can be shown now.
    pub fn reached(&self) -> u64 {
        self.index().keyframes.reached()
    }

    /// A world of its own in the first frame, which can undo `history` frames.
    pub fn new_world(&self, history: usize) -> Simulation {
        let mut options = self.options;
        options.history = history;
        Simulation::load(self.program, &self.start, options).expect("a world loads what it saved")
    }

    /// Runs the next frame, or passes over idle ones up to `most`. Gives the inputs.
    pub fn advance(&self, world: &mut Simulation, most: u64) -> std::result::Result<Vec<Input>, Stopped> {
        let frame = world.frame();
        let last_idle = self.tape.next_change(frame).map_or(most, |next| most.min(next - 1));
        if world.skip_idle_frames(last_idle - frame) > 0 {
            return Ok(Vec::new());
        }
        let inputs = self.tape.inputs(frame + 1);
        world.step(&inputs)?;
        Ok(inputs)
    }

    pub fn build_index(&self, mut world: Simulation) {
        let write = || self.index.write().unwrap_or_else(PoisonError::into_inner);
        let (mut cost, mut price, mut divergence) = (Duration::ZERO, Duration::ZERO, None);
        while world.frame() < self.tape.last_frame() && divergence.is_none() {
            let began = Instant::now();
            let stepped = self.advance(&mut world, self.tape.last_frame());
            cost += began.elapsed();
            let frame = world.frame();
            let (recorded, computed) = (Some(self.tape.hash(frame)), stepped.is_ok().then(|| world.hash()));
            if computed != recorded {
                divergence = Some((frame, PlayError::Diverged { frame, recorded, computed }.to_string()));
            }
            let Ok(inputs) = stepped else { break };
            write().marks.add(frame, inputs.iter().filter(|input| is_marked(input)).count(), world.outputs());
            let is_due = write().keyframes.reach(frame, cost, price);
            if is_due {
                let began = Instant::now();
                let keyframe = keyframe(&world, cost);
                price = began.elapsed();
                write().keyframes.add(keyframe);
            }
        }
        let mut index = write();
        (index.is_complete, index.divergence) = (true, divergence);
    }

    /// Why the recording has no proper end, if it has none.
    pub fn flaw(&self) -> Option<String> {
        let (name, frame) = (&self.name, self.tape.last_frame());
        match self.tape.ending() {
            Ending::Whole => None,
            Ending::Stopped => Some(format!(
                "{name} ends in frame {frame}: the next would exceed the limit of {} objects",
                self.settings.limits.objects
            )),
            Ending::Unreadable(LoadError::CutShort) => {
                Some(format!("{name} is cut short; its last whole frame is {frame}"))
            }
            Ending::Unreadable(error) => Some(format!("cannot read {name} past frame {frame}: {error}")),
        }
    }

    /// Where its hashes stop matching, once that is known.
    pub fn divergence(&self) -> Option<String> {
        let (_, how) = self.index().divergence.clone()?;
        Some(format!("{} ends early: {how}. Does a native function depend on more than its arguments?", self.name))
    }
}

fn keyframe(world: &Simulation, cost: Duration) -> Keyframe<Arc<Checkpoint>> {
    let checkpoint = world.checkpoint().expect("the frame is whole");
    Keyframe { frame: world.frame(), cost, bytes: checkpoint.bytes(), state: Arc::new(checkpoint) }
}
