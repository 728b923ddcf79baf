//! Which objects run in which frame. It follows from their headers, and is never saved.
//!
//! It goes by position, which changes only while an object runs, and so is in no schedule.

use super::positions::Positions;
use super::timers::Timers;
use crate::object::NEVER;

pub(crate) struct Schedule {
    /// By class, those that run in the next frame, besides those that have a timer for it.
    due: Vec<Positions>,
    /// Likewise, in order, those that have just run and go on in the next frame. They are most of a busy world.
    continuing: Vec<Vec<u32>>,
    timers: Timers,
}

impl Schedule {
    pub fn new(classes: usize) -> Schedule {
        let (due, continuing) = (vec![Positions::default(); classes], vec![Vec::new(); classes]);
        Schedule { due, continuing, timers: Timers::new(classes) }
    }

    pub fn grow(&mut self, class: usize, positions: usize) {
        self.due[class].grow(positions);
        self.timers.grow(class, positions);
    }

    /// Enters an object that is not in the schedule. `now` is the last frame that has run.
    #[inline(always)]
    pub fn add(&mut self, class: u16, position: usize, wake: u64, now: u64) {
        if wake == now + 1 {
            self.due[usize::from(class)].insert(position as u32);
        } else if wake != NEVER {
            self.timers.add((class, position as u32), wake, now);
        }
    }

    #[inline]
    pub fn prefetch(&self, class: u16, position: usize) {
        self.timers.prefetch((class, position as u32));
    }

    pub fn add_continuing(&mut self, class: u16, positions: &[u32]) {
        self.continuing[usize::from(class)].extend_from_slice(positions);
    }

    /// Makes an object due in the next frame, in place of `wake`.
    #[inline(always)]
    pub fn hasten(&mut self, class: u16, position: usize, wake: u64) {
        if self.due[usize::from(class)].insert(position as u32) && wake != NEVER {
            self.timers.cancel((class, position as u32), wake);
        }
    }

    pub fn remove(&mut self, class: u16, position: usize, wake: u64) {
        self.timers.cancel((class, position as u32), wake);
        let (due, continuing) = (&mut self.due[usize::from(class)], &mut self.continuing[usize::from(class)]);
        merge(continuing, due);
        due.remove(position as u32);
    }

    /// Replaces `running` with the positions, by class and in order, that run in `frame`.
    pub fn take_frame(&mut self, frame: u64, running: &mut Vec<Vec<u32>>) {
        self.timers.fire(frame, |(class, position)| _ = self.due[usize::from(class)].insert(position));
        running.resize_with(self.due.len(), Vec::new);
        running.iter_mut().enumerate().for_each(|(class, running)| self.take_due(class, running));
    }

    /// Replaces `positions` with those of a class that are due without a timer, and takes them out.
    pub fn take_due(&mut self, class: usize, positions: &mut Vec<u32>) {
        let (due, continuing) = (&mut self.due[class], &mut self.continuing[class]);
        positions.clear();
        if due.is_empty() {
            std::mem::swap(positions, continuing);
        } else {
            merge(continuing, due);
            due.drain_into(positions);
        }
    }

    /// The next frame in which an object runs, if no input comes.
    pub fn next_frame(&self, now: u64) -> Option<u64> {
        let is_idle = self.due.iter().all(Positions::is_empty) && self.continuing.iter().all(Vec::is_empty);
        if is_idle { self.timers.first(now) } else { Some(now + 1) }
    }
}

fn merge(continuing: &mut Vec<u32>, due: &mut Positions) {
    due.insert_sorted(continuing);
    continuing.clear();
}
