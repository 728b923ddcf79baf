//! On a server, notes which objects each running object reads, so that its clients can be sent them.

use std::ops::Range;

use crate::id::{Handle, Ref};
use crate::object::{Directory, Numbering};

/// One object that was looked at. It is small because every client walks those of its objects in every frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Read(u32);

impl Read {
    /// The object's number in the frame's [`Numbering`].
    #[inline]
    pub fn number(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// If not, it was only asked whether the object is alive.
    #[inline]
    pub fn is_of_fields(self) -> bool {
        self.0 & 1 == 1
    }
}

/// What one object read in one frame, as places in a [`ReadLog`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub present: Range<u32>,
    pub absent: Range<u32>,
}

const RECENT: usize = 256;

/// The reads of a lane's objects. Most repeats by one object are left out.
#[derive(Default)]
pub(crate) struct ReadLog {
    pub present: Vec<Read>,
    /// Objects that had gone.
    pub absent: Vec<Ref>,
    /// Each object that read anything, by slot.
    pub readers: Vec<(u32, Reading)>,
    /// Where the running object's reads begin.
    start: (u32, u32),
    numbering: Numbering,
    /// By its last bits, a read and where its reader's began. Set while reads are logged.
    recent: Option<Box<[u64; RECENT]>>,
}

impl ReadLog {
    /// Empties the log. It is filled if there is a directory to number the objects by.
    pub fn reset(&mut self, directory: Option<&Directory>) {
        self.present.clear();
        self.absent.clear();
        self.readers.clear();
        self.start = (0, 0);
        let Some(directory) = directory else { return self.recent = None };
        self.numbering.fit(directory);
        self.recent.get_or_insert_with(|| Box::new([0; RECENT])).fill(u64::MAX);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.recent.is_some()
    }

    #[inline]
    pub fn note(&mut self, handle: Handle, is_of_fields: bool) {
        let Some(recent) = &mut self.recent else { return };
        let read = (self.numbering.of(handle) as u32) << 1 | u32::from(is_of_fields);
        let entry = u64::from(self.start.0) << 32 | u64::from(read);
        let is_repeat = std::mem::replace(&mut recent[read as usize % RECENT], entry) == entry;
        // Whether it is a repeat is too irregular to branch on.
        self.present.push(Read(read));
        self.present.truncate(self.present.len() - usize::from(is_repeat));
    }

    pub fn note_absent(&mut self, id: Ref) {
        if self.is_on() && self.absent[self.start.1 as usize..].last() != Some(&id) {
            self.absent.push(id);
        }
    }

    /// Marks the reads since the last call as those of the object in this slot.
    pub fn sign(&mut self, slot: u32) {
        let end = (self.present.len() as u32, self.absent.len() as u32);
        if end != self.start {
            self.readers.push((slot, Reading { present: self.start.0..end.0, absent: self.start.1..end.1 }));
            self.start = end;
        }
    }
}
