//! Runs a replay again.

use super::container::{OUT_OF_ORDER, Section, SectionReader};
use super::envelope::unpack;
use super::frames::Recorded;
use super::{FileKind, LoadError, PlayError, Tape, description};

use crate::input::Input;
use crate::program::Program;
use crate::settings::{Options, Settings};
use crate::simulation::Simulation;

/// The bytes of a replay, checked as far as its start.
#[derive(Debug)]
pub struct Replay<'a> {
    program: &'static Program,
    settings: Settings,
    start: Start<'a>,
    frames: SectionReader<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Start<'a> {
    Fresh { hash: u64 },
    Image(&'a [u8]),
}

impl<'a> Replay<'a> {
    /// Checks that the bytes begin a replay of this program.
    pub fn read(program: &'static Program, bytes: &'a [u8]) -> Result<Replay<'a>, LoadError> {
        let (mut frames, settings) = description::open(FileKind::Replay, program, bytes)?;
        let start = match frames.next()? {
            (Section::FRESH_START, contents) => Start::Fresh { hash: unpack(contents)? },
            (Section::STATE, image) => Start::Image(image),
            _ => return Err(OUT_OF_ORDER.into()),
        };
        Ok(Replay { program, settings, start, frames })
    }

    /// What the world was started with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Sets the world up as it was when the recording began. If that ran frame 0, the world has its outputs.
    pub fn play(&self, options: Options) -> Result<Player<'a>, PlayError> {
        let (program, settings) = (self.program, self.settings.clone());
        let started = match self.start {
            Start::Fresh { .. } => Simulation::start(program, settings, options),
            Start::Image(image) => Simulation::from_image(program, settings, options, image),
        };
        let mut world = started.map_err(LoadError::from)?;
        let hash = if let Start::Fresh { hash } = self.start { hash } else { world.hash() };
        let mut player = Player { world, frames: self.frames.clone(), hash, unchanged: 0, ended: false };
        player.check(Some(hash), true)?;
        Ok(player)
    }

    /// Like [`Replay::play`], for a caller that runs the frames itself, in any order.
    pub fn open(&self, options: Options) -> Result<(Simulation, Tape<'a>), PlayError> {
        let Player { world, frames, hash, .. } = self.play(options)?;
        let tape = Tape::read(self.program, world.frame(), hash, frames);
        Ok((world, tape))
    }
}

/// A world that follows a replay.
#[derive(Debug)]
pub struct Player<'a> {
    world: Simulation,
    frames: SectionReader<'a>,
    /// The last recorded hash.
    hash: u64,
    /// How many more frames keep that hash.
    unchanged: u64,
    ended: bool,
}

/// What [`Player::advance`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Played {
    /// It ran one frame, whose outputs the world has, or passed over idle ones.
    Frames,
    /// Nothing: the replay is over.
    End,
}

impl Player<'_> {
    /// The world, as far as it has been played.
    pub fn world(&self) -> &Simulation {
        &self.world
    }

    /// Gives up playing, and keeps the world.
    pub fn into_world(self) -> Simulation {
        self.world
    }

    /// Plays the next frame, or the next run of idle frames, and checks the hash.
    pub fn advance(&mut self) -> Result<Played, PlayError> {
        while self.unchanged == 0 && !self.ended {
            match Recorded::read(&mut self.frames, self.world.frame())? {
                Recorded::End => self.ended = true,
                Recorded::Unchanged(count) => self.unchanged = count,
                Recorded::Frame { hash, inputs } => {
                    self.hash = hash;
                    return self.step(&Input::read_all(inputs, self.world.program())?, Some(hash));
                }
                Recorded::Stopped { inputs } => {
                    return self.step(&Input::read_all(inputs, self.world.program())?, None);
                }
            }
        }
        if self.ended {
            return Ok(Played::End);
        }
        let skipped = self.world.skip_idle_frames(self.unchanged);
        self.unchanged -= skipped.max(1);
        if skipped == 0 { self.step(&[], Some(self.hash)) } else { Ok(Played::Frames) }
    }

    fn step(&mut self, inputs: &[Input], recorded: Option<u64>) -> Result<Played, PlayError> {
        let stopped = self.world.step(inputs).err();
        self.check(recorded, stopped.is_none())?;
        stopped.map_or(Ok(Played::Frames), |stopped| Err(PlayError::Stopped(stopped)))
    }

    fn check(&mut self, recorded: Option<u64>, is_whole: bool) -> Result<(), PlayError> {
        let computed = is_whole.then(|| self.world.hash());
        if computed == recorded {
            return Ok(());
        }
        Err(PlayError::Diverged { frame: self.world.frame(), recorded, computed })
    }
}
