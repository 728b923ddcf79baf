//! On a server, notes which objects each running object reads, so that its clients can be sent them.

use std::ops::Range;

use crate::id::{Handle, Ref};

/// One object that was looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Read {
    slot: u32,
    class: u16,
    /// If not, only whether it is alive.
    pub of_fields: bool,
}

impl Read {
    pub fn handle(self) -> Handle {
        Handle { class: self.class, slot: self.slot }
    }
}

/// What one object read in one frame, as places in a [`ReadLog`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub present: Range<u32>,
    pub absent: Range<u32>,
}

const RECENT: usize = 512;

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
    /// By a hash of a read, where it was last put in `present`. Empty while nothing is logged.
    recent: Vec<u32>,
}

impl ReadLog {
    /// Empties the log, and says whether it is to be filled.
    pub fn reset(&mut self, is_on: bool) {
        self.present.clear();
        self.absent.clear();
        self.readers.clear();
        self.start = (0, 0);
        self.recent.resize(if is_on { RECENT } else { 0 }, 0);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        !self.recent.is_empty()
    }

    #[inline]
    pub fn note(&mut self, Handle { class, slot }: Handle, of_fields: bool) {
        let read = Read { slot, class, of_fields };
        let hash = (slot ^ u32::from(class) << 20 ^ u32::from(of_fields) << 31).wrapping_mul(0x9e37_79b9);
        let Some(place) = self.recent.get_mut((hash >> (u32::BITS - RECENT.ilog2())) as usize) else { return };
        if *place < self.start.0 || self.present.get(*place as usize) != Some(&read) {
            *place = self.present.len() as u32;
            self.present.push(read);
        }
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
