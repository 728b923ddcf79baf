//! The frame function, which is the only way in which a world changes.
//!
//! A frame has two halves. First the due objects run, in parallel: they read the last frame and write only
//! themselves and their lane. Then the lanes are merged in object order, whichever thread filled them.
//!
//! For each region, the order is `open_frame`, `apply` for each input, `run`, `merge` and `conclude`. Crossings leave in
//! `merge` and take effect in `conclude`, so a closed world exchanges them between the two.

mod arrivals;
mod commit;
mod courier;
mod delivery;
mod departures;
mod foreign;
mod letters;
mod players;
mod questions;
mod regroup;
mod run;
mod threads;

pub(crate) use departures::Departure;
pub(crate) use foreign::Foreign;
use nsl_std::{Str, Stream};
pub(crate) use threads::Threads;
pub use threads::{observe_forks, with_deep_stack};

use self::letters::Sorter;
use crate::border::{Crossing, Dispatch};
use crate::exec::{Cx, Environment, Globals, Lane, SavedRows, Stall, Trap};
use crate::id::Ref;
use crate::input::Input;
use crate::output::{Fault, Output};
use crate::record::Parcel;
use crate::settings::{Options, Settings};
use crate::store::Store;

/// A frame would have made more objects than the limit allows.
pub(crate) struct TooManyObjects;

/// The threads, and buffers that are reused from frame to frame. Nothing here is state of the world.
pub(crate) struct Engine {
    threads: Threads,
    stress: bool,
    /// By class, the positions that run in this frame.
    pub running: Vec<Vec<u32>>,
    /// By class, about how many steps one of its objects takes in a frame, once that is known.
    costs: Vec<Option<u64>>,
    pub frames_until_regrouping: u32,
    /// The first `lanes_in_use` are those of the present or last frame.
    lanes: Vec<Lane>,
    lanes_in_use: usize,
    /// For each lane in use, where its objects are saved for the history.
    saved: Vec<Option<Box<SavedRows>>>,
    sorter: Sorter,
    /// What came out of the last frame.
    pub outputs: Vec<Output>,
    /// The players that were kicked in it, and why.
    pub kicks: Vec<(Str, Str)>,
    /// The players that left for other regions in it.
    pub departures: Vec<Departure>,
    /// Those that came from other regions.
    pub landed: Vec<Str>,
    /// What takes effect at the end of this frame, each after the frame that it left in.
    pub arrivals: Vec<(u64, Crossing)>,
    /// What a closed world has found to be for objects that have ended.
    pub undeliverable: Vec<Dispatch>,
    /// Inputs for the next frame that came of this one: those that have had to follow a party, and those of a test.
    pub followed_inputs: Vec<Input>,
    pub test_inputs: Vec<Input>,
    /// For the end of the frame: objects that have ended, each with a watcher; messages for the server objects; and
    /// the players to kick, and why.
    notices: Vec<(Ref, Ref)>,
    announcements: Vec<Parcel>,
    coming_kicks: Vec<(Str, Str)>,
    /// On a client, the objects that held still in it.
    pub stalls: Vec<Stall>,
    /// On a client, what the server has sent for the end of the next frame.
    pub foreign: Foreign,
}

impl Engine {
    pub fn new(store: &Store, options: Options, threads: Threads) -> Engine {
        Engine {
            threads,
            stress: options.stress,
            running: Vec::new(),
            costs: vec![None; store.classes.len()],
            frames_until_regrouping: 0,
            lanes: vec![Lane::default()],
            lanes_in_use: 1,
            saved: Vec::new(),
            sorter: Sorter::default(),
            outputs: Vec::new(),
            kicks: Vec::new(),
            departures: Vec::new(),
            landed: Vec::new(),
            arrivals: Vec::new(),
            undeliverable: Vec::new(),
            followed_inputs: Vec::new(),
            test_inputs: Vec::new(),
            notices: Vec::new(),
            announcements: Vec::new(),
            coming_kicks: Vec::new(),
            stalls: Vec::new(),
            foreign: Foreign::default(),
        }
    }

    pub fn threads(&self) -> &Threads {
        &self.threads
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
            cx.draw_from(Stream::from_seed(seed));
            populate(&*store.globals, cx).map_err(|trap| cx.fault(trap))
        });
        self.merge(store);
        self.conclude(store);
        outcome.map_or_else(|fault| fault.map(Err).ok_or(TooManyObjects), |value| Ok(Ok(value)))
    }

    /// A whole frame of a client.
    pub fn step(&mut self, store: &mut Store, inputs: &[Input]) -> Result<(), TooManyObjects> {
        self.open_frame(store);
        inputs.iter().for_each(|input| self.apply(store, input));
        let outcome = self.run(store);
        self.merge(store);
        self.conclude(store);
        outcome
    }

    pub fn open_frame(&mut self, store: &mut Store) {
        store.open_frame();
        self.kicks.clear();
        self.departures.clear();
        self.landed.clear();
    }

    /// The first half of a frame. Until [`Engine::merge`], the tables and the directory are those of the last one.
    pub fn run(&mut self, store: &mut Store) -> Result<(), TooManyObjects> {
        store.frame += 1;
        store.schedule.take_frame(store.frame, &mut self.running);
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
