//! The frames of a replay, to be read in any order.

use super::LoadError;
use super::container::SectionReader;
use super::frames::Recorded;
use crate::input::Input;
use crate::program::Program;

/// The inputs and the hash of each whole frame of a replay.
#[derive(Debug)]
pub struct Tape<'a> {
    program: &'static Program,
    /// The start, and then each frame that has inputs or another hash than the one before it.
    entries: Vec<Entry<'a>>,
    last_frame: u64,
    ending: Ending,
}

#[derive(Debug)]
struct Entry<'a> {
    frame: u64,
    hash: u64,
    inputs: &'a [u8],
}

/// What follows the last whole frame of a replay.
#[derive(Debug)]
pub enum Ending {
    /// Its end.
    Whole,
    /// A frame that passed the limit on objects.
    Stopped,
    /// Bytes that cannot be read, or too few.
    Unreadable(LoadError),
}

impl<'a> Tape<'a> {
    /// Reads the sections that follow a start with this frame and hash.
    pub(super) fn read(program: &'static Program, frame: u64, hash: u64, sections: SectionReader<'a>) -> Tape<'a> {
        let entries = vec![Entry { frame, hash, inputs: &[] }];
        let mut tape = Tape { program, entries, last_frame: frame, ending: Ending::Whole };
        tape.ending = tape.add_frames(sections).unwrap_or_else(Ending::Unreadable);
        tape
    }

    fn add_frames(&mut self, mut sections: SectionReader<'a>) -> Result<Ending, LoadError> {
        loop {
            match Recorded::read(&mut sections, self.last_frame)? {
                Recorded::End => return Ok(Ending::Whole),
                Recorded::Stopped { .. } => return Ok(Ending::Stopped),
                Recorded::Unchanged(count) => self.last_frame += count,
                Recorded::Frame { hash, inputs } => {
                    Input::read_all(inputs, self.program)?;
                    self.last_frame += 1;
                    self.entries.push(Entry { frame: self.last_frame, hash, inputs });
                }
            }
        }
    }

    /// The frame at whose end the recording began.
    pub fn first_frame(&self) -> u64 {
        self.entries[0].frame
    }

    /// The last whole frame.
    pub fn last_frame(&self) -> u64 {
        self.last_frame
    }

    /// What follows that.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// The inputs of a frame.
    pub fn inputs(&self, frame: u64) -> Vec<Input> {
        let place = self.place(frame);
        if place == 0 || self.entries[place].frame != frame {
            return Vec::new();
        }
        Input::read_all(self.entries[place].inputs, self.program).expect("they were read once already")
    }

    /// The hash that the world had after a frame.
    pub fn hash(&self, frame: u64) -> u64 {
        self.entries[self.place(frame)].hash
    }

    /// The first frame after this one that has inputs or another hash.
    pub fn next_change(&self, frame: u64) -> Option<u64> {
        self.entries.get(self.place(frame) + 1).map(|entry| entry.frame)
    }

    /// The first frame that both have, and whose hashes differ.
    pub fn first_difference(&self, other: &Tape<'_>) -> Option<u64> {
        let first = self.first_frame().max(other.first_frame());
        let next = |&frame: &u64| self.next_change(frame).into_iter().chain(other.next_change(frame)).min();
        let frames = std::iter::successors(Some(first), next);
        let mut shared = frames.take_while(|&frame| frame <= self.last_frame.min(other.last_frame));
        shared.find(|&frame| self.hash(frame) != other.hash(frame))
    }

    fn place(&self, frame: u64) -> usize {
        self.entries.partition_point(|entry| entry.frame <= frame).saturating_sub(1)
    }
}
