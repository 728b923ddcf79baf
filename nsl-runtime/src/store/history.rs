//! The undo log. It holds only what each frame changed, so sleeping objects cost nothing.

use std::collections::VecDeque;
use std::sync::OnceLock;

use nsl_std::Str;

use super::players::Entry;
use crate::exec::{Column, SavedRows};
use crate::id::{Handle, Ref};
use crate::object::{Directory, Header, Heed};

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
pub(super) struct FrameLog {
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

    pub fn drain(&mut self) -> impl DoubleEndedIterator<Item = Undo> {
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

    /// Takes the log of the last frame, which is to be [given back](History::give_back) empty.
    pub(super) fn take_newest(&mut self) -> FrameLog {
        self.frames.pop_back().expect("the caller checked the length of the history")
    }

    pub(super) fn give_back(&mut self, frame: FrameLog) {
        self.spare_frames.push(frame);
    }

    /// A rewind empties rows that are needed again within as many frames as the history holds.
    fn drop_idle_rows(&mut self) {
        for spare in &mut self.spare_rows {
            let idle = spare.iter().take_while(|(emptied, _)| self.opened - emptied > self.capacity as u64).count();
            spare.drain(..idle);
        }
    }

    pub(super) fn recycle(&mut self, mut rows: Box<SavedRows>) {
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
