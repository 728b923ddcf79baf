//! A table with an entry for each object of a store, which is emptied at no cost.

use crate::cache::prefetch;
use crate::id::Handle;
use crate::object::{Directory, Numbering};

#[derive(Default)]
pub(super) struct SlotMap<T> {
    numbering: Numbering,
    /// An entry counts if it has the present stamp.
    entries: Vec<(u32, T)>,
    stamp: u32,
}

impl<T: Clone + Default> SlotMap<T> {
    /// Empties it, and makes room for every slot that there is now.
    pub fn fit(&mut self, directory: &Directory) {
        self.entries.resize(self.numbering.fit(directory), Default::default());
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.entries.fill(Default::default());
            1
        });
    }

    pub fn numbering(&self) -> &Numbering {
        &self.numbering
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&T> {
        let (stamp, value) = &self.entries[self.numbering.of(handle)];
        (*stamp == self.stamp).then_some(value)
    }

    /// The object need not have had a slot when the map was fitted.
    #[inline]
    pub fn prefetch(&self, handle: Handle) {
        self.entries.get(self.numbering.of(handle)).into_iter().for_each(prefetch);
    }

    /// An entry that is not there is added with its default.
    #[inline]
    pub fn entry(&mut self, handle: Handle) -> &mut T {
        let entry = &mut self.entries[self.numbering.of(handle)];
        if entry.0 != self.stamp {
            *entry = (self.stamp, T::default());
        }
        &mut entry.1
    }
}

/// A set of objects, small enough to stay in the cache while every client looks its own up.
#[derive(Default)]
pub(super) struct SlotSet {
    numbering: Numbering,
    words: Vec<u64>,
}

impl SlotSet {
    /// Empties it, and makes room for every slot that there is now.
    pub fn fit(&mut self, directory: &Directory) {
        self.words.clear();
        self.words.resize(self.numbering.fit(directory).div_ceil(64), 0);
    }

    #[inline]
    pub fn has(&self, handle: Handle) -> bool {
        let number = self.numbering.of(handle);
        self.words[number / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub fn add(&mut self, handle: Handle) {
        let number = self.numbering.of(handle);
        self.words[number / 64] |= 1 << (number % 64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_comes_back_when_the_stamp_wraps() {
        let (mut directory, mut map) = (Directory::new(1), SlotMap::<u8>::default());
        let handle = Handle { class: 0, slot: directory.claim(0) };
        directory.settle_claims(0);
        map.fit(&directory);
        *map.entry(handle) = 7;
        map.stamp = u32::MAX;
        map.fit(&directory);
        assert_eq!((map.stamp, map.get(handle)), (1, None));
    }
}
