//! A running world of any program.

mod exchange;
mod image;
mod open;
mod queries;
mod start;

use std::fmt;

use crate::error::{RewindError, Stopped};
use crate::id::LAST_FRAME;
use crate::input::Input;
use crate::output::Output;
use crate::program::Program;
use crate::region::Region;
use crate::settings::{Options, Settings};
use crate::step::{Engine, TooManyObjects, with_deep_stack};
use crate::store::Store;

/// A world of some program, between two frames.
///
/// It is *closed* if it has every region, and carries what crosses between them. It is *open* if it has one region,
/// whose crossings its owner carries.
pub struct Simulation {
    /// In order of name. There is at least one, and all are in the same frame.
    regions: Vec<Region>,
    settings: Settings,
    options: Options,
    /// With several regions, what came out of them all in the last frame.
    outputs: Vec<Output>,
    /// Set while the last frame is incomplete.
    stopped: Option<Stopped>,
}

impl Simulation {
    /// Runs the next frame, and gives what came out of it.
    pub fn step(&mut self, inputs: &[Input]) -> Result<&[Output], Stopped> {
        self.step_in_halves(inputs, |_, _| {})
    }

    /// Calls `between` for each region when its objects have run, while readers would still see the last frame.
    pub(crate) fn step_in_halves(
        &mut self,
        inputs: &[Input],
        mut between: impl FnMut(&mut Store, &mut Engine) + Send,
    ) -> Result<&[Output], Stopped> {
        self.check_whole()?;
        if self.frame() == LAST_FRAME {
            return Err(Stopped::OutOfFrames);
        }
        if self.with_stack(|world| world.run_frame(inputs, &mut between)).is_err() {
            // Which births failed depends on the threads, so nothing of this frame may be seen.
            self.clear_outputs();
            self.stopped = Some(self.too_many_objects());
        }
        self.check_whole().map(|()| self.outputs())
    }

    fn run_frame(
        &mut self,
        inputs: &[Input],
        between: &mut dyn FnMut(&mut Store, &mut Engine),
    ) -> Result<(), TooManyObjects> {
        self.regions.iter_mut().for_each(|Region { store, engine, .. }| engine.open_frame(store));
        self.route(inputs);
        let mut outcome = Ok(());
        for Region { store, engine, .. } in &mut self.regions {
            outcome = outcome.and(engine.run(store));
            between(store, engine);
            engine.merge(store);
        }
        self.exchange();
        let (mut followed, mut of_tests) = (Vec::new(), Vec::new());
        for Region { store, engine, .. } in &mut self.regions {
            engine.conclude(store);
            followed.append(&mut engine.followed_inputs);
            of_tests.append(&mut engine.test_inputs);
        }
        followed.append(&mut of_tests);
        self.route_late(&followed);
        self.outputs.clear();
        if self.regions.len() > 1 {
            self.outputs.extend(self.regions.iter().flat_map(|region| &region.engine.outputs).cloned());
        }
        outcome
    }

    /// Passes over up to `most` frames in which nothing would happen, at no cost. Gives their number.
    pub fn skip_idle_frames(&mut self, most: u64) -> u64 {
        let last_idle = self.next_busy_frame().map_or(LAST_FRAME, |frame| (frame - 1).min(LAST_FRAME));
        let settled = self.stores().all(|store| store.leaving.is_empty()) && self.stopped.is_none();
        let count = if settled { most.min(last_idle - self.frame()) } else { 0 };
        if count > 0 {
            for Region { store, .. } in &mut self.regions {
                store.history.open_frames(count, &mut store.directory);
                store.frame += count;
            }
            self.clear_outputs();
        }
        count
    }

    /// Undoes the last `frames` frames. [`Options::history`] says how many can be undone.
    pub fn rewind(&mut self, frames: usize) -> Result<(), RewindError> {
        let available = self.frames_in_history();
        if frames > available {
            return Err(RewindError { available });
        }
        if frames > 0 {
            let frame = self.frame() - frames as u64;
            self.with_stack(|world| {
                world.regions.retain(|region| region.founded <= frame);
                world.regions.iter_mut().for_each(|region| region.store.rewind(frames));
            });
            self.clear_outputs();
            self.stopped = None;
        }
        Ok(())
    }

    pub(crate) fn frames_in_history(&self) -> usize {
        self.stores().map(|store| store.history.len()).max().unwrap_or(0)
    }

    /// The number of the last frame that has run.
    pub fn frame(&self) -> u64 {
        self.store().frame
    }

    /// What came out of the last frame: by name of region, by running object in object order, and in program order.
    pub fn outputs(&self) -> &[Output] {
        if let [only] = &self.regions[..] { &only.engine.outputs } else { &self.outputs }
    }

    /// The next frame in which an object runs or a crossing arrives. With none, only an input can make anything happen.
    pub fn next_busy_frame(&self) -> Option<u64> {
        let next = self.frame() + 1;
        let in_region = |store: &Store| match store.border.questions.is_empty() {
            true => store.schedule.next_frame(store.frame),
            false => Some(next),
        };
        self.stores().filter_map(in_region).chain(self.next_arrival().map(|frame| frame.max(next))).min()
    }

    /// A hash of the whole state. It costs only what has changed since the last call, and does not depend on
    /// threads, memory layout or whether the world was just loaded.
    pub fn hash(&mut self) -> u64 {
        self.with_stack(|world| world.regions.iter_mut().map(Region::hash).fold(0, u64::wrapping_add))
    }

    /// Whether its last frame is incomplete, so that it can only be rewound.
    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// The program that it runs.
    pub fn program(&self) -> &'static Program {
        self.store().program
    }

    /// What it was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The value of `FPS`.
    pub fn fps(&self) -> u32 {
        self.store().globals.fps() as u32
    }

    /// How many threads may run objects.
    pub fn threads(&self) -> usize {
        self.regions[0].engine.threads().count()
    }

    /// In order of name.
    pub(crate) fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub(crate) fn regions_mut(&mut self) -> &mut [Region] {
        &mut self.regions
    }

    pub(crate) fn stores(&self) -> impl Iterator<Item = &Store> {
        self.regions.iter().map(|region| &region.store)
    }

    /// Its first region: for what all have in common, or for a world that has only one, as a client's does.
    pub(crate) fn store(&self) -> &Store {
        &self.regions[0].store
    }

    /// Likewise.
    pub(crate) fn parts(&mut self) -> (&mut Store, &mut Engine) {
        let Region { store, engine, .. } = &mut self.regions[0];
        (store, engine)
    }

    fn clear_outputs(&mut self) {
        self.outputs.clear();
        self.regions.iter_mut().for_each(|region| region.engine.outputs.clear());
    }

    fn check_whole(&self) -> Result<(), Stopped> {
        self.stopped.map_or(Ok(()), Err)
    }

    fn too_many_objects(&self) -> Stopped {
        Stopped::TooManyObjects { frame: self.frame(), limit: self.settings.limits.objects }
    }

    fn with_stack<T: Send>(&mut self, work: impl FnOnce(&mut Simulation) -> T + Send) -> T {
        with_deep_stack(self.store().stack_depth(), || work(self))
    }

    /// Suspended calls nest as deeply as running ones.
    fn read_with_stack<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        with_deep_stack(self.store().stack_depth(), work)
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Simulation({}, frame {}, {} objects)", self.program().name(), self.frame(), self.population())
    }
}
