//! Runs due objects of one class, one after another.

use nsl_std::Stream;

use super::{Cx, Run, SavedRows, Stall, Trap};
use crate::cache::{GROUP, MANY_OBJECTS, Rows, is_scattered};
use crate::id::Ref;
use crate::object::{Heed, NEVER};
use crate::output::OutputKind;

/// How many positions ahead of the running object its neighbours are taken to reach.
const NEIGHBOURHOOD: usize = 1024;

/// The due objects within consecutive positions of a class.
pub(crate) struct Batch<'a> {
    /// The positions of those that are yet to run, in order.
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

impl<'a> Batch<'a> {
    /// Gives the positions of the next few objects to run, whose headers it has saved. It asks for what those after them
    /// will read: two groups ahead for their own state, and one ahead for what that leads to.
    #[inline(never)]
    pub(super) fn next_group(&mut self, objects: Rows, cx: &Cx<'_>) -> Option<&'a [u32]> {
        let is_large = cx.environment.directory.alive() >= MANY_OBJECTS;
        let group = self.due.split_off(..self.due.len().min(if is_large { GROUP } else { usize::MAX }))?;
        let first = self.first_position;
        let places = |positions: &'a [u32]| positions.iter().map(move |&position| position as usize - first);
        let mut ahead = self.due.chunks(GROUP);
        let (next, after_next) = (ahead.next().unwrap_or_default(), ahead.next().unwrap_or_default());
        if is_scattered(after_next) {
            let (ids, headers) = (Rows::of(self.ids), Rows::of(cx.headers));
            for place in places(after_next) {
                ids.prefetch(place);
                headers.prefetch(place);
                objects.prefetch(place);
            }
        }
        if !next.is_empty() && cx.environment.rules.receives_any(cx.lane.class) {
            places(next).for_each(|place| cx.headers[place].mailbox.prefetch_letters());
        }
        if let Some(rows) = self.rows {
            places(group)
                .map_while(|place| self.ids.get(place + NEIGHBOURHOOD))
                .for_each(|id| rows.prefetch(id.slot()));
        }
        if let Some(saved) = &mut self.saved {
            saved.slots.reserve(group.len() + self.due.len());
            saved.headers.reserve(group.len() + self.due.len());
            saved.slots.extend(places(group).map(|place| self.ids[place].handle().slot));
            saved.headers.extend(places(group).map(|place| cx.headers[place].save()));
        }
        (!group.is_empty()).then_some(group)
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

    /// Runs as this object, on a copy of its random stream.
    pub(crate) fn stand_in_for(&mut self, id: Ref, stream: Stream) {
        self.running = id;
        self.draw_from(stream);
        self.budget.refill(self.step_limit);
    }

    pub(crate) fn draw_from(&mut self, stream: Stream) {
        *self.stream() = stream;
    }
}
