//! The second half of a frame: what the objects did becomes the world's state.

use super::Engine;
use super::delivery::deliver_notices;
use super::players::inherit_views;
use crate::exec::Lane;
use crate::id::Handle;
use crate::output::{Cause, Fault, Output, OutputKind};
use crate::store::Store;

/// With fewer objects, publishing them takes less time than waking another thread for it.
const PUBLISHED_APART: usize = 4096;
const ERRANDS_PER_THREAD: usize = 4;

impl Engine {
    /// Merges the lanes, and leaves them empty. What is for other regions is then in the outbox.
    pub fn merge(&mut self, store: &mut Store) {
        self.group_sleepers(store);
        let lanes = &mut self.lanes[..self.lanes_in_use];
        self.outputs.clear();
        store.tap.iter_mut().for_each(|tap| tap.note_lanes(lanes));
        store.settle_claims();
        store.remove_leaving();
        store.note_run(&self.running);
        for lane in &mut *lanes {
            reschedule(store, lane);
            report_overflows(store, lane);
            self.outputs.append(&mut lane.outputs);
        }
        self.outputs.sort_by_key(|output| output.by);
        lanes.iter_mut().for_each(|lane| add_newborns(store, lane));

        self.publish_crowds(store);
        if store.has_border() {
            store.split().1.publish(&self.running);
            self.dispatch_mail(store);
        } else {
            self.deliver_mail(store);
        }
        let transfers = self.settle_players(store);
        if store.has_border() {
            self.send_off(store, transfers);
            // A closed world has exchanged its crossings by the time that the arrivals cause new ones.
            store.border.stamp = store.frame + u64::from(!store.border.is_open);
        }
    }

    /// Ends the frame: takes in what has arrived from other regions, and delivers the messages that come last.
    pub fn conclude(&mut self, store: &mut Store) {
        if store.has_border() {
            self.take_arrivals(store);
        }
        deliver_notices(store, std::mem::take(&mut self.notices));
        self.announce_moves_and_kicks(store);
    }

    /// Publishes the large classes that have mostly run, on all threads.
    fn publish_crowds(&mut self, store: &mut Store) {
        let (threads, least) = (self.threads.count(), if self.stress { 1 } else { PUBLISHED_APART });
        for (class, ran) in self.running.iter().enumerate().filter(|(_, ran)| threads > 1 && ran.len() >= least) {
            self.threads.for_each(store.publishers(class, ran.len(), threads * ERRANDS_PER_THREAD), |errand| errand());
        }
    }
}

fn reschedule(store: &mut Store, lane: &mut Lane) {
    let class = lane.class;
    if !lane.continuing.is_empty() {
        store.schedule.add_continuing(class, &lane.continuing);
        lane.continuing.clear();
    }
    for (position, wake) in lane.sleeping.drain(..) {
        store.schedule.add(class, position as usize, wake, store.frame);
    }
    lane.ended.drain(..).for_each(|slot| store.mark_ended(Handle { class, slot }));
}

/// An object whose mailbox overflowed faults where it was suspended.
fn report_overflows(store: &Store, lane: &mut Lane) {
    for slot in lane.overflowed.drain(..) {
        let object = store.inspect(Handle { class: lane.class, slot });
        let fault = Fault {
            frame: store.frame,
            object: object.id,
            class: Some(object.class),
            cause: Cause::MailboxLimit(store.rules.limits.mailbox),
            stack: object.calls.iter().rev().map(|call| call.location).collect(),
        };
        lane.outputs.push(Output { by: object.id, to: None, kind: OutputKind::Fault(Box::new(fault)) });
    }
}

fn add_newborns(store: &mut Store, lane: &mut Lane) {
    if lane.births.is_empty() {
        return;
    }
    inherit_views(store, lane);
    if let Some(journal) = &mut store.journal {
        let born = lane.births.iter().filter(|birth| birth.place().is_some());
        journal.births.extend(born.map(|birth| (birth.parent.handle(), birth.id.handle())));
    }
    for birth in lane.births.drain(..) {
        match (birth.place(), &mut lane.nursery[usize::from(birth.id.class())]) {
            (Some(place), Some(nursery)) => nursery.positions[place] = store.add_newborn(birth.id, birth.heritage),
            _ => store.directory.release(birth.id.handle()),
        }
    }
    for (class, nursery) in store.classes.iter_mut().zip(&mut lane.nursery) {
        if let Some(nursery) = nursery.as_mut().filter(|nursery| !nursery.positions.is_empty()) {
            class.objects.get_mut().exchange(&nursery.positions, &mut nursery.objects, 0);
            nursery.objects.get_mut().resize(0);
            nursery.positions.clear();
        }
    }
    if store.frame == 0 {
        // Frame 0 often makes most of the world, and no later frame needs that much room.
        (lane.births, lane.nursery) = Default::default();
    }
}
