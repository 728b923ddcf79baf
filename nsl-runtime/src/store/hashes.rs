//! The hash of a world: the sum of its objects' hashes, brought up to date only when it is asked for.

use xxhash_rust::xxh3::xxh3_64;

use super::Store;
use crate::codec::{Data, Writer};
use crate::id::Handle;

#[derive(Default)]
pub(super) struct Hashes {
    /// Until the first hash is asked for, changes are not even noted.
    in_use: bool,
    sum: u64,
    /// By class and slot.
    entries: Vec<Vec<Entry>>,
    stale: Vec<Handle>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    hash: u64,
    stale: bool,
}

impl Hashes {
    #[inline]
    pub fn invalidate(&mut self, handle: Handle) {
        if !self.in_use {
            return;
        }
        let entries = &mut self.entries[handle.class()];
        if entries.len() <= handle.slot() {
            entries.resize(handle.slot() + 1, Entry::default());
        }
        if !std::mem::replace(&mut entries[handle.slot()].stale, true) {
            self.stale.push(handle);
        }
    }

    pub fn invalidate_all(&mut self, handles: impl Iterator<Item = Handle>) {
        if self.in_use {
            handles.for_each(|handle| self.invalidate(handle));
        }
    }
}

impl Store {
    pub fn hash(&mut self) -> u64 {
        if !self.hashes.in_use {
            self.hashes = Hashes { in_use: true, entries: vec![Vec::new(); self.classes.len()], ..Hashes::default() };
            self.directory.all().for_each(|id| self.hashes.invalidate(id.handle()));
        }
        let mut out = Writer::default();
        while let Some(handle) = self.hashes.stale.pop() {
            let hash = self.hash_object(handle, &mut out);
            let entry = &mut self.hashes.entries[handle.class()][handle.slot()];
            self.hashes.sum = self.hashes.sum.wrapping_add(hash).wrapping_sub(entry.hash);
            *entry = Entry { hash, stale: false };
        }
        self.hashes.sum.wrapping_add(self.players.hash())
    }

    /// An object's share of the last [`Store::hash`].
    pub fn hash_of(&self, handle: Handle) -> u64 {
        self.hashes.entries[handle.class()].get(handle.slot()).map_or(0, |entry| entry.hash)
    }

    fn hash_object(&mut self, handle: Handle, out: &mut Writer) -> u64 {
        let id = self.directory.id(handle);
        if !self.directory.status(handle).is_held() {
            return 0;
        }
        // Keeps the stream, which every hash needs.
        self.header_mut(handle).stream_mut(id);
        out.bytes.clear();
        id.write(out);
        self.write_object(handle, out);
        xxh3_64(&out.bytes)
    }
}
