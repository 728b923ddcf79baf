//! Which objects run in which frame. It follows from their headers, and is never saved.

use std::collections::BTreeMap;

use crate::id::Handle;
use crate::object::{Directory, NEVER, Status};

const NO_TIMER: u32 = u32::MAX;

pub(crate) struct Schedule {
    /// By class, the slots that run in the next frame, besides those that have a timer for it.
    due: Vec<Vec<u32>>,
    /// Likewise, the positions of those that have just run and go on in the next frame. They are most of a busy world.
    continuing: Vec<Vec<u32>>,
    /// No list is empty, so the first key is the next frame in which a timer fires.
    timers: BTreeMap<u64, Vec<Handle>>,
    /// By class and slot, an object's place in its timer list, so that cancelling leaves nothing behind.
    places: Vec<Vec<u32>>,
}

impl Schedule {
    pub fn new(classes: usize) -> Schedule {
        let by_class = || vec![Vec::new(); classes];
        Schedule { due: by_class(), continuing: by_class(), timers: BTreeMap::new(), places: by_class() }
    }

    pub fn grow(&mut self, class: usize, slots: usize) {
        self.places[class].resize(slots, NO_TIMER);
    }

    /// Enters an object that is not in the schedule. `now` is the last frame that has run.
    pub fn add(&mut self, handle: Handle, wake: u64, now: u64) {
        if wake == now + 1 {
            self.due[handle.class()].push(handle.slot);
        } else if wake != NEVER {
            let list = self.timers.entry(wake).or_default();
            self.places[handle.class()][handle.slot()] = list.len() as u32;
            list.push(handle);
        }
    }

    pub fn add_continuing(&mut self, class: u16, positions: &[u32]) {
        self.continuing[usize::from(class)].extend_from_slice(positions);
    }

    /// Removes an object's timer, if it has one.
    pub fn cancel_timer(&mut self, handle: Handle, wake: u64) {
        let place = std::mem::replace(&mut self.places[handle.class()][handle.slot()], NO_TIMER);
        if place == NO_TIMER {
            return;
        }
        let list = self.timers.get_mut(&wake).expect("a timer is filed under its object's wake frame");
        list.swap_remove(place as usize);
        if let Some(moved) = list.get(place as usize) {
            self.places[moved.class()][moved.slot()] = place;
        } else if list.is_empty() {
            self.timers.remove(&wake);
        }
    }

    /// Replaces `running` with the positions, by class and in order, that run in `frame`.
    pub fn take_due(&mut self, frame: u64, directory: &Directory, running: &mut Vec<Vec<u32>>) {
        for handle in self.timers.remove(&frame).unwrap_or_default() {
            self.places[handle.class()][handle.slot()] = NO_TIMER;
            self.due[handle.class()].push(handle.slot);
        }
        running.resize_with(self.due.len(), Vec::new);
        running.iter_mut().for_each(Vec::clear);
        std::mem::swap(running, &mut self.continuing);
        for (class, (due, running)) in
            (0..).zip(self.due.iter_mut().zip(running)).filter(|(_, (due, _))| !due.is_empty())
        {
            running.extend(due.drain(..).map(|slot| directory.position(Handle { class, slot }) as u32));
            // The continuing ones are in order already, which the stable sort makes use of.
            running.sort();
        }
    }

    /// Takes out the objects of a class that are due without a timer, and no longer alive.
    pub fn keep_only_living(&mut self, class: u16, directory: &Directory) {
        let is_alive = |handle| directory.status(handle) == Status::Alive;
        self.due[usize::from(class)].retain(|&slot| is_alive(Handle { class, slot }));
        self.continuing[usize::from(class)].retain(|&position| is_alive(directory.handle_at(class, position)));
    }

    /// Takes out the objects that are due without a timer.
    pub fn drain_due(&mut self, directory: &Directory) -> Vec<Handle> {
        let mut handles = Vec::new();
        for (class, (due, continuing)) in (0..).zip(self.due.iter_mut().zip(&mut self.continuing)) {
            handles.extend(due.drain(..).map(|slot| Handle { class, slot }));
            handles.extend(continuing.drain(..).map(|position| directory.handle_at(class, position)));
        }
        handles
    }

    /// The next frame in which an object runs, if no input comes.
    pub fn next_frame(&self, now: u64) -> Option<u64> {
        let due = self.due.iter().chain(&self.continuing).any(|objects| !objects.is_empty());
        if due { Some(now + 1) } else { self.timers.keys().next().copied() }
    }
}
