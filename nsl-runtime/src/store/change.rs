//! The changes that the end of a frame makes. Each leaves what it takes to undo it in the history.

use nsl_std::Stream;

use super::Store;
use super::history::Undo;
use crate::exec::Column;
use crate::id::{Handle, Ref};
use crate::object::{Header, NEVER, Status};
use crate::schema::Execute;

impl Store {
    /// Moves a newborn from a nursery into the slot that it claimed.
    pub fn add_newborn(&mut self, id: Ref, stream: Stream, nursery: &mut Column, place: usize) {
        let handle = id.handle();
        let idle = self.program.schema().classes[handle.class()].execute == Execute::None;
        let wake = if idle { NEVER } else { self.frame + 1 };
        self.directory.insert(id, Status::Alive);
        *self.header_mut(handle) = Header { stream, wake, ..Header::default() };
        self.classes[handle.class()].objects.get_mut().place(self.directory.position(handle), nursery, place);
        self.schedule.add(handle, wake, self.frame);
        self.touch(handle);
        self.history.note(Undo::Born(handle));
    }

    pub fn mark_ended(&mut self, handle: Handle) {
        self.directory.set_status(handle, Status::Ended);
        self.leaving.push(handle);
        self.history.note(Undo::Ended(handle));
    }

    /// Removes the objects that ended a frame ago.
    pub fn remove_leaving(&mut self) {
        let mut leaving = std::mem::take(&mut self.leaving);
        leaving.sort_unstable();
        for same_class in leaving.chunk_by(|a, b| a.class == b.class) {
            let mut saved = self.history.blank_rows(same_class[0].class);
            for &handle in same_class {
                self.history.note(Undo::Removed(self.directory.id(handle)));
                if let Some(horizon) = &mut self.horizon {
                    horizon.departed.insert(self.directory.id(handle), self.frame);
                }
                let header = std::mem::take(self.header_mut(handle));
                let objects = self.classes[handle.class()].objects.get_mut();
                objects.evict(self.directory.position(handle), saved.as_mut().map(|saved| &mut saved.objects));
                self.directory.remove(handle);
                self.touch(handle);
                match &mut saved {
                    Some(saved) => {
                        saved.slots.push(handle.slot);
                        saved.headers.push(header.save());
                    }
                    // With a history, the slot is kept for as long as the object could come back.
                    None => self.vacated.push(handle),
                }
            }
            saved.into_iter().for_each(|rows| self.history.note_rows(rows));
        }
        leaving.clear();
        self.leaving = leaving;
    }

    pub fn add_watch(&mut self, watcher: Ref, watched: Ref) {
        if self.watches.insert(watcher, watched) {
            self.invalidate_hash(watcher);
            self.history.note(Undo::Watched(Box::new((watcher, watched))));
        }
    }

    pub fn remove_watch(&mut self, watcher: Ref, watched: Ref) {
        if self.watches.remove(watcher, watched) {
            self.invalidate_hash(watcher);
            self.history.note(Undo::Unwatched(Box::new((watcher, watched))));
        }
    }

    pub(super) fn invalidate_hash(&mut self, id: Ref) {
        if let Some(handle) = self.directory.find(id) {
            self.hashes.invalidate(handle);
        }
    }
}
