//! How a world and its regions begin.

use super::Simulation;
use crate::border::Place;
use crate::error::StartError;
use crate::exec::{Cx, Globals, Trap};
use crate::id::Ref;
use crate::program::{Program, Test};
use crate::region::Region;
use crate::schema::Field;
use crate::settings::{Limits, Options, Settings};
use crate::step::{Threads, TooManyObjects};

impl Simulation {
    /// Computes the constants and runs frame 0.
    pub fn start(program: &'static Program, settings: Settings, options: Options) -> Result<Simulation, StartError> {
        let mut world = Simulation::empty(program, settings, options, Place::main())?;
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
        let mut world = Simulation::empty(program, settings, options, Place::main())?;
        let root = world.first_frame(|_, cx| (test.create)(cx))?;
        Ok((world, root))
    }

    /// A world of one region that has its constants, and no objects.
    pub(crate) fn empty(
        program: &'static Program,
        settings: Settings,
        options: Options,
        place: Place,
    ) -> Result<Simulation, StartError> {
        check(program, &settings)?;
        let threads = Threads::new(options.threads, settings.limits.depth);
        Ok(Simulation::of(Region::new(program, &settings, options, place, threads)?, settings, options))
    }

    /// An empty world of the same program and settings.
    pub(crate) fn empty_like(&self, place: Place) -> Simulation {
        Simulation::of(self.new_region(place), self.settings.clone(), self.options)
    }

    pub(super) fn of(region: Region, settings: Settings, options: Options) -> Simulation {
        Simulation { regions: vec![region], settings, options, outputs: Vec::new(), stopped: None }
    }

    pub(super) fn new_region(&self, place: Place) -> Region {
        let threads = self.regions[0].engine.threads().clone();
        let region = Region::new(self.program(), &self.settings, self.options, place, threads);
        region.expect("the constants come out as they did for the first region")
    }

    fn first_frame<T: Send>(
        &mut self,
        populate: impl FnOnce(&dyn Globals, &mut Cx<'_>) -> Result<T, Trap> + Send,
    ) -> Result<T, StartError> {
        let seed = self.settings.seed;
        let outcome = self.with_stack(|world| {
            let (store, engine) = world.parts();
            engine.first_frame(store, seed, populate)
        });
        outcome.map_err(|TooManyObjects| StartError::Stopped(self.too_many_objects()))?.map_err(|fault| {
            StartError::Fault { fault: Box::new(fault), outputs: std::mem::take(&mut self.parts().1.outputs) }
        })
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
