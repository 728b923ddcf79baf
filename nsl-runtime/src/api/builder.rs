//! What generated builders have in common.

use std::fmt;
use std::marker::PhantomData;

use super::{Script, World};
use crate::error::StartError;
use crate::persist::LoadError;
use crate::settings::{Options, ParamValue, Settings};
use crate::simulation::Simulation;

/// The inside of a generated builder, which adds a typed setter for each param.
pub struct Builder<S> {
    /// What decides what happens.
    pub settings: Settings,
    /// How it is run.
    pub options: Options,
    script: PhantomData<fn() -> S>,
}

impl<S: Script> Builder<S> {
    /// Sets a param, which the program has with this type.
    pub fn set(&mut self, name: &str, value: impl Into<ParamValue>) {
        self.settings.params.insert(name.to_owned(), value.into());
    }

    /// Runs frame 0.
    pub fn start(self) -> Result<World<S>, StartError> {
        Simulation::start(S::PROGRAM, self.settings, self.options).map(World::new)
    }

    /// Brings back a saved world, with the settings that it had.
    pub fn load(self, snapshot: &[u8]) -> Result<World<S>, LoadError> {
        Simulation::load(S::PROGRAM, snapshot, self.options).map(World::new)
    }
}

impl<S> Default for Builder<S> {
    fn default() -> Self {
        // Interpolation needs the frame before the last.
        let options = Options { history: 1, ..Options::default() };
        Builder { settings: Settings::default(), options, script: PhantomData }
    }
}

impl<S> Clone for Builder<S> {
    fn clone(&self) -> Self {
        Builder { settings: self.settings.clone(), ..*self }
    }
}

impl<S> fmt::Debug for Builder<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Builder").field("settings", &self.settings).field("options", &self.options).finish()
    }
}
