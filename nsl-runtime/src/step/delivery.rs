//! At the end of a frame: its letters, watches and ends reach those whom they concern.

use super::Engine;
use super::courier::{Courier, Item};
use super::questions::{self, Questions};
use crate::id::Ref;
use crate::record::{Ended, Parcel, Question};
use crate::store::{Origin, Store};

/// With fewer letters, or fewer objects to publish beside them, waking another thread takes longer than it saves.
const DELIVERED_APART: usize = 1024;

impl Engine {
    /// For a program whose objects all stay in one region, and for a client.
    pub(super) fn deliver_mail(&mut self, store: &mut Store) {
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
    pub(super) fn dispatch_mail(&mut self, store: &mut Store) {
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
pub(super) fn deliver_notices(store: &mut Store, mut notices: Vec<(Ref, Ref)>) {
    notices.sort_unstable();
    notices.dedup();
    for (who, watcher) in notices {
        store.remove_watch(watcher, who);
        store.post().deliver(watcher, Parcel::new(Ended { who }), Origin::End(who));
    }
}
