//! Runs due objects of one class, one after another.

use nsl_std::Stream;

use super::{Cx, Run, SavedRows, Stall, Trap};
use crate::cache::prefetch_at;
use crate::id::Ref;
use crate::object::{Heed, NEVER};
use crate::output::OutputKind;

/// How many positions ahead of the running object its neighbours are taken to reach.
const NEIGHBOURHOOD: usize = 1024;

/// Where the rows of a table are in memory.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    start: usize,
    row_bytes: usize,
    pub bytes: usize,
}

impl Rows {
    pub(super) fn of<T>(rows: &[T]) -> Rows {
        Rows { start: rows.as_ptr().addr(), row_bytes: size_of::<T>(), bytes: size_of_val(rows) }
    }

    fn prefetch(self, id: Ref) {
        prefetch_at(self.start + id.slot() * self.row_bytes, self.row_bytes.min(64));
    }
}

/// The due objects within consecutive positions of a class.
pub(crate) struct Batch<'a> {
    /// Their positions, in order.
    pub due: &'a [u32],
    pub first_position: usize,
    /// These and the context's headers start at `first_position`.
    pub ids: &'a [Ref],
    /// Where the objects are copied before they run, if there is a history.
    pub saved: Option<&'a mut SavedRows>,
    /// Their table, if it is too large for the cache and they are in the order of their neighbours. They then read
    /// those that run about when they do, whose rows can be asked for ahead.
    pub rows: Option<Rows>,
}

impl Batch<'_> {
    /// Asks for what will be read soon after the object with this place has run.
    #[inline]
    pub(super) fn look_ahead(&self, place: usize) {
        if let Some((rows, &id)) = self.rows.zip(self.ids.get(place + NEIGHBOURHOOD)) {
            rows.prefetch(id);
        }
    }
}

impl Cx<'_> {
    /// Makes the object with this place among the headers the running one. Says whether it can run.
    #[inline(always)]
    pub(super) fn begin(&mut self, place: usize, id: &Ref) -> bool {
        let header = &mut self.headers[place];
        (header.wake, header.heed) = (self.frame + 1, Heed::NOTHING);
        (self.place, self.running, self.children) = (place, *id, None);
        self.budget.refill(self.step_limit);
        !header.overflowed
    }

    /// For an object that cannot run, because its mailbox has overflowed.
    #[cold]
    pub(super) fn refuse(&mut self, position: u32) {
        if self.environment.horizon.is_some_and(|horizon| horizon.is_guess) {
            self.lane.stalls.push(Stall { id: self.running, lacked: Ref::NULL });
            self.lane.continuing.push(position);
        } else {
            self.end();
            self.lane.overflowed.push(self.running.handle().slot);
        }
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, position: u32, outcome: Result<Run<(), ()>, Trap>) {
        match outcome {
            Ok(Run::Paused(())) if !self.is_replicated => self.pause(position),
            _ => self.finish_otherwise(position, outcome),
        }
    }

    fn finish_otherwise(&mut self, position: u32, outcome: Result<Run<(), ()>, Trap>) {
        if self.environment.horizon.is_some() && self.must_hold_still(&outcome) {
            drop(outcome.map_err(Trap::open));
            self.hold_still();
            return self.lane.continuing.push(position);
        }
        if self.lane.reads.is_on() {
            self.lane.reads.sign(self.running.handle().slot);
        }
        if let Ok(Run::Paused(())) = outcome {
            return self.pause(position);
        }
        self.count_steps();
        self.end();
        if let Some(fault) = outcome.err().and_then(|trap| self.fault(trap)) {
            self.output(OutputKind::Fault(Box::new(fault)));
        }
    }

    #[inline(always)]
    fn pause(&mut self, position: u32) {
        self.count_steps();
        let header = &mut self.headers[self.place];
        if header.wake == self.frame + 1 {
            // Mail cannot wake it any sooner, and its state must not depend on whether any comes.
            header.heed = Heed::NOTHING;
            self.lane.continuing.push(position);
        } else if header.wake != NEVER {
            self.lane.sleeping.push((position, header.wake));
        }
    }

    #[inline(always)]
    fn count_steps(&mut self) {
        self.lane.steps = self.lane.steps.wrapping_add(self.step_limit - self.budget.steps_left());
    }

    fn end(&mut self) {
        let (slot, header) = (self.running.handle().slot, &mut self.headers[self.place]);
        if let Some(taken) = self.lane.taken.as_mut().filter(|_| header.mailbox.len() > 0) {
            taken.extend(header.mailbox.letters().into_iter().map(|letter| (slot, letter.clone())));
        }
        header.halt();
        self.lane.ended.push(slot);
    }

    /// Runs as this object, on a copy of its random stream. Frame 0 runs as `null`, and with its own limit.
    pub(crate) fn stand_in_for(&mut self, id: Ref, stream: Stream) {
        self.running = id;
        *self.stream() = stream;
        if !id.is_null() {
            self.budget.refill(self.step_limit);
        }
    }
}
