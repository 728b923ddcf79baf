//! Delivers messages. That needs no object's fields, so another thread can publish those meanwhile.

use super::hashes::Hashes;
use super::history::Undo;
use super::schedule::Schedule;
use super::{Arrival, History, Journal, Origin, Publisher, Store};
use crate::cache::{GROUP, MANY_OBJECTS, prefetch};
use crate::debug::Tap;
use crate::exec::Rules;
use crate::id::{Handle, Ref};
use crate::object::{Directory, Header, Heed};
use crate::record::Parcel;

/// The parts of a store that a delivery touches.
pub(crate) struct Post<'a> {
    frame: u64,
    pub rules: &'a Rules,
    directory: &'a Directory,
    headers: &'a mut [Vec<Header>],
    schedule: &'a mut Schedule,
    hashes: &'a mut Hashes,
    history: &'a mut History,
    journal: Option<&'a mut Journal>,
    tap: Option<&'a mut Tap>,
}

impl Store {
    pub fn split(&mut self) -> (Post<'_>, Publisher<'_>) {
        let Store {
            frame, rules, directory, headers, classes, globals, schedule, hashes, history, journal, tap, ..
        } = self;
        let (journal, tap) = (journal.as_mut(), tap.as_mut());
        let post = Post { frame: *frame, rules, directory, headers, schedule, hashes, history, journal, tap };
        (post, Publisher { directory, classes, globals: &mut **globals })
    }

    pub fn post(&mut self) -> Post<'_> {
        self.split().0
    }

    /// Whether an object is alive, and one more message would not make it fault.
    pub fn has_room_for_mail(&self, id: Ref) -> bool {
        let handle = self.directory.find_alive(id);
        handle.is_some_and(|handle| self.header(handle).mailbox.len() < self.rules.limits.mailbox)
    }
}

impl Post<'_> {
    /// Asks for what delivering to a group of receivers will touch.
    #[inline]
    pub fn prefetch(&self, receivers: impl Iterator<Item = Ref>) {
        if self.directory.alive() < MANY_OBJECTS {
            return;
        }
        let mut headers: [Option<&Header>; GROUP] = [None; GROUP];
        for (header, to) in headers.iter_mut().zip(receivers) {
            if let Some(position) = self.directory.guess_position(to) {
                prefetch(*header.insert(&self.headers[usize::from(to.class())][position]));
                self.schedule.prefetch(to.class(), position);
            }
        }
        headers.into_iter().flatten().for_each(|header| header.mailbox.prefetch_end());
    }

    /// Like [`Post::deliver`], unless the class does not receive the message.
    pub fn deliver_if_received(&mut self, to: Ref, message: Parcel, origin: Origin) {
        if self.rules.receives(to, &message) {
            self.deliver(to, message, origin);
        }
    }

    /// Puts a message into a mailbox, for the frame after the store's.
    #[inline(always)]
    pub fn deliver(&mut self, to: Ref, message: Parcel, origin: Origin) {
        let Some((handle, position)) = self.directory.locate_alive(to) else { return };
        if self.journal.is_some() || self.tap.is_some() {
            self.report(handle, &message, origin);
        }
        let header = &mut self.headers[handle.class()][position];
        if header.overflowed {
            return;
        }
        let (wake, heed) = (header.wake, header.heed);
        let number = (header.mailbox.len() < self.rules.limits.mailbox).then(|| message.number());
        match number {
            Some(_) => header.mailbox.push(message),
            None => header.overflowed = true,
        }
        if number.is_none_or(|number| heed.covers(number, self.rules.wait_lists)) {
            header.heed = Heed::NOTHING;
            header.wake = self.frame + 1;
            if wake != header.wake {
                self.schedule.hasten(handle.class, position, wake);
            }
        }
        self.hashes.invalidate(handle);
        self.history.note(|| Undo::Delivered { handle, number, wake, heed });
    }

    fn report(&mut self, to: Handle, message: &Parcel, origin: Origin) {
        if let Some(journal) = self.journal.as_mut().filter(|_| self.rules.is_ordinary(to.class)) {
            journal.arrivals.push(Arrival { to, origin, message: message.clone() });
        }
        if let Some(tap) = &mut self.tap {
            tap.note_delivery(self.directory.id(to), message, origin, self.directory);
        }
    }
}
