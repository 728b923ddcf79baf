//! One region of a world.

use nsl_std::Str;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::border::Place;
use crate::codec::{Malformed, Reader, Writer};
use crate::error::StartError;
use crate::program::Program;
use crate::settings::{Options, Settings};
use crate::step::{Engine, Threads, with_deep_stack};
use crate::store::Store;

pub(crate) struct Region {
    pub store: Store,
    pub engine: Engine,
    /// The frame at whose end it was made, unless it was there from the start. Rewinding that frame unmakes it.
    pub founded: u64,
}

impl Region {
    /// A region that has its constants, and no objects.
    pub fn new(
        program: &'static Program,
        settings: &Settings,
        options: Options,
        place: Place,
        threads: Threads,
    ) -> Result<Region, StartError> {
        let mut store = Store::new(program, settings.limits, options.history, place);
        let mut engine = Engine::new(&store, options, threads);
        let computed = with_deep_stack(store.stack_depth(), || engine.compute_constants(&mut store, settings));
        computed.map_err(|fault| StartError::Fault { fault: Box::new(fault), outputs: Vec::new() })?;
        match store.globals.fps() {
            1..=1000 => Ok(Region { store, engine, founded: 0 }),
            fps => Err(StartError::FrameRate(fps)),
        }
    }

    pub fn place(&self) -> &Place {
        &self.store.rules.place
    }

    pub fn name(&self) -> &Str {
        &self.place().name
    }

    /// Its share of the world's hash.
    pub fn hash(&mut self) -> u64 {
        let hash = self.store.hash().wrapping_add(self.store.border.hash());
        if self.place().is_main() { hash } else { xxh3_64_with_seed(self.name().as_bytes(), hash) }
    }

    pub fn write(&self, out: &mut Writer) {
        out.blob(&self.store.write_image());
        self.store.border.write(out);
    }

    /// What writes it later, as it is now.
    pub fn defer_writing(&self) -> impl FnOnce(&mut Writer) + Send + use<> {
        let (image, mut border) = (self.store.defer_image(), Writer::default());
        self.store.border.write(&mut border);
        move |out| {
            out.blob(&image());
            out.bytes.append(&mut border.bytes);
        }
    }

    /// Exchanges all its state for what [`Region::write`] gave.
    pub fn read(&mut self, from: &mut Reader<'_>) -> Result<(), Malformed> {
        self.founded = 0;
        self.engine.outputs.clear();
        // The objects come back in object order, in which a frame can take many times as long.
        self.engine.frames_until_regrouping = 0;
        self.store.clear();
        self.store.read_image(from.blob()?)?;
        self.store.border.read(from)
    }
}
