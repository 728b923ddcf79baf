//! What a region knows of the others. It is state of the world: hashed, saved and undone.
//!
//! - The **outbox** holds what has left for another region, numbered for each route, until a receipt comes.
//! - The **name service** has no centre. A region keeps the care-of address of each of its own objects that is abroad,
//!   and hints of where other objects were last seen. `"main"` is the home of every player.
//! - **Pairs** keep mail in order. What one object sends another across a border is numbered, and so is all that
//!   follows until each piece has a receipt. Then both forget the pair.
//!
//! The ledgers whose keys begin with an object are its [`Baggage`], and travel with it.

mod baggage;
mod consignment;
mod crossing;
mod ledger;
mod names;
mod place;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use self::baggage::{Baggage, Incoming, Outgoing};
pub use self::consignment::Consignment;
pub(crate) use self::crossing::{Cargo, Crossing, Dispatch, Migrant, Party, Passenger};
use self::ledger::Ledger;
pub(crate) use self::names::{Address, Traveller};
pub use self::place::{Place, Route};
use crate::codec::{Bytes, Malformed, Reader, Writer};
use crate::id::Ref;

#[derive(Default)]
pub(crate) struct Border {
    /// Whether the other regions are elsewhere, so that the owner of the world carries the crossings.
    pub is_open: bool,
    /// The frame that a crossing which leaves now has left in. No part of the state.
    pub stamp: u64,
    /// Each crossing after the frame that it left in.
    pub outbox: Ledger<(Route, u64), (u64, Crossing)>,
    sent: Ledger<Route, u64>,
    /// For each sender and route, the number of the next crossing.
    accepted: Ledger<(nsl_std::Str, Route), u64>,
    care_of: Ledger<Traveller, Address>,
    hints: Ledger<Traveller, Address>,
    /// The frame in which stale hints were last dropped.
    swept: Ledger<(), u64>,
    /// By sender and receiver.
    pub sending: Ledger<(Ref, Ref), Outgoing>,
    /// By receiver and sender.
    pub receiving: Ledger<(Ref, Ref), Incoming>,
    /// What has overtaken an earlier piece, by receiver, sender and number.
    pub held: Ledger<(Ref, (Ref, u64)), Bytes>,
    /// Each object with a watcher that may be in another region.
    pub watchers: Ledger<(Ref, Ref), ()>,
    /// What is to be answered at the end of the next frame, by target, caller and frame of asking.
    pub questions: Ledger<(Ref, (Ref, u64)), Bytes>,
    /// The frame in which an object asked its last question, until the answer comes.
    pub asking: Ledger<(Ref, ()), u64>,
}

/// How much a region remembers of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BorderCounts {
    /// Its own objects and players that are abroad.
    pub care_of: usize,
    /// Other objects and players whose region it knows.
    pub hints: usize,
    /// Pairs of sender and receiver, counted at each end that is here.
    pub pairs: usize,
    /// Messages that wait for earlier ones, watches from afar, and questions.
    pub pending: usize,
    /// Crossings without a receipt.
    pub outbox: usize,
}

/// Does something with each ledger, in the order in which they are stored.
macro_rules! each_ledger {
    ($border:expr, $ledger:ident => $work:expr) => {
        each_ledger!($border, $ledger => $work;
            outbox sent accepted care_of hints swept sending receiving held watchers questions asking)
    };
    ($border:expr, $ledger:ident => $work:expr; $($name:ident)*) => {{
        let Border { $($name,)* is_open: _, stamp: _ } = $border;
        $(let $ledger = $name; $work;)*
    }};
}

impl Border {
    /// Begins a frame, of which the last `history` can be undone.
    pub fn open_frame(&mut self, frame: u64, history: usize) {
        self.stamp = frame;
        each_ledger!(self, ledger => ledger.open_frame(frame, history));
    }

    /// Undoes the frames after this one.
    pub fn rewind_to(&mut self, frame: u64) {
        each_ledger!(self, ledger => ledger.rewind_to(frame));
    }

    /// It is 0 while there is nothing to remember.
    pub fn hash(&self) -> u64 {
        let (mut hash, mut place) = (0_u64, 0);
        each_ledger!(self, ledger => {
            place += 1;
            if !ledger.is_empty() {
                hash = hash.wrapping_add(xxh3_64_with_seed(&ledger.hash().to_le_bytes(), place));
            }
        });
        hash
    }

    pub fn write(&self, out: &mut Writer) {
        each_ledger!(self, ledger => ledger.write(out));
    }

    pub fn read(&mut self, from: &mut Reader<'_>) -> Result<(), Malformed> {
        each_ledger!(self, ledger => ledger.read(from)?);
        Ok(())
    }

    pub fn counts(&self) -> BorderCounts {
        BorderCounts {
            care_of: self.care_of.len(),
            hints: self.hints.len(),
            pairs: self.sending.len() + self.receiving.len(),
            pending: self.held.len() + self.watchers.len() + self.questions.len() + self.asking.len(),
            outbox: self.outbox.len(),
        }
    }

    pub fn send(&mut self, route: Route, crossing: Crossing) {
        self.send_stamped(route, self.stamp, crossing);
    }

    pub fn send_stamped(&mut self, route: Route, stamp: u64, crossing: Crossing) {
        let number = self.sent.get(&route).copied().unwrap_or(0);
        self.sent.insert(route.clone(), number.wrapping_add(1));
        self.outbox.insert((route, number), (stamp, crossing));
    }
}
