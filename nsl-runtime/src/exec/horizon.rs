//! On a client, what is known of objects that are not in the store, and what happens when that is not enough.

use std::collections::BTreeMap;

use super::{Cx, Rules, Run, Trap};
use crate::id::Ref;
use crate::object::Status;

/// A client's knowledge beyond its held objects and ghosts.
#[derive(Default)]
pub(crate) struct Horizon {
    /// What the server has said of an object, and the frame in which it said so. `Vacant` means gone.
    pub statuses: BTreeMap<Ref, (Status, u64)>,
    /// Held objects that have gone, each with the frame in which it did.
    pub departed: BTreeMap<Ref, u64>,
    /// Whether every ordinary object is held, so that any other has gone.
    pub is_complete: bool,
    /// Whether the frame is predicted, so that a fault may come of a wrong guess.
    pub is_guess: bool,
}

impl Horizon {
    fn status(&self, id: Ref, rules: &Rules) -> Option<Status> {
        if self.departed.contains_key(&id) || self.is_complete && rules.is_ordinary(id.class()) {
            return Some(Status::Vacant);
        }
        self.statuses.get(&id).map(|&(status, _)| status)
    }
}

/// An object whose frame was undone.
pub(crate) struct Stall {
    pub id: Ref,
    /// The object that it needed, or `null` if it faulted.
    pub lacked: Ref,
}

impl Cx<'_> {
    /// The status of an object that is not in the store, unless a client cannot tell.
    pub(super) fn status_of_absent(&mut self, id: Ref) -> Option<Status> {
        self.lane.reads.note_absent(id);
        let environment = self.environment;
        environment.horizon.map_or(Some(Status::Vacant), |horizon| horizon.status(id, environment.rules))
    }

    /// Notes that the running object's frame cannot be computed here.
    pub(super) fn lack(&mut self, id: Ref) {
        if self.lacked.is_null() {
            self.lacked = id;
        }
    }

    pub(super) fn must_hold_still(&self, outcome: &Result<Run<(), ()>, Trap>) -> bool {
        let is_fault = outcome.as_ref().is_err_and(|trap| !trap.is_quit());
        !self.lacked.is_null() || is_fault && self.environment.horizon.is_some_and(|horizon| horizon.is_guess)
    }

    /// Takes back all that the running object has done in this frame, except to its fields and its header.
    #[cold]
    pub(super) fn hold_still(&mut self) {
        let (id, lane, header) = (self.running, &mut *self.lane, &mut self.headers[self.place]);
        if let Some(taken) = &mut lane.taken {
            while let Some((_, letter)) = taken.pop_if(|(slot, _)| *slot == id.handle().slot) {
                header.mailbox.put_back(letter);
            }
        }
        if let Some((_, first)) = lane.senders.pop_if(|(sender, _)| *sender == id) {
            lane.letters.truncate(first);
        }
        while lane.outputs.pop_if(|output| output.by == id).is_some() {}
        let family = self.children.map(|(family, _)| family);
        let is_own = |watcher: Ref| watcher == id || family.is_some_and(|it| it.ordinal_of(watcher).is_some());
        while lane.watches.pop_if(|(watcher, _)| is_own(*watcher)).is_some() {}
        if let Some((_, first)) = self.children {
            lane.births[first..].iter_mut().for_each(|birth| birth.cancel());
        }
        lane.stalls.push(Stall { id, lacked: std::mem::take(&mut self.lacked) });
    }
}
