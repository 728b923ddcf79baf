//! Takes messages, questions and watches to an object wherever it is: once, and in the order of sending.

use std::collections::BTreeMap;

use crate::border::{Cargo, Crossing, Dispatch, Incoming, Outgoing, Traveller};
use crate::codec::{self, Bytes, Writer};
use crate::id::Ref;
use crate::object::Heed;
use crate::record::{Answer, Parcel, Question};
use crate::store::{Origin, Store};

/// What one object sends another.
pub(super) enum Item {
    Letter(Parcel),
    /// With the frame in which it was asked.
    Question(u64, Question),
    Watch,
    Unwatch,
    Ended,
}

impl Item {
    fn pack(&self) -> Bytes {
        let mut out = Writer::default();
        match self {
            Item::Letter(message) => {
                out.count(0);
                message.write(&mut out);
            }
            Item::Question(asked, question) => out.variant(1, &(*asked, question.clone())),
            Item::Watch => out.count(2),
            Item::Unwatch => out.count(3),
            Item::Ended => out.count(4),
        }
        out.into()
    }

    /// Only forged data gives nothing.
    fn unpack(bytes: &[u8], store: &Store) -> Option<Item> {
        match bytes.split_first()? {
            (0, message) => store.read_message(message).ok().map(Item::Letter),
            (1, rest) => codec::from_bytes(rest).ok().map(|(asked, question)| Item::Question(asked, question)),
            (2, _) => Some(Item::Watch),
            (3, _) => Some(Item::Unwatch),
            (4, _) => Some(Item::Ended),
            _ => None,
        }
    }
}

/// It is to be [finished](Courier::finish).
pub(super) struct Courier<'a> {
    pub store: &'a mut Store,
    /// The `Ended` messages for the end of the frame: each object with a watcher.
    pub notices: &'a mut Vec<(Ref, Ref)>,
    /// By receiver and sender. A pair gets one for all its pieces.
    receipts: BTreeMap<(Ref, Ref), Incoming>,
}

impl<'a> Courier<'a> {
    pub fn new(store: &'a mut Store, notices: &'a mut Vec<(Ref, Ref)>) -> Courier<'a> {
        Courier { store, notices, receipts: BTreeMap::new() }
    }

    /// `from` is here, or has ended here in this frame.
    pub fn send(&mut self, from: Ref, to: Ref, item: Item, origin: Origin) {
        let (pair, is_here) = (self.store.border.sending.get(&(from, to)).copied(), self.is_here(to));
        if pair.is_none() && is_here {
            return self.hand_over(from, to, item, origin);
        } else if pair.is_none() && self.store.route_to(to, 0).is_none() {
            return self.refuse(from, to, item);
        }
        let Outgoing { since, next: number } = pair.unwrap_or(Outgoing { since: self.store.frame, next: 0 });
        self.store.border.sending.insert((from, to), Outgoing { since, next: number.wrapping_add(1) });
        let incoming = self.incoming(from, to, since);
        if is_here && incoming.next == number {
            self.hand_over(from, to, item, origin);
            return self.advance(from, to, Incoming { next: number.wrapping_add(1), ..incoming });
        }
        // A client that runs both would deliver it at once.
        self.store.amend(to);
        self.dispatch(from, to, Cargo::Piece { since, number, item: item.pack() });
    }

    /// Sends something on behalf of an object that ended before this frame.
    pub fn pronounce(&mut self, from: Ref, to: Ref, item: Item) {
        self.dispatch(from, to, Cargo::Verdict { item: item.pack() });
    }

    /// Takes a dispatch one step further.
    pub fn carry(&mut self, dispatch: Dispatch) {
        if self.is_here(dispatch.to) {
            return self.open(dispatch);
        }
        match self.store.route_to(dispatch.to, dispatch.trail) {
            Some((route, trail)) => {
                self.store.border.send(route, Crossing::Dispatch { dispatch: Dispatch { trail, ..dispatch } });
            }
            None => self.turn_back(dispatch),
        }
    }

    /// For a dispatch whose object has ended.
    pub fn turn_back(&mut self, Dispatch { from, to, cargo, .. }: Dispatch) {
        if let Cargo::Piece { since, item, .. } = cargo {
            self.dispatch(to, from, Cargo::Refusal { since });
            Item::unpack(&item, self.store).into_iter().for_each(|item| self.refuse(from, to, item));
        }
    }

    /// Winds up the pairs of an object that has ended in this frame, and has sent its last.
    pub fn bury(&mut self, id: Ref) {
        let baggage = self.store.border.take_baggage(id);
        self.store.border.questions.give(id, baggage.questions);
        for (to, Outgoing { since, next }) in baggage.sending {
            self.dispatch(id, to, Cargo::Last { since, count: next });
        }
        for ((from, _), item) in baggage.held {
            Item::unpack(&item, self.store).into_iter().for_each(|item| self.refuse(from, id, item));
        }
        self.store.note_end(Traveller::Object { id });
    }

    pub fn finish(mut self) {
        for ((to, from), Incoming { since, next, .. }) in std::mem::take(&mut self.receipts) {
            self.dispatch(to, from, Cargo::Receipt { since, next, address: self.store.address() });
        }
    }

    fn is_here(&self, id: Ref) -> bool {
        self.store.directory.find_alive(id).is_some()
    }

    fn dispatch(&mut self, from: Ref, to: Ref, cargo: Cargo) {
        self.carry(Dispatch { from, to, frame: self.store.frame, trail: 0, cargo });
    }

    /// A pair begins only when the one before it has had every receipt, so it may replace that.
    fn incoming(&self, from: Ref, to: Ref, since: u64) -> Incoming {
        let known = self.store.border.receiving.get(&(to, from)).filter(|known| known.since == since);
        known.copied().unwrap_or(Incoming { since, next: 0, count: 0 })
    }

    fn open(&mut self, Dispatch { from, to, cargo, .. }: Dispatch) {
        let border = &mut self.store.border;
        match cargo {
            Cargo::Piece { since, number, item } => {
                border.held.insert((to, (from, number)), item);
                self.advance(from, to, self.incoming(from, to, since));
            }
            Cargo::Last { since, count } => {
                self.advance(from, to, Incoming { count, ..self.incoming(from, to, since) })
            }
            Cargo::Receipt { since, next, address } => {
                if border.sending.get(&(to, from)) == Some(&Outgoing { since, next }) {
                    border.sending.remove(&(to, from));
                    if !self.is_here(from) {
                        self.store.learn(Traveller::Object { id: from }, address);
                    }
                    self.dispatch(to, from, Cargo::Forget { since });
                }
            }
            Cargo::Refusal { since } => {
                if border.sending.get(&(to, from)).is_some_and(|pair| pair.since == since) {
                    border.sending.remove(&(to, from));
                }
            }
            Cargo::Forget { since } => {
                if border.receiving.get(&(to, from)).is_some_and(|pair| pair.since == since) {
                    border.receiving.remove(&(to, from));
                }
            }
            Cargo::Verdict { item } => self.hand_over_packed(from, to, &item),
        }
    }

    /// Hands over the pieces that are next in order, and keeps the receiver's end of the pair while it is needed.
    fn advance(&mut self, from: Ref, to: Ref, mut pair: Incoming) {
        while let Some(item) = self.store.border.held.remove(&(to, (from, pair.next))) {
            self.hand_over_packed(from, to, &item);
            pair.next = pair.next.wrapping_add(1);
        }
        if pair.count > 0 && pair.next >= pair.count {
            self.store.border.receiving.remove(&(to, from));
        } else {
            self.store.border.receiving.insert((to, from), pair);
        }
        if pair.count == 0 {
            self.receipts.insert((to, from), pair);
        } else {
            self.receipts.remove(&(to, from));
        }
    }

    fn hand_over_packed(&mut self, from: Ref, to: Ref, item: &[u8]) {
        Item::unpack(item, self.store).into_iter().for_each(|item| self.hand_over(from, to, item, Origin::Afar));
    }

    fn hand_over(&mut self, from: Ref, to: Ref, item: Item, origin: Origin) {
        let store = &mut *self.store;
        match item {
            Item::Letter(message) => {
                if message.get::<Answer>().is_none_or(|answer| is_awaited(answer, to, store)) {
                    store.tap.iter_mut().for_each(|tap| tap.far_sender = from);
                    store.post().deliver_if_received(to, message, origin);
                }
            }
            Item::Question(asked, question) => {
                store.border.questions.insert((to, (from, asked)), codec::to_bytes(&question).into());
            }
            Item::Watch => store.border.watchers.insert((to, from), ()),
            Item::Unwatch => drop(store.border.watchers.remove(&(to, from))),
            Item::Ended => self.notices.extend(store.watches.has(to, from).then_some((from, to))),
        }
    }

    /// For an item whose receiver has ended.
    fn refuse(&mut self, from: Ref, to: Ref, item: Item) {
        match item {
            // The answer takes as long as any other.
            Item::Question(..) => self.hand_over(from, to, item, Origin::Afar),
            Item::Watch => self.pronounce(to, from, Item::Ended),
            Item::Letter(_) | Item::Unwatch | Item::Ended => {}
        }
    }
}

/// An answer is late if its caller has stopped waiting, or has asked something else since.
fn is_awaited(answer: &Answer, caller: Ref, store: &mut Store) -> bool {
    let is_latest = store.border.asking.get(&(caller, ())) == Some(&(answer.asked as u64));
    if is_latest {
        store.border.asking.remove(&(caller, ()));
    }
    is_latest && store.directory.find(caller).is_some_and(|handle| store.header(handle).heed == Heed::ANSWER)
}
