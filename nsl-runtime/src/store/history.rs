//! The undo log. It holds only what each frame changed, so sleeping objects cost nothing.

use std::collections::VecDeque;
use std::sync::OnceLock;

use nsl_std::Str;

use super::Store;
use super::players::Entry;
use crate::cache::{GROUP, groups, is_scattered, prefetch};
use crate::exec::{Column, SavedRows};
use crate::id::{Handle, Ref};
use crate::object::{Directory, Header, Heed, Status};

/// What it takes to undo one change.
pub(super) enum Undo {
    Rows(Box<SavedRows>),
    Born(Handle),
    Ended(Handle),
    Removed(Ref),
    /// With the header that it took along.
    Departed(Box<(Handle, Header)>),
    /// Without a number, the message overflowed the mailbox.
    Delivered {
        handle: Handle,
        number: Option<u16>,
        wake: u64,
        heed: Heed,
    },
    Watched(Box<(Ref, Ref)>),
    Unwatched(Box<(Ref, Ref)>),
    Player(Box<(Str, Entry)>),
}

#[derive(Default)]
struct FrameLog {
    changes: Vec<Undo>,
    /// Each saved object, with its change and its place in that. Sorted, and made only if a host asks for one.
    index: OnceLock<Vec<(Handle, u32, u32)>>,
}

impl FrameLog {
    fn index_rows(&self) -> Vec<(Handle, u32, u32)> {
        let mut index = Vec::new();
        for (change, undo) in (0..).zip(&self.changes) {
            if let Undo::Rows(rows) = undo {
                index.extend(
                    (0..).zip(&rows.slots).map(|(place, &slot)| (Handle { class: rows.class, slot }, change, place)),
                );
            }
        }
        index.sort_unstable();
        index
    }

    fn drain(&mut self) -> impl DoubleEndedIterator<Item = Undo> {
        self.index.take();
        self.changes.drain(..)
    }
}

pub(crate) struct History {
    capacity: usize,
    /// Oldest first. While a frame runs, it is the last.
    frames: VecDeque<FrameLog>,
    columns: &'static [fn() -> Column],
    /// Emptied buffers, so that a steady frame allocates none.
    spare_frames: Vec<FrameLog>,
    /// By class, oldest first, each after the value of `opened` when it was emptied.
    spare_rows: Vec<Vec<(u64, Box<SavedRows>)>>,
    /// Counts frames, and never goes back.
    opened: u64,
}

/// Whether a buffer is worth keeping. One busy frame must not cost memory for good.
fn suits(capacity: usize, used: usize) -> bool {
    capacity <= 4 * used + 1024
}

impl History {
    pub(super) fn new(capacity: usize, columns: &'static [fn() -> Column]) -> History {
        let spare_rows = columns.iter().map(|_| Vec::new()).collect();
        History { capacity, frames: VecDeque::new(), columns, spare_frames: Vec::new(), spare_rows, opened: 0 }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// How many frames can be undone.
    pub fn len(&self) -> usize {
        self.frames.len()
    }

    /// Opens the log of `count` frames, of which only the last will change anything.
    pub fn open_frames(&mut self, count: u64, directory: &mut Directory) {
        for _ in 0..count.min(self.capacity as u64) {
            self.opened += 1;
            self.drop_idle_rows();
            if self.frames.len() == self.capacity {
                self.forget_oldest(directory);
            }
            self.frames.push_back(self.spare_frames.pop().unwrap_or_default());
        }
    }

    fn forget_oldest(&mut self, directory: &mut Directory) {
        let mut oldest = self.frames.pop_front().expect("the history is full");
        let is_kept = suits(oldest.changes.capacity(), oldest.changes.len());
        for undo in oldest.drain() {
            match undo {
                Undo::Rows(rows) => self.recycle(rows),
                Undo::Removed(id) => directory.release(id.handle()),
                _ => {}
            }
        }
        self.spare_frames.extend(is_kept.then_some(oldest));
    }

    /// A rewind empties rows that are needed again within as many frames as the history holds.
    fn drop_idle_rows(&mut self) {
        for spare in &mut self.spare_rows {
            let idle = spare.iter().take_while(|(emptied, _)| self.opened - emptied > self.capacity as u64).count();
            spare.drain(..idle);
        }
    }

    fn recycle(&mut self, mut rows: Box<SavedRows>) {
        if !suits(rows.slots.capacity(), rows.slots.len()) {
            return;
        }
        rows.slots.clear();
        rows.headers.clear();
        rows.taken.clear();
        rows.objects.get_mut().resize(0);
        self.spare_rows[usize::from(rows.class)].push((self.opened, rows));
    }

    /// Somewhere to save objects of a class, if frames are being logged.
    pub fn blank_rows(&mut self, class: u16) -> Option<Box<SavedRows>> {
        self.frames.back()?;
        Some(self.spare_rows[usize::from(class)].pop().map(|(_, rows)| rows).unwrap_or_else(|| {
            let objects = self.columns[usize::from(class)]();
            Box::new(SavedRows { class, slots: Vec::new(), headers: Vec::new(), taken: Vec::new(), objects })
        }))
    }

    pub fn note_rows(&mut self, rows: Box<SavedRows>) {
        self.note(|| Undo::Rows(rows));
    }

    /// If an object ran in the last frame, where it is as it was before.
    pub fn before_last_frame(&self, handle: Handle) -> Option<(&Column, usize)> {
        let frame = self.frames.back()?;
        let index = frame.index.get_or_init(|| frame.index_rows());
        let (_, change, place) = index[index.binary_search_by_key(&handle, |&(saved, ..)| saved).ok()?];
        let Undo::Rows(rows) = &frame.changes[change as usize] else { return None };
        Some((&rows.objects, place as usize))
    }

    #[inline]
    pub(super) fn note(&mut self, undo: impl FnOnce() -> Undo) {
        if let Some(frame) = self.frames.back_mut() {
            frame.changes.push(undo());
        }
    }
}

impl Store {
    /// Undoes the last `count` frames, which the history holds.
    pub fn rewind(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        let mut positions = Vec::new();
        for _ in 0..count {
            let mut frame = self.history.frames.pop_back().expect("the caller checked the length of the history");
            self.leaving.clear();
            frame.drain().rev().for_each(|undo| self.undo(undo, &mut positions));
            self.history.spare_frames.push(frame);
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
