//! A table that keeps its own hash, and can undo its last frames.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeBounds;

use xxhash_rust::xxh3::xxh3_64;

use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;

pub(crate) struct Ledger<K, V> {
    entries: BTreeMap<K, V>,
    /// The sum of the entries' hashes.
    hash: u64,
    /// Each change, oldest first: its frame, its key and what was there before.
    undo: VecDeque<(u64, K, Option<V>)>,
    /// The present frame, if it can be undone.
    logged_frame: Option<u64>,
}

impl<K, V> Default for Ledger<K, V> {
    fn default() -> Self {
        Ledger { entries: BTreeMap::new(), hash: 0, undo: VecDeque::new(), logged_frame: None }
    }
}

impl<K: Data + Ord + Clone, V: Data + Clone> Ledger<K, V> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.entries.get(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.entries.iter()
    }

    pub fn range(&self, keys: impl RangeBounds<K>) -> impl Iterator<Item = (&K, &V)> {
        self.entries.range(keys)
    }

    pub fn insert(&mut self, key: K, value: V) {
        let old = self.set(&key, Some(value));
        self.undo.extend(self.logged_frame.map(|frame| (frame, key, old)));
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let old = self.set(key, None)?;
        self.undo.extend(self.logged_frame.map(|frame| (frame, key.clone(), Some(old.clone()))));
        Some(old)
    }

    /// Removes the entries that are `wanted`, and gives them in order.
    pub fn take(&mut self, wanted: impl Fn(&K, &V) -> bool) -> Vec<(K, V)> {
        let keys = self.iter().filter(|(key, value)| wanted(key, value)).map(|(key, _)| key.clone()).collect();
        self.take_keys(keys)
    }

    pub fn take_keys(&mut self, keys: Vec<K>) -> Vec<(K, V)> {
        keys.into_iter().filter_map(|key| self.remove(&key).map(|value| (key, value))).collect()
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn open_frame(&mut self, frame: u64, history: usize) {
        self.logged_frame = (history > 0).then_some(frame);
        while self.undo.pop_front_if(|(logged, ..)| frame - *logged >= history as u64).is_some() {}
    }

    pub(super) fn rewind_to(&mut self, frame: u64) {
        while let Some((_, key, old)) = self.undo.pop_back_if(|(logged, ..)| *logged > frame) {
            self.set(&key, old);
        }
    }

    pub(super) fn write(&self, out: &mut Writer) {
        out.sequence(self.entries.iter(), |(key, value), out| {
            key.write(out);
            value.write(out);
        });
    }

    pub(super) fn read(&mut self, from: &mut Reader<'_>) -> Result<(), Malformed> {
        Vec::<(K, V)>::read(from)?.into_iter().for_each(|(key, value)| _ = self.set(&key, Some(value)));
        Ok(())
    }

    fn set(&mut self, key: &K, value: Option<V>) -> Option<V> {
        let hash = |value: &V| {
            let mut out = Writer::with_room();
            key.write(&mut out);
            value.write(&mut out);
            xxh3_64(&out.bytes)
        };
        self.hash = self.hash.wrapping_add(value.as_ref().map_or(0, hash));
        let old = match value {
            Some(value) => self.entries.insert(key.clone(), value),
            None => self.entries.remove(key),
        };
        self.hash = self.hash.wrapping_sub(old.as_ref().map_or(0, hash));
        old
    }
}

/// The default of `K` is its least value.
impl<K: Data + Ord + Clone + Default, V: Data + Clone> Ledger<(Ref, K), V> {
    pub fn take_owned_by(&mut self, owner: Ref) -> Vec<(K, V)> {
        let keys = self.range((owner, K::default())..).map(|(key, _)| key).take_while(|key| key.0 == owner);
        self.take_keys(keys.cloned().collect()).into_iter().map(|((_, key), value)| (key, value)).collect()
    }

    pub fn give(&mut self, owner: Ref, entries: Vec<(K, V)>) {
        entries.into_iter().for_each(|(key, value)| self.insert((owner, key), value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewinding_restores_the_entries_and_the_hash() {
        let mut ledger = Ledger::<u64, u64>::default();
        let mut states = Vec::new();
        for frame in 1..=6 {
            states.push((ledger.entries.clone(), ledger.hash));
            ledger.open_frame(frame, 3);
            ledger.insert(frame % 2, frame);
            ledger.insert(10 + frame, 0);
            ledger.remove(&(8 + frame));
        }
        assert!(ledger.undo.iter().all(|&(frame, ..)| frame > 3));
        for frame in [5, 3] {
            ledger.rewind_to(frame);
            assert_eq!((ledger.entries.clone(), ledger.hash), states[frame as usize]);
        }
        ledger.take(|_, _| true);
        assert_eq!(ledger.hash, 0);
    }
}
