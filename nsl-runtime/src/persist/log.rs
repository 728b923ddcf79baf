//! A server's input log. Unlike a replay it has no start and no hashes, so a frame costs only its inputs.

use xxhash_rust::xxh3::xxh3_64;

use super::container::{BAD_CHECKSUM, OUT_OF_ORDER, Section, SectionReader, SectionWriter};
use super::envelope::{Unpacker, pack, unpack};
use super::{FORMAT_VERSION, FileKind, LoadError};
use crate::codec::{Malformed, Writer};
use crate::id::Ref;
use crate::input::Input;
use crate::simulation::Simulation;
use crate::step::with_deep_stack;

/// A log ends with the hashes of at most this many objects, or of fewer that fill [`SAMPLE_BYTES`].
const SAMPLE_OBJECTS: usize = 64;
const SAMPLE_BYTES: usize = 64 << 10;

/// Turns frames into the bytes of a log.
#[derive(Debug)]
pub struct LogWriter {
    out: SectionWriter,
    frame: u64,
}

impl LogWriter {
    /// Begins a log of the frames that follow the world's last.
    pub fn after(world: &Simulation) -> LogWriter {
        let mut out = SectionWriter::new(FileKind::Log, FORMAT_VERSION, world.program().fingerprint());
        out.section(Section::LOG_START, &pack(world.frame()));
        LogWriter { out, frame: world.frame() }
    }

    /// Notes the frame that has just run with `inputs`.
    ///
    /// # Panics
    ///
    /// If that is not the frame after the one noted last.
    pub fn record(&mut self, world: &Simulation, inputs: &[Input]) {
        self.frame += 1;
        assert_eq!(world.frame(), self.frame, "a log has every frame");
        self.out.section(Section::LOGGED_FRAME, &pack((world.population() as u64, Input::write_all(inputs))));
    }

    /// The last frame that it has noted.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The bytes that follow those taken before.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.out.bytes)
    }

    /// The last bytes, with a sample of the world by which a reader can tell that it has arrived at the same one.
    pub fn finish(mut self, world: &Simulation) -> Vec<u8> {
        self.out.section(Section::SAMPLE, &with_deep_stack(world.store().stack_depth(), || take_sample(world)));
        self.out.section(Section::END, &[]);
        self.out.bytes
    }
}

/// Brings a world forward through a log.
#[derive(Debug)]
pub struct LogReader<'a> {
    sections: SectionReader<'a>,
    length: usize,
}

/// What [`LogReader::advance`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogEntry {
    /// A frame, which has now run.
    Frame,
    /// The end.
    End,
    /// The log stops without an end, or in a write that was not finished: nothing sound follows.
    Torn,
    /// The world is not the one that wrote the log.
    Diverged,
}

impl<'a> LogReader<'a> {
    /// Checks that the bytes begin a log that leads on from this world's last frame.
    pub fn open(world: &Simulation, bytes: &'a [u8]) -> Result<LogReader<'a>, LoadError> {
        let (mut sections, fingerprint) = SectionReader::open(FileKind::Log, bytes)?;
        if fingerprint != world.program().fingerprint() {
            return Err(Malformed("the frames of another program").into());
        } else if unpack::<u64>(sections.expect(Section::LOG_START)?)? != world.frame() {
            return Err(Malformed("frames that begin elsewhere").into());
        }
        Ok(LogReader { sections, length: bytes.len() })
    }

    /// How many bytes have been found sound.
    pub fn position(&self) -> usize {
        self.length - self.sections.remaining()
    }

    /// Runs the next frame, if there is one.
    pub fn advance(&mut self, world: &mut Simulation) -> Result<LogEntry, LoadError> {
        let mut rest = self.sections.clone();
        let (section, contents) = match rest.next() {
            Err(LoadError::CutShort) => return Ok(LogEntry::Torn),
            Err(LoadError::Damaged(BAD_CHECKSUM)) if !self.sections.has_later_section() => return Ok(LogEntry::Torn),
            next => next?,
        };
        self.sections = rest;
        match section {
            Section::LOGGED_FRAME => {
                let (population, inputs): (u64, &[u8]) = unpack(contents)?;
                let ran = world.step(&Input::read_all(inputs, world.program())?).is_ok();
                Ok(if ran && world.population() as u64 == population { LogEntry::Frame } else { LogEntry::Diverged })
            }
            Section::SAMPLE => {
                let agrees = with_deep_stack(world.store().stack_depth(), || agrees_with_sample(world, contents))?;
                if agrees { self.advance_to_end() } else { Ok(LogEntry::Diverged) }
            }
            _ => Err(OUT_OF_ORDER.into()),
        }
    }

    fn advance_to_end(&mut self) -> Result<LogEntry, LoadError> {
        match self.sections.clone().expect(Section::END) {
            Ok(_) => Ok(LogEntry::End),
            Err(LoadError::CutShort | LoadError::Damaged(BAD_CHECKSUM)) => Ok(LogEntry::Torn),
            Err(error) => Err(error),
        }
    }
}

/// Objects of every class, from places that change with the frame. The cost does not grow with their number.
fn take_sample(world: &Simulation) -> Vec<u8> {
    let classes = || world.stores().flat_map(|store| (0..store.classes.len()).map(move |class| (store, class)));
    let rounds = (0..SAMPLE_OBJECTS).flat_map(|round| classes().map(move |class| (round, class)));
    let chosen = rounds.filter_map(|(round, (store, class))| {
        let ids = store.directory.ids(class);
        let stride = (ids.len() / SAMPLE_OBJECTS).max(1);
        let id = *ids.get(round * stride + (world.frame() % stride as u64) as usize)?;
        (!id.is_null()).then_some(id)
    });
    let (mut sample, mut bytes_hashed) = (Vec::new(), 0);
    for id in chosen.take(SAMPLE_OBJECTS) {
        let state = state_of(world, id).unwrap_or_default();
        sample.extend(pack((id.to_bytes(), xxh3_64(&state))));
        bytes_hashed += state.len();
        if bytes_hashed >= SAMPLE_BYTES {
            break;
        }
    }
    sample
}

fn agrees_with_sample(world: &Simulation, sample: &[u8]) -> Result<bool, Malformed> {
    let mut from = Unpacker(sample);
    while !from.0.is_empty() {
        let (id, hash) = from.take()?;
        let id = Some(Ref::from_bytes(id)).filter(|id| !id.is_null());
        if id.and_then(|id| state_of(world, id)).map(|state| xxh3_64(&state)) != Some(hash) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn state_of(world: &Simulation, id: Ref) -> Option<Vec<u8>> {
    let (store, mut out) = (world.store_of(id)?, Writer::default());
    store.write_object(store.directory.find(id)?, &mut out);
    Some(out.bytes)
}
