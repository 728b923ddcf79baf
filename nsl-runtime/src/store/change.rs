//! The changes that the end of a frame makes. Each leaves what it takes to undo it in the history.

use super::Store;
use super::history::Undo;
use crate::id::{Handle, Ref};
use crate::object::{Heritage, NEVER, Status};
use crate::schema::Execute;

impl Store {
    /// Enters a newborn into the slot that it claimed, and gives the position for its fields.
    #[inline]
    pub fn add_newborn(&mut self, id: Ref, heritage: Heritage) -> u32 {
        let (handle, position) = (id.handle(), self.directory.position(id.handle()));
        let idle = self.program.schema().classes[handle.class()].execute == Execute::None;
        let wake = if idle { NEVER } else { self.frame + 1 };
        self.directory.insert(id, Status::Alive);
        self.headers[handle.class()][position].inherit(heritage, wake);
        self.schedule.add(handle.class, position, wake, self.frame);
        self.touch(handle);
        self.history.note(|| Undo::Born(handle));
        position as u32
    }

    #[inline]
    pub fn mark_ended(&mut self, handle: Handle) {
        self.directory.set_status(handle, Status::Ended);
        self.leaving.push(handle);
        self.history.note(|| Undo::Ended(handle));
    }

    /// Removes the objects that ended a frame ago.
    pub fn remove_leaving(&mut self) {
        let mut leaving = std::mem::take(&mut self.leaving);
        leaving.sort_by_key(|handle| handle.class);
        for same_class in leaving.chunk_by(|a, b| a.class == b.class) {
            let mut saved = self.history.blank_rows(same_class[0].class);
            for &handle in same_class {
                self.history.note(|| Undo::Removed(self.directory.id(handle)));
                if let Some(horizon) = &mut self.horizon {
                    horizon.departed.insert(self.directory.id(handle), self.frame);
                }
                let header = &mut self.headers[handle.class()][self.directory.position(handle)];
                match &mut saved {
                    Some(saved) => {
                        saved.slots.push(handle.slot);
                        saved.headers.push(header.save());
                    }
                    // With a history, the slot is kept for as long as the object could come back.
                    None => self.vacated.push(handle),
                }
                header.halt();
                self.directory.remove(handle);
                self.touch(handle);
            }
            let class = &mut self.classes[same_class[0].class()];
            let touched = &class.unpublished[class.unpublished.len() - same_class.len()..];
            class.objects.get_mut().evict(touched, saved.as_mut().map(|saved| &mut saved.objects));
            saved.into_iter().for_each(|rows| self.history.note_rows(rows));
        }
        leaving.clear();
        self.leaving = leaving;
    }

    pub fn add_watch(&mut self, watcher: Ref, watched: Ref) {
        if self.watches.insert(watcher, watched) {
            self.invalidate_hash(watcher);
            self.history.note(|| Undo::Watched(Box::new((watcher, watched))));
        }
    }

    pub fn remove_watch(&mut self, watcher: Ref, watched: Ref) {
        if self.watches.remove(watcher, watched) {
            self.invalidate_hash(watcher);
            self.history.note(|| Undo::Unwatched(Box::new((watcher, watched))));
        }
    }

    pub(super) fn invalidate_hash(&mut self, id: Ref) {
        if let Some(handle) = self.directory.find(id) {
            self.hashes.invalidate(handle);
        }
    }
}
