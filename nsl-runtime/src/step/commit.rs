//! The second half of a frame: what the objects did becomes the world's state.

use super::Engine;
use super::courier::{Courier, Item};
use super::players::inherit_views;
use super::questions::{self, Questions};
use crate::exec::Lane;
use crate::id::{Handle, Ref};
use crate::output::{Cause, Fault, Output, OutputKind};
use crate::record::{Ended, Parcel, Question};
use crate::store::{Origin, Store};

/// With fewer objects, publishing them takes less time than waking another thread for it.
const PUBLISHED_APART: usize = 4096;
/// Likewise for letters, and for objects that are published beside them.
const DELIVERED_APART: usize = 1024;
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

    /// For a program whose objects all stay in one region, and for a client.
    fn deliver_mail(&mut self, store: &mut Store) {
        let (lanes, foreign) = (&mut self.lanes[..self.lanes_in_use], &mut self.foreign);
        let (mut post, publisher) = store.split();
        let letters: usize = lanes.iter().map(|lane| lane.letters.len()).sum();
        let is_large = self.stress || letters.min(publisher.backlog(&self.running)) >= DELIVERED_APART;
        let deliver = || {
            let mut mail = self.sorter.sort(lanes);
            while mail.show_next_group(|receivers| post.prefetch(receivers)) {
                mail.take_group(|sender, to, message| {
                    if post.rules.receives(to, &message) {
                        foreign.deliver_ahead_of_own(to, &mut post);
                        post.deliver(to, message, Origin::Object(sender.handle()));
                    }
                });
            }
            foreign.deliver_rest(&mut post);
        };
        self.threads.join(is_large, deliver, || publisher.publish(&self.running));

        // A client sees only the ends of objects that it runs, and is told of the rest.
        self.notices.append(&mut foreign.notices);
        for (watcher, watched) in lanes.iter_mut().flat_map(|lane| lane.watches.drain(..)) {
            if store.horizon.is_none() && store.directory.find_alive(watched).is_none() {
                self.notices.push((watched, watcher));
            } else if store.directory.find_alive(watcher).is_some() {
                store.add_watch(watcher, watched);
            }
        }
        let involved = store.leaving.iter().filter(|handle| store.watches.may_involve(handle.class));
        for ended in Vec::from_iter(involved.map(|&handle| store.directory.id(handle))) {
            store.watches.watched_by(ended).into_iter().for_each(|watched| store.remove_watch(ended, watched));
            self.notices.extend(store.watches.watchers_of(ended).into_iter().map(|watcher| (ended, watcher)));
        }
    }

    /// The same where a receiver may be in another region. Questions that came a frame ago are answered too.
    fn dispatch_mail(&mut self, store: &mut Store) {
        let lanes = &mut self.lanes[..self.lanes_in_use];
        let (frame, questions): (_, Questions) = (store.frame, store.border.questions.take(|_, _| true));
        let mut courier = Courier::new(store, &mut self.notices);
        let mut mail = self.sorter.sort(lanes);
        while mail.show_next_group(|receivers| courier.store.post().prefetch(receivers)) {
            mail.take_group(|sender, to, message| {
                if let Some(question) = message.get::<Question>() {
                    courier.store.border.asking.insert((sender, ()), frame);
                    courier.send(sender, to, Item::Question(frame, question.clone()), Origin::Afar);
                } else if courier.store.rules.receives(to, &message) {
                    courier.send(sender, to, Item::Letter(message), Origin::Object(sender.handle()));
                }
            });
        }
        questions::answer(questions, &mut courier);
        let mut watches = Vec::from_iter(lanes.iter_mut().flat_map(|lane| lane.watches.drain(..)));
        watches.sort_unstable();
        watches.into_iter().for_each(|(watcher, watched)| start_watch(watcher, watched, &mut courier));
        let mut ended = courier.store.ended();
        ended.sort_unstable();
        ended.into_iter().for_each(|id| announce_end(id, &mut courier));
        courier.finish();
    }
}

fn start_watch(watcher: Ref, watched: Ref, courier: &mut Courier<'_>) {
    let store = &mut *courier.store;
    if store.directory.find_alive(watcher).is_none() || store.watches.has(watcher, watched) {
        return;
    }
    // One that has ended here in this frame is yet to tell its watchers.
    let is_here = store.directory.find(watched).is_some();
    if !is_here && store.route_to(watched, 0).is_none() {
        return courier.notices.push((watched, watcher));
    }
    store.add_watch(watcher, watched);
    if !is_here {
        courier.send(watcher, watched, Item::Watch, Origin::Afar);
    }
}

fn announce_end(id: Ref, courier: &mut Courier<'_>) {
    for watched in courier.store.watches.watched_by(id) {
        courier.store.remove_watch(id, watched);
        courier.send(id, watched, Item::Unwatch, Origin::Afar);
    }
    let mut watchers = courier.store.watches.watchers_of(id);
    watchers.extend(courier.store.border.watchers.take_owned_by(id).into_iter().map(|(watcher, ())| watcher));
    watchers.sort_unstable();
    watchers.dedup();
    watchers.into_iter().for_each(|watcher| courier.send(id, watcher, Item::Ended, Origin::Afar));
    courier.bury(id);
}

/// Sends `Ended` for each object to a watcher.
fn deliver_notices(store: &mut Store, mut notices: Vec<(Ref, Ref)>) {
    notices.sort_unstable();
    notices.dedup();
    for (who, watcher) in notices {
        store.remove_watch(watcher, who);
        store.post().deliver(watcher, Parcel::new(Ended { who }), Origin::End(who));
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
