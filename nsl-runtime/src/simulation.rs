//! A running world of any program.

use std::fmt;

use crate::client::Client;
use crate::codec::Malformed;
use crate::error::{RewindError, StartError, Stopped};
use crate::exec::{Cx, Globals, Trap};
use crate::id::{LAST_FRAME, Ref};
use crate::input::Input;
use crate::inspect::Object;
use crate::output::Output;
use crate::program::{Program, Test};
use crate::record::Parcel;
use crate::schema::{ClassKind, Field};
use crate::settings::{Limits, Options, Settings};
use crate::step::{Engine, TooManyObjects, with_deep_stack};
use crate::store::Store;

/// A world of some program, between two frames.
pub struct Simulation {
    store: Store,
    engine: Engine,
    settings: Settings,
    /// Set while the last frame is incomplete.
    stopped: Option<Stopped>,
}

impl Simulation {
    /// Computes the constants and runs frame 0.
    pub fn start(program: &'static Program, settings: Settings, options: Options) -> Result<Simulation, StartError> {
        let mut world = Simulation::empty(program, settings, options)?;
        world.first_frame(|globals, cx| globals.populate(cx, cx.full_depth()))?;
        Ok(world)
    }

    /// Starts a world whose only root runs one of the program's tests, and gives that object too.
    pub fn start_test(
        program: &'static Program,
        test: &Test,
        settings: Settings,
        options: Options,
    ) -> Result<(Simulation, Ref), StartError> {
        let mut world = Simulation::empty(program, settings, options)?;
        let root = world.first_frame(|_, cx| (test.create)(cx))?;
        Ok((world, root))
    }

    /// Brings back the world whose [`Simulation::image`] this is.
    pub(crate) fn from_image(
        program: &'static Program,
        settings: Settings,
        options: Options,
        image: &[u8],
    ) -> Result<Simulation, StartError> {
        let mut world = Simulation::empty(program, settings, options)?;
        world.with_stack(|world| world.store.read_image(image)).map_err(StartError::Malformed)?;
        Ok(world)
    }

    /// A world that has its constants, and no objects.
    pub(crate) fn empty(
        program: &'static Program,
        settings: Settings,
        options: Options,
    ) -> Result<Simulation, StartError> {
        check(program, &settings)?;
        let store = Store::new(program, settings.limits, options.history);
        let mut world = Simulation { engine: Engine::new(&store, options), store, settings, stopped: None };
        let computed = world.with_stack(|world| world.engine.compute_constants(&mut world.store, &world.settings));
        computed.map_err(|fault| StartError::Fault { fault: Box::new(fault), outputs: Vec::new() })?;
        match world.store.globals.fps() {
            1..=1000 => Ok(world),
            fps => Err(StartError::FrameRate(fps)),
        }
    }

    fn first_frame<T: Send>(
        &mut self,
        populate: impl FnOnce(&dyn Globals, &mut Cx<'_>) -> Result<T, Trap> + Send,
    ) -> Result<T, StartError> {
        let outcome =
            self.with_stack(|world| world.engine.first_frame(&mut world.store, world.settings.seed, populate));
        outcome.map_err(|TooManyObjects| StartError::Stopped(self.too_many_objects()))?.map_err(|fault| {
            StartError::Fault { fault: Box::new(fault), outputs: std::mem::take(&mut self.engine.outputs) }
        })
    }

    /// Runs the next frame, and gives what came out of it.
    pub fn step(&mut self, inputs: &[Input]) -> Result<&[Output], Stopped> {
        self.step_in_halves(inputs, |_, _| {})
    }

    /// Calls `between` when the objects have run, while readers would still see the last frame.
    pub(crate) fn step_in_halves(
        &mut self,
        inputs: &[Input],
        between: impl FnOnce(&mut Store, &mut Engine) + Send,
    ) -> Result<&[Output], Stopped> {
        self.check_whole()?;
        if self.frame() == LAST_FRAME {
            return Err(Stopped::OutOfFrames);
        }
        let outcome = self.with_stack(|Simulation { store, engine, .. }| {
            let outcome = engine.run(store, inputs);
            between(store, engine);
            engine.commit(store);
            outcome
        });
        if outcome.is_err() {
            // Which births failed depends on the threads, so nothing of this frame may be seen.
            self.engine.outputs.clear();
            self.stopped = Some(self.too_many_objects());
        }
        self.check_whole().map(|()| self.outputs())
    }

    /// Passes over up to `most` frames in which nothing would happen, at no cost. Gives their number.
    pub fn skip_idle_frames(&mut self, most: u64) -> u64 {
        let last_idle = self.next_busy_frame().map_or(LAST_FRAME, |frame| frame - 1);
        let settled = self.store.leaving.is_empty() && self.stopped.is_none();
        let count = if settled { most.min(last_idle - self.frame()) } else { 0 };
        if count > 0 {
            self.store.history.open_frames(count, &mut self.store.directory);
            self.store.frame += count;
            self.engine.outputs.clear();
        }
        count
    }

    /// Undoes the last `frames` frames. [`Options::history`] says how many can be undone.
    pub fn rewind(&mut self, frames: usize) -> Result<(), RewindError> {
        let available = self.store.history.len();
        if frames > available {
            return Err(RewindError { available });
        }
        if frames > 0 {
            self.with_stack(|world| world.store.rewind(frames));
            self.engine.outputs.clear();
            self.stopped = None;
        }
        Ok(())
    }

    /// The number of the last frame that has run.
    pub fn frame(&self) -> u64 {
        self.store.frame
    }

    /// What came out of the last frame, by running object in object order and then in program order.
    pub fn outputs(&self) -> &[Output] {
        &self.engine.outputs
    }

    /// The next frame in which an object runs. With none, nothing can happen any more unless an input comes.
    pub fn next_busy_frame(&self) -> Option<u64> {
        self.store.schedule.next_frame(self.frame())
    }

    /// A hash of every object's whole state. It costs only what has changed since the last call, and does not
    /// depend on threads, memory layout or whether the world was just loaded.
    pub fn hash(&mut self) -> u64 {
        self.with_stack(|world| world.store.hash())
    }

    /// Whether its last frame is incomplete, so that it can only be rewound.
    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// How many objects are alive.
    pub fn population(&self) -> usize {
        self.store.directory.alive()
    }

    /// The name of each class, and how many of its objects are alive.
    pub fn population_by_class(&self) -> Vec<(&'static str, usize)> {
        let classes = (0..).zip(self.program().schema().classes).filter(|(_, class)| class.kind != ClassKind::Test);
        classes.map(|(number, class)| (class.name, self.store.directory.alive_in(number))).collect()
    }

    /// The players that have joined and not left, in order of name.
    pub fn players(&self) -> Vec<Client> {
        self.store.players.clients()
    }

    /// Whether an object is in a player's view for the next frame.
    pub fn sees(&self, who: &Client, id: Ref) -> bool {
        self.store.is_seen_by(who, id)
    }

    /// The objects that a player may send inputs to in the next frame, in object order.
    pub fn controls(&self, who: &Client) -> Vec<Ref> {
        self.store.players.controls_of(who)
    }

    /// Whether an object exists and has not ended.
    pub fn is_alive(&self, id: Ref) -> bool {
        self.store.directory.find_alive(id).is_some()
    }

    /// Every object that is alive or ended in the last frame, in object order.
    pub fn objects(&self) -> Vec<Ref> {
        self.store.objects_in_order()
    }

    /// The whole state of an object that is alive or ended in the last frame.
    pub fn inspect(&self, id: Ref) -> Option<Object> {
        let held = self.store.directory.find(id).filter(|&handle| self.store.directory.status(handle).is_held());
        held.map(|handle| self.read_with_stack(|store| store.inspect(handle)))
    }

    /// An event, or any other record, as NSL prints it.
    pub fn describe(&self, record: &Parcel) -> String {
        self.store.rules.describe(record)
    }

    /// The program that it runs.
    pub fn program(&self) -> &'static Program {
        self.store.program
    }

    /// What it was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The value of `FPS`.
    pub fn fps(&self) -> u32 {
        self.store.globals.fps() as u32
    }

    /// How many threads may run objects.
    pub fn threads(&self) -> usize {
        self.engine.threads()
    }

    /// The canonical bytes of its frame number and objects.
    pub(crate) fn image(&self) -> Result<Vec<u8>, Stopped> {
        self.check_whole().map(|()| self.read_with_stack(Store::write_image))
    }

    /// Exchanges all its state for that of an image.
    pub(crate) fn replace_image(&mut self, image: &[u8]) -> Result<(), Malformed> {
        self.engine.outputs.clear();
        self.stopped = None;
        self.with_stack(|world| {
            world.store.clear();
            world.store.read_image(image)
        })
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn parts(&mut self) -> (&mut Store, &mut Engine) {
        (&mut self.store, &mut self.engine)
    }

    fn check_whole(&self) -> Result<(), Stopped> {
        self.stopped.map_or(Ok(()), Err)
    }

    fn too_many_objects(&self) -> Stopped {
        Stopped::TooManyObjects { frame: self.frame(), limit: self.settings.limits.objects }
    }

    fn with_stack<T: Send>(&mut self, work: impl FnOnce(&mut Simulation) -> T + Send) -> T {
        with_deep_stack(self.store.stack_depth(), || work(self))
    }

    /// Suspended calls nest as deeply as running ones.
    fn read_with_stack<T: Send>(&self, work: impl FnOnce(&Store) -> T + Send) -> T {
        with_deep_stack(self.store.stack_depth(), || work(&self.store))
    }
}

fn check(program: &Program, settings: &Settings) -> Result<(), StartError> {
    if settings.limits.depth > Limits::DEEPEST {
        return Err(StartError::DepthLimit(settings.limits.depth));
    }
    for (name, value) in &settings.params {
        match program.params().iter().find(|Field(param, _)| param == name) {
            None => return Err(StartError::UnknownParam(name.clone())),
            Some(Field(_, ty)) if *ty != value.ty() => return Err(StartError::ParamType(name.clone())),
            Some(_) => {}
        }
    }
    Ok(())
}

impl fmt::Debug for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Simulation({}, frame {}, {} objects)", self.program().name(), self.frame(), self.population())
    }
}
