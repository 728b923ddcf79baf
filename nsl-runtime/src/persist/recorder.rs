//! Writes a replay.

use super::container::{Section, SectionWriter};
use super::envelope::pack;
use super::{FileKind, description};
use crate::error::Stopped;
use crate::input::Input;
use crate::simulation::Simulation;

/// Turns a world's start and frames into the bytes of a replay.
///
/// Call [`Recorder::record`] after every step, append [`Recorder::take_bytes`] to the replay as often as you like,
/// and end it with [`Recorder::finish`]. Without that end, it plays up to its last whole frame.
#[derive(Clone, Debug)]
pub struct Recorder {
    out: SectionWriter,
    frame: u64,
    hash: u64,
    /// How many frames up to `frame` changed nothing and are yet to be written.
    unchanged: u64,
}

impl Recorder {
    /// Begins with a world that has just been [started](Simulation::start). The replay runs frame 0 again.
    ///
    /// # Panics
    ///
    /// If the world is past frame 0.
    pub fn from_start(world: &mut Simulation) -> Recorder {
        assert_eq!(world.frame(), 0, "the world is past its start");
        let hash = world.hash();
        Recorder::new(world, Section::FRESH_START, &pack(hash))
    }

    /// Begins with a world in any frame. The replay holds its state.
    pub fn from_state(world: &mut Simulation) -> Result<Recorder, Stopped> {
        let image = world.image()?;
        Ok(Recorder::new(world, Section::STATE, &image))
    }

    fn new(world: &mut Simulation, start: Section, contents: &[u8]) -> Recorder {
        let mut out = description::begin(FileKind::Replay, world.program(), world.settings());
        out.section(start, contents);
        Recorder { out, frame: world.frame(), hash: world.hash(), unchanged: 0 }
    }

    /// Notes the frames since the last call: any that were skipped as idle, then at most one step with `inputs`.
    /// That may be a step which stopped the world.
    ///
    /// # Panics
    ///
    /// If the world was rewound to before the last call.
    pub fn record(&mut self, world: &mut Simulation, inputs: &[Input]) {
        let passed = world.frame().checked_sub(self.frame).expect("a recording only goes forward");
        if passed == 0 {
            return;
        }
        self.frame = world.frame();
        let hash = (!world.is_stopped()).then(|| world.hash());
        if inputs.is_empty() && hash == Some(self.hash) {
            self.unchanged += passed;
            return;
        }
        self.unchanged += passed - 1;
        self.write_unchanged();
        let inputs = Input::write_all(inputs);
        match hash {
            Some(hash) => {
                self.hash = hash;
                self.out.section(Section::FRAME, &pack((hash, inputs)));
            }
            None => self.out.section(Section::STOPPED_FRAME, &pack(inputs)),
        }
    }

    /// The last frame that it has noted.
    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    /// The bytes that follow those taken before.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.out.bytes)
    }

    /// The last bytes.
    pub fn finish(mut self) -> Vec<u8> {
        self.write_unchanged();
        self.out.section(Section::END, &[]);
        self.out.bytes
    }

    fn write_unchanged(&mut self) {
        if self.unchanged > 0 {
            self.out.section(Section::UNCHANGED_FRAMES, &pack(std::mem::take(&mut self.unchanged)));
        }
    }
}
