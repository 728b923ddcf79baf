//! Undoes frames, from what the history holds.

use super::Store;
use super::history::Undo;
use crate::cache::{GROUP, groups, is_scattered, prefetch};
use crate::exec::SavedRows;
use crate::id::Handle;
use crate::object::{Header, Status};

impl Store {
    /// Undoes the last `count` frames, which the history holds.
    pub fn rewind(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let mut positions = Vec::new();
        for _ in 0..count {
            let mut frame = self.history.take_newest();
            self.leaving.clear();
            frame.drain().rev().for_each(|undo| self.undo(undo, &mut positions));
            self.history.give_back(frame);
            self.frame -= 1;
        }
        self.border.rewind_to(self.frame);
        self.reschedule();
    }

    /// Gives the header of an object that is about to change in any way. It counts as due until [`Store::reschedule`].
    #[inline]
    pub(super) fn unschedule(&mut self, handle: Handle) -> &mut Header {
        let position = self.directory.position(handle);
        let header = &mut self.headers[handle.class()][position];
        self.schedule.hasten(handle.class, position, header.wake);
        header
    }

    /// Enters the due objects anew from their headers, and shows them to readers.
    pub(super) fn reschedule(&mut self) {
        let mut changed = vec![Vec::new(); self.classes.len()];
        for ((class, positions), headers) in (0..).zip(&mut changed).zip(&self.headers) {
            self.schedule.take_due(class.into(), positions);
            for position in positions.iter().map(|&position| position as usize) {
                self.schedule.add(class, position, headers[position].wake, self.frame);
            }
            self.classes[usize::from(class)].unpublished.extend_from_slice(positions);
        }
        self.note_run(&changed);
        self.publish_touched();
    }

    /// `positions` is only a buffer.
    fn undo(&mut self, undo: Undo, positions: &mut Vec<u32>) {
        match undo {
            Undo::Rows(rows) => self.restore(rows, positions),
            Undo::Born(handle) => {
                self.unschedule(handle).halt();
                self.vacate(handle);
            }
            Undo::Ended(handle) => self.directory.set_status(handle, Status::Alive),
            Undo::Departed(departed) => *self.unschedule(departed.0) = departed.1,
            Undo::Removed(id) => {
                self.directory.insert(id, Status::Ended);
                self.leaving.push(id.handle());
                if let Some(horizon) = &mut self.horizon {
                    horizon.departed.remove(&id);
                }
            }
            Undo::Delivered { handle, number, wake, heed } => {
                let header = self.unschedule(handle);
                match number {
                    Some(number) => header.mailbox.unpush(number),
                    None => header.overflowed = false,
                }
                (header.wake, header.heed) = (wake, heed);
            }
            Undo::Watched(pair) => {
                self.watches.remove(pair.0, pair.1);
                self.invalidate_hash(pair.0);
            }
            Undo::Player(entry) => drop(self.players.set(&entry.0, entry.1)),
            Undo::Unwatched(pair) => {
                self.watches.insert(pair.0, pair.1);
                self.invalidate_hash(pair.0);
            }
        }
    }

    fn restore(&mut self, mut rows: Box<SavedRows>, positions: &mut Vec<u32>) {
        let (class, number) = (rows.class, usize::from(rows.class));
        let entries = self.directory.entries(number);
        positions.clear();
        positions.extend(rows.slots.iter().map(|&slot| entries[slot as usize].position));
        let (headers, objects) = (&mut self.headers[number], self.classes[number].objects.get_mut());
        let places = objects.places();
        for ((group, next), first) in groups(positions).zip((0..).step_by(GROUP)) {
            for position in next.iter().filter(|_| is_scattered(next)).map(|&position| position as usize) {
                prefetch(&headers[position]);
                places.prefetch(position);
                self.schedule.prefetch(class, position);
            }
            for (&position, &saved) in group.iter().zip(&rows.headers[first..]) {
                let header = &mut headers[position as usize];
                self.schedule.hasten(class, position as usize, header.wake);
                header.restore(saved);
            }
            objects.exchange(group, &mut rows.objects, first);
        }
        for (slot, letter) in rows.taken.drain(..).rev() {
            self.header_mut(Handle { class, slot }).mailbox.put_back(letter);
        }
        self.history.recycle(rows);
    }

    /// Drops an object that has been unscheduled, and frees its slot at once.
    pub(super) fn vacate(&mut self, handle: Handle) {
        self.classes[handle.class()].objects.get_mut().evict(&[self.directory.position(handle) as u32], None);
        self.directory.remove(handle);
        self.directory.release(handle);
    }
}
