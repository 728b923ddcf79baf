//! The changes that the end of a frame makes. Each leaves what it takes to undo it in the history.

use nsl_std::Stream;

use super::history::Undo;
use super::journal::Arrival;
use super::{Origin, Store};
use crate::exec::Column;
use crate::id::{Handle, Ref};
use crate::object::{Header, Heed, NEVER, Status};
use crate::record::Parcel;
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
                    None => self.directory.release(handle),
                }
            }
            saved.into_iter().for_each(|rows| self.history.note_rows(rows));
        }
        leaving.clear();
        self.leaving = leaving;
    }

    /// Puts a message into a mailbox, for the frame after `self.frame`, unless the class does not receive it.
    pub fn deliver_if_received(&mut self, to: Ref, message: Parcel, origin: Origin) {
        if self.receives(to, &message) {
            self.deliver(to, message, origin);
        }
    }

    #[inline]
    pub fn receives(&self, to: Ref, message: &Parcel) -> bool {
        let class = self.program.schema().classes.get(usize::from(to.class()));
        class.is_some_and(|class| class.receives.binary_search(&message.number()).is_ok())
    }

    /// Whether an object is alive, and one more message would not make it fault.
    pub fn has_room_for_mail(&self, id: Ref) -> bool {
        self.directory
            .find_alive(id)
            .is_some_and(|handle| self.header(handle).mailbox.len() < self.rules.limits.mailbox)
    }

    /// Puts a message into a mailbox, for the frame after `self.frame`.
    pub fn deliver(&mut self, to: Ref, message: Parcel, origin: Origin) {
        let Some(handle) = self.directory.find_alive(to) else { return };
        if let Some(journal) = self.journal.as_mut().filter(|_| self.rules.is_ordinary(handle.class)) {
            journal.arrivals.push(Arrival { to: handle, origin, message: message.clone() });
        }
        let header = &mut self.classes[handle.class()].headers[self.directory.position(handle)];
        if header.mailbox.overflowed() {
            return;
        }
        let (wake, heed) = (header.wake, header.heed);
        let number = (header.mailbox.len() < self.rules.limits.mailbox).then(|| message.number());
        match number {
            Some(_) => header.mailbox.push(message),
            None => header.mailbox.set_overflowed(true),
        }
        if number.is_none_or(|number| heed.covers(number, self.rules.wait_lists)) {
            header.heed = Heed::NOTHING;
            header.wake = self.frame + 1;
            if wake != header.wake {
                self.schedule.cancel_timer(handle, wake);
                self.schedule.add(handle, header.wake, self.frame);
            }
        }
        self.hashes.invalidate(handle);
        self.history.note(Undo::Delivered { handle, number, wake, heed });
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
