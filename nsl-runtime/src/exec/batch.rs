//! Runs due objects of one class, one after another.

use nsl_std::Stream;

use super::{Cx, Lane, Run, SavedRows, Stall, Trap};
use crate::cache::prefetch_at;
use crate::id::Ref;
use crate::object::{Header, Heed, NEVER};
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
    /// The positions yet to run, in order.
    pub due: &'a [u32],
    pub first_position: usize,
    /// Both start at `first_position`.
    pub ids: &'a [Ref],
    pub headers: &'a mut [Header],
    /// Where the objects are copied before they run, if there is a history.
    pub saved: Option<&'a mut SavedRows>,
    /// Their table, if it is too large for the cache and they are in the order of their neighbours. They then read
    /// those that run about when they do, whose rows can be asked for ahead.
    pub rows: Option<Rows>,
}

impl Batch<'_> {
    /// Makes the next object the running one, and gives its place after `first_position`.
    pub fn begin(&mut self, cx: &mut Cx<'_>) -> Option<usize> {
        loop {
            let place = *self.due.split_off_first()? as usize - self.first_position;
            if let Some(rows) = self.rows {
                self.ids.get(place + NEIGHBOURHOOD).into_iter().for_each(|&id| rows.prefetch(id));
            }
            let header = &mut self.headers[place];
            if header.mailbox.overflowed() {
                if cx.environment.horizon.is_some_and(|horizon| horizon.is_guess) {
                    cx.lane.stalls.push(Stall { id: self.ids[place], lacked: Ref::NULL });
                    self.stay_due(place, cx);
                    continue;
                }
                let slot = self.ids[place].handle().slot;
                end(header, slot, cx.lane);
                cx.lane.overflowed.push(slot);
                continue;
            }
            cx.header.stream = header.stream;
            cx.header.wake = cx.frame + 1;
            cx.header.heed = Heed::NOTHING;
            std::mem::swap(&mut cx.header.mailbox, &mut header.mailbox);
            cx.running = self.ids[place];
            cx.children = None;
            cx.budget.refill(cx.environment.rules.limits.steps);
            return Some(place);
        }
    }

    pub fn finish(&mut self, place: usize, outcome: Result<Run<(), ()>, Trap>, cx: &mut Cx<'_>) {
        let (slot, header) = (cx.running.handle().slot, &mut self.headers[place]);
        if cx.environment.horizon.is_some() && cx.must_hold_still(&outcome) {
            drop(outcome.map_err(Trap::open));
            cx.hold_still(header);
            return self.stay_due(place, cx);
        }
        if cx.lane.reads.is_on() {
            cx.lane.reads.sign(slot);
        }
        header.stream = cx.header.stream;
        header.wake = cx.header.wake;
        header.heed = cx.header.heed;
        std::mem::swap(&mut cx.header.mailbox, &mut header.mailbox);
        cx.lane.steps += cx.environment.rules.limits.steps.saturating_sub(cx.budget.steps_left()).min(u32::MAX.into());
        cx.sign_letters();
        match outcome {
            Ok(Run::Paused(())) if header.wake == cx.frame + 1 => {
                // Mail cannot wake it any sooner, and its state must not depend on whether any comes.
                header.heed = Heed::NOTHING;
                cx.lane.continuing.push((self.first_position + place) as u32);
            }
            Ok(Run::Paused(())) if header.wake == NEVER => {}
            Ok(Run::Paused(())) => cx.lane.sleeping.push(slot),
            Ok(Run::Done(())) | Err(_) => {
                end(header, slot, cx.lane);
                if let Some(fault) = outcome.err().and_then(|trap| cx.fault(trap)) {
                    cx.output(OutputKind::Fault(Box::new(fault)));
                }
            }
        }
    }

    fn stay_due(&mut self, place: usize, cx: &mut Cx<'_>) {
        self.headers[place].wake = cx.frame + 1;
        cx.lane.continuing.push((self.first_position + place) as u32);
    }
}

fn end(header: &mut Header, slot: u32, lane: &mut Lane) {
    header.wake = NEVER;
    header.heed = Heed::NOTHING;
    let mailbox = std::mem::take(&mut header.mailbox);
    if let Some(taken) = &mut lane.taken {
        taken.extend(mailbox.into_letters().map(|letter| (slot, letter)));
    }
    lane.ended.push(slot);
}

impl Cx<'_> {
    /// Runs the code of frame 0, which has no running object but has a random stream.
    pub(crate) fn run_as_root<T>(&mut self, stream: Stream, code: impl FnOnce(&mut Self) -> T) -> T {
        self.header.stream = stream;
        let result = code(self);
        self.sign_letters();
        result
    }

    /// Runs as this object, on a copy of its random stream.
    pub(crate) fn stand_in_for(&mut self, id: Ref, stream: Stream) {
        self.running = id;
        self.header.stream = stream;
        self.budget.refill(self.environment.rules.limits.steps);
    }

    /// Marks the letters since the last sender's as the running object's.
    #[inline]
    fn sign_letters(&mut self) {
        let unsigned = self.lane.senders.last().map_or(0, |(_, letters)| letters.end)..self.lane.letters.len();
        if !unsigned.is_empty() {
            self.lane.senders.push((self.running, unsigned));
        }
    }
}
