//! What each object is to the client that is being worked on.

use crate::exec::Read;
use crate::id::Handle;
use crate::object::{Directory, Numbering};

/// From `Ghost` on, the client has all that a read needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Unknown,
    /// Held until this frame.
    Leaving,
    Ghost,
    Held,
    /// Held, and found to be in the view still, or just let in.
    Seen,
    /// Held, but not run by the client in this frame.
    Excused,
}

const MARKS: [Mark; 6] = [Mark::Unknown, Mark::Leaving, Mark::Ghost, Mark::Held, Mark::Seen, Mark::Excused];
// Above the mark, an entry says how its object was read, and above that which client it is about.
const ASKED: u16 = 8;
const READ: u16 = 16;
const EPOCH: u16 = 32;

/// It has two bytes for an object, and is emptied at no cost.
#[derive(Default)]
pub(super) struct Marks {
    numbering: Numbering,
    entries: Vec<u16>,
    /// Any entry below this is an earlier client's.
    epoch: u16,
}

impl Marks {
    /// Makes room for every slot that there is now. It is to be cleared next.
    pub fn fit(&mut self, directory: &Directory) {
        self.entries.resize(self.numbering.fit(directory), 0);
    }

    pub fn clear(&mut self) {
        self.epoch = self.epoch.checked_add(EPOCH).unwrap_or_else(|| {
            self.entries.fill(0);
            EPOCH
        });
    }

    #[inline]
    pub fn of(&self, handle: Handle) -> Mark {
        MARKS[usize::from(self.bits(handle) % ASKED)]
    }

    /// Forgets how the object was read.
    #[inline]
    pub fn set(&mut self, handle: Handle, mark: Mark) {
        self.entries[self.numbering.of(handle)] = self.epoch + mark as u16;
    }

    /// Notes a read, unless the client lacks its object. The marks have the numbering of the reads.
    #[inline]
    pub fn try_note(&mut self, read: Read) -> bool {
        self.note_until_lacked(&mut [read].iter()).is_none()
    }

    /// Notes reads, and gives the first whose object the client lacks.
    #[inline]
    pub fn note_until_lacked(&mut self, reads: &mut std::slice::Iter<'_, Read>) -> Option<Read> {
        let (entries, least) = (&mut self.entries[..], self.epoch + Mark::Ghost as u16);
        reads.copied().find(|read| {
            let entry = &mut entries[read.number()];
            let is_lacked = *entry < least;
            if !is_lacked {
                *entry |= if read.is_of_fields() { READ } else { ASKED };
            }
            is_lacked
        })
    }

    #[inline]
    pub fn was_read(&self, handle: Handle) -> bool {
        self.bits(handle) & READ != 0
    }

    /// Whether some object asked if it is alive.
    pub fn was_asked(&self, handle: Handle) -> bool {
        self.bits(handle) & ASKED != 0
    }

    #[inline]
    fn bits(&self, handle: Handle) -> u16 {
        self.entries[self.numbering.of(handle)].saturating_sub(self.epoch)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mark_comes_back_when_the_epoch_wraps() {
        let (mut directory, mut marks) = (Directory::new(1), Marks::default());
        let handle = Handle { class: 0, slot: directory.claim(0) };
        directory.settle_claims(0);
        marks.fit(&directory);
        for round in 0..3 * (u16::MAX / EPOCH) {
            marks.clear();
            assert_eq!(marks.of(handle), Mark::Unknown);
            if round % 1000 == 7 {
                marks.set(handle, Mark::Excused);
                assert_eq!(marks.of(handle), Mark::Excused);
            }
        }
    }
}
