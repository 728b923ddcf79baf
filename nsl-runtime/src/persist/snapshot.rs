//! A world between two frames, as bytes.

use super::container::Section;
use super::{FileKind, LoadError, description};
use crate::error::Stopped;
use crate::program::Program;
use crate::settings::{Options, Settings};
use crate::simulation::Simulation;

/// The bytes of a snapshot, checked but not yet made into a world.
#[derive(Debug)]
pub struct Snapshot<'a> {
    program: &'static Program,
    settings: Settings,
    image: &'a [u8],
}

impl<'a> Snapshot<'a> {
    /// Checks that the bytes are a whole snapshot of this program.
    pub fn read(program: &'static Program, bytes: &'a [u8]) -> Result<Snapshot<'a>, LoadError> {
        let (mut from, settings) = description::open(FileKind::Snapshot, program, bytes)?;
        let image = from.expect(Section::STATE)?;
        from.expect(Section::END)?;
        Ok(Snapshot { program, settings, image })
    }

    /// What the world was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Brings the world back.
    pub fn load(&self, options: Options) -> Result<Simulation, LoadError> {
        Ok(Simulation::from_image(self.program, self.settings.clone(), options, self.image)?)
    }
}

/// The state in a snapshot without the description around it, for going back to within one process.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    fingerprint: u128,
    image: Vec<u8>,
}

impl Checkpoint {
    /// How much memory it takes.
    pub fn bytes(&self) -> usize {
        self.image.capacity()
    }
}

impl Simulation {
    /// The bytes of a snapshot. Equal worlds give equal bytes.
    pub fn save(&self) -> Result<Vec<u8>, Stopped> {
        let mut out = description::begin(FileKind::Snapshot, self.program(), self.settings());
        out.section(Section::STATE, &self.image()?);
        out.section(Section::END, &[]);
        Ok(out.bytes)
    }

    /// Brings back a world that was [saved](Simulation::save), with the settings that it had.
    pub fn load(program: &'static Program, bytes: &[u8], options: Options) -> Result<Simulation, LoadError> {
        Snapshot::read(program, bytes)?.load(options)
    }

    /// Keeps the present state.
    pub fn checkpoint(&self) -> Result<Checkpoint, Stopped> {
        let mut image = self.image()?;
        image.shrink_to_fit();
        Ok(Checkpoint { fingerprint: self.program().fingerprint(), image })
    }

    /// Takes on the state of a checkpoint and forgets its history. Unlike loading, this keeps threads and constants.
    ///
    /// # Panics
    ///
    /// If the checkpoint is from another program, or holds deeper calls than this world's limit allows.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        assert_eq!(checkpoint.fingerprint, self.program().fingerprint(), "the checkpoint is from another program");
        self.replace_image(&checkpoint.image).expect("a world reads what its program wrote");
    }
}
