//! Tables with an entry for each object of a store, which are emptied at no cost.

use crate::id::Handle;
use crate::object::Directory;

pub(super) struct SlotMap<T> {
    /// Where each class begins.
    starts: Vec<usize>,
    /// An entry counts if it has the present stamp.
    entries: Vec<(u32, T)>,
    stamp: u32,
}

impl<T> Default for SlotMap<T> {
    fn default() -> Self {
        SlotMap { starts: Vec::new(), entries: Vec::new(), stamp: 0 }
    }
}

impl<T: Clone + Default> SlotMap<T> {
    /// Empties it, and makes room for every slot that there is now.
    pub fn fit(&mut self, directory: &Directory) {
        self.starts.clear();
        let mut total = 0;
        for slots in directory.slots_by_class() {
            self.starts.push(total);
            total += slots;
        }
        self.entries.resize(total, Default::default());
        self.clear();
    }

    pub fn clear(&mut self) {
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.entries.fill(Default::default());
            1
        });
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&T> {
        let (stamp, value) = &self.entries[self.starts[handle.class()] + handle.slot()];
        (*stamp == self.stamp).then_some(value)
    }

    /// An entry that is not there is added with its default.
    #[inline]
    pub fn entry(&mut self, handle: Handle) -> &mut T {
        let entry = &mut self.entries[self.starts[handle.class()] + handle.slot()];
        if entry.0 != self.stamp {
            *entry = (self.stamp, T::default());
        }
        &mut entry.1
    }
}

/// What an object is to the client that is being worked on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Mark {
    #[default]
    Unknown,
    Held,
    /// Held, and found to be in the view still.
    Seen,
    /// Held, but not run by the client in this frame.
    Excused,
    /// Held until this frame.
    Leaving,
    Ghost,
    /// A ghost that was read in this frame.
    Read,
}

pub(super) type Marks = SlotMap<Mark>;

impl Marks {
    #[inline]
    pub fn of(&self, handle: Handle) -> Mark {
        self.get(handle).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_comes_back_when_the_stamp_wraps() {
        let (mut directory, mut marks) = (Directory::new(1), Marks::default());
        let handle = Handle { class: 0, slot: directory.claim(0) };
        directory.settle_claims(0);
        marks.fit(&directory);
        *marks.entry(handle) = Mark::Held;
        marks.stamp = u32::MAX;
        marks.clear();
        assert_eq!((marks.stamp, marks.of(handle)), (1, Mark::Unknown));
    }
}
