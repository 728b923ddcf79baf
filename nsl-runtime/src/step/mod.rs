//! The frame function, which is the only way in which a world changes.
//!
//! A frame has two halves. First the due objects run, in parallel: they read the last frame and write only
//! themselves and their lane. Then the lanes are merged in object order, whichever thread filled them.

mod commit;
mod foreign;
mod players;
mod run;
mod threads;

use std::ops::Range;

pub(crate) use foreign::Foreign;
use nsl_std::{Str, Stream};
pub(crate) use threads::Threads;
pub use threads::with_deep_stack;

use crate::exec::{Cx, Environment, Globals, Lane, SavedRows, Stall, Trap};
use crate::id::Ref;
use crate::input::Input;
use crate::output::{Fault, Output};
use crate::settings::{Options, Settings};
use crate::store::Store;

/// A frame would have made more objects than the limit allows.
pub(crate) struct TooManyObjects;

/// An object, its lane and its letters there.
type Sender = (Ref, usize, Range<usize>);

/// The threads, and buffers that are reused from frame to frame. Nothing here is state of the world.
pub(crate) struct Engine {
    threads: Threads,
    stress: bool,
    /// By class, the positions that run in this frame.
    pub running: Vec<Vec<u32>>,
    /// By class, about how many steps one of its objects takes in a frame, once that is known.
    costs: Vec<Option<u64>>,
    frames_until_regrouping: u32,
    /// The first `lanes_in_use` are those of the present or last frame.
    lanes: Vec<Lane>,
    lanes_in_use: usize,
    /// For each lane in use, where its objects are saved for the history.
    saved: Vec<Option<Box<SavedRows>>>,
    senders: Vec<Sender>,
    /// What came out of the last frame.
    pub outputs: Vec<Output>,
    /// The players that were kicked in it, and why.
    pub kicks: Vec<(Str, Str)>,
    /// On a client, the objects that held still in it.
    pub stalls: Vec<Stall>,
    /// On a client, what the server has sent for the end of the next frame.
    pub foreign: Foreign,
}

impl Engine {
    pub fn new(store: &Store, options: Options) -> Engine {
        Engine {
            threads: Threads::new(options.threads, store.rules.limits.depth),
            stress: options.stress,
            running: Vec::new(),
            costs: vec![None; store.classes.len()],
            frames_until_regrouping: 0,
            lanes: vec![Lane::default()],
            lanes_in_use: 1,
            saved: Vec::new(),
            senders: Vec::new(),
            outputs: Vec::new(),
            kicks: Vec::new(),
            stalls: Vec::new(),
            foreign: Foreign::default(),
        }
    }

    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    pub fn compute_constants(&mut self, store: &mut Store, settings: &Settings) -> Result<(), Fault> {
        let environment = Environment::for_frame(0, &store.rules, &store.directory);
        environment.with_context(&mut self.lanes[0], |cx| {
            let computed = store.globals.compute(settings, cx, cx.full_depth());
            computed.map_err(|trap| cx.fault(trap).expect("a constant cannot quit or make objects"))
        })
    }

    /// Runs frame 0, whose code is `populate`.
    pub fn first_frame<T>(
        &mut self,
        store: &mut Store,
        seed: u64,
        populate: impl FnOnce(&dyn Globals, &mut Cx<'_>) -> Result<T, Trap>,
    ) -> Result<Result<T, Fault>, TooManyObjects> {
        let environment = Environment::for_frame(0, &store.rules, &store.directory);
        let outcome = environment.with_context(&mut self.lanes[0], |cx| {
            cx.run_as_root(Stream::from_seed(seed), |cx| populate(&*store.globals, cx)).map_err(|trap| cx.fault(trap))
        });
        self.commit(store);
        outcome.map_or_else(|fault| fault.map(Err).ok_or(TooManyObjects), |value| Ok(Ok(value)))
    }

    pub fn step(&mut self, store: &mut Store, inputs: &[Input]) -> Result<(), TooManyObjects> {
        let outcome = self.run(store, inputs);
        self.commit(store);
        outcome
    }

    /// The first half of a frame. Until [`Engine::commit`], the tables and the directory are those of the last one.
    pub fn run(&mut self, store: &mut Store, inputs: &[Input]) -> Result<(), TooManyObjects> {
        store.history.open_frames(1, &mut store.directory);
        self.kicks.clear();
        inputs.iter().for_each(|input| self.apply(store, input));
        store.frame += 1;
        store.schedule.take_due(store.frame, &store.directory, &mut self.running);
        if self.run_due(store) { Ok(()) } else { Err(TooManyObjects) }
    }

    /// The lanes, the outputs and the threads, to be used together.
    pub fn lend(&mut self) -> (&[Lane], &[Output], &mut Threads) {
        (&self.lanes[..self.lanes_in_use], &self.outputs, &mut self.threads)
    }

    /// The lanes of the present or last frame.
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes[..self.lanes_in_use]
    }
}
