//! A world between two frames, as bytes.

use super::container::Section;
use super::{FileKind, LoadError, description};
use crate::error::Stopped;
use crate::program::Program;
use crate::settings::{Options, Settings};
use crate::simulation::Simulation;
use crate::store::Store;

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

fn snapshot(program: &Program, settings: &Settings, image: &[u8]) -> Vec<u8> {
    let mut out = description::begin(FileKind::Snapshot, program, settings);
    out.section(Section::STATE, image);
    out.section(Section::END, &[]);
    out.bytes
}

impl Simulation {
    /// The bytes of a snapshot. Equal worlds give equal bytes.
    pub fn save(&self) -> Result<Vec<u8>, Stopped> {
        Ok(snapshot(self.program(), self.settings(), &self.image()?))
    }

    /// What gives those bytes later, on any thread, whatever the world does meanwhile. It takes a shallow copy of each
    /// object, and so gives `None` for a world that is larger than about `most_objects`.
    pub fn save_later(&self, most_objects: usize) -> Result<Option<impl FnOnce() -> Vec<u8> + Send + use<>>, Stopped> {
        if self.stores().map(Store::size_of_copy).sum::<usize>() > most_objects {
            return Ok(None);
        }
        let (program, settings, image) = (self.program(), self.settings().clone(), self.defer_image()?);
        Ok(Some(move || snapshot(program, &settings, &image())))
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
