//! The second half of a frame: what the objects did becomes the world's state.

use super::players::inherit_views;
use super::{Engine, Foreign, Sender};
use crate::exec::Lane;
use crate::id::{Handle, Ref};
use crate::output::{Cause, Fault, Output, OutputKind};
use crate::record::{Ended, Parcel};
use crate::store::{Origin, Post, Store};

/// With fewer objects, publishing them takes less time than waking another thread for it.
const PUBLISHED_APART: usize = 4096;

impl Engine {
    /// Merges the lanes, and leaves them empty.
    pub fn commit(&mut self, store: &mut Store) {
        let lanes = &mut self.lanes[..self.lanes_in_use];
        self.outputs.clear();
        store.settle_claims();
        store.remove_leaving();
        store.note_run(&self.running);
        for lane in &mut *lanes {
            reschedule(store, lane);
            report_overflows(store, lane);
            self.outputs.append(&mut lane.outputs);
        }
        lanes.iter_mut().for_each(|lane| add_newborns(store, lane));

        let (post, publisher) = store.split();
        let is_large = self.stress || self.running.iter().map(Vec::len).sum::<usize>() >= PUBLISHED_APART;
        self.threads.join(
            is_large,
            || deliver_letters(lanes, &mut self.senders, &mut self.foreign, post),
            || publisher.publish(&self.running),
        );
        settle_watches(store, lanes, std::mem::take(&mut self.foreign.notices));
        self.settle_players(store, self.lanes_in_use);

        self.outputs.sort_by_key(|output| output.by);
    }
}

/// In order of sender, and then of sending.
fn deliver_letters(lanes: &mut [Lane], senders: &mut Vec<Sender>, foreign: &mut Foreign, mut post: Post<'_>) {
    for (place, lane) in lanes.iter_mut().enumerate() {
        senders.extend(lane.senders.drain(..).map(|(sender, letters)| (sender, place, letters)));
    }
    senders.sort_by_key(|&(sender, ..)| sender);
    for (sender, place, letters) in senders.drain(..) {
        for (to, message) in &mut lanes[place].letters[letters] {
            let message = message.take().expect("a letter has one sender");
            if post.rules.receives(*to, &message) {
                foreign.deliver_ahead_of_own(*to, &mut post);
                post.deliver(*to, message, Origin::Object(sender.handle()));
            }
        }
    }
    foreign.deliver_rest(&mut post);
    lanes.iter_mut().for_each(|lane| lane.letters.clear());
}

fn reschedule(store: &mut Store, lane: &mut Lane) {
    let class = lane.class;
    if !lane.continuing.is_empty() {
        store.schedule.add_continuing(class, &lane.continuing);
        lane.continuing.clear();
    }
    for handle in lane.sleeping.drain(..).map(|slot| Handle { class, slot }) {
        store.schedule.add(handle, store.header(handle).wake, store.frame);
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
            (Some(place), Some(nursery)) => store.add_newborn(birth.id, birth.stream, nursery, place),
            _ => store.directory.release(birth.id.handle()),
        }
    }
    lane.nursery.iter_mut().flatten().for_each(|nursery| nursery.get_mut().resize(0));
    if store.frame == 0 {
        // Frame 0 often makes most of the world, and no later frame needs that much room.
        (lane.births, lane.nursery) = Default::default();
    }
}

/// Starts the frame's watches, and sends `Ended` for those whose object is no longer alive.
///
/// A client sees only the ends of objects that it runs. `notices` has the rest, each with its watcher.
fn settle_watches(store: &mut Store, lanes: &mut [Lane], mut notices: Vec<(Ref, Ref)>) {
    for (watcher, watched) in lanes.iter_mut().flat_map(|lane| lane.watches.drain(..)) {
        if store.horizon.is_none() && store.directory.find_alive(watched).is_none() {
            notices.push((watched, watcher));
        } else if store.directory.find_alive(watcher).is_some() {
            store.add_watch(watcher, watched);
        }
    }
    for place in 0..store.leaving.len() {
        let ended = store.directory.id(store.leaving[place]);
        for watched in store.watches.watched_by(ended) {
            store.remove_watch(ended, watched);
        }
        notices.extend(store.watches.watchers_of(ended).into_iter().map(|watcher| (ended, watcher)));
    }
    notices.sort_unstable();
    notices.dedup();
    for (who, watcher) in notices {
        store.remove_watch(watcher, who);
        store.post().deliver(watcher, Parcel::new(Ended { who }), Origin::End(who));
    }
}
