//! One object's share of the ledgers.

use super::Border;
use crate::codec::Bytes;
use crate::id::Ref;
use crate::nsl_data_v1 as fields;

/// The sender's end of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outgoing {
    pub since: u64,
    pub next: u64,
}

fields!(Outgoing, since, next);

/// The receiver's end of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Incoming {
    pub since: u64,
    pub next: u64,
    /// How many pieces there are, once the sender has ended. Until then, 0.
    pub count: u64,
}

fields!(Incoming, since, next, count);

/// Each list has the entries of the ledger of its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Baggage {
    pub sending: Vec<(Ref, Outgoing)>,
    receiving: Vec<(Ref, Incoming)>,
    pub held: Vec<((Ref, u64), Bytes)>,
    watchers: Vec<(Ref, ())>,
    pub questions: Vec<((Ref, u64), Bytes)>,
    asking: Vec<((), u64)>,
}

fields!(Baggage, sending, receiving, held, watchers, questions, asking);

impl Border {
    pub fn take_baggage(&mut self, id: Ref) -> Baggage {
        Baggage {
            sending: self.sending.take_owned_by(id),
            receiving: self.receiving.take_owned_by(id),
            held: self.held.take_owned_by(id),
            watchers: self.watchers.take_owned_by(id),
            questions: self.questions.take_owned_by(id),
            asking: self.asking.take_owned_by(id),
        }
    }

    pub fn unpack(&mut self, id: Ref, Baggage { sending, receiving, held, watchers, questions, asking }: Baggage) {
        self.sending.give(id, sending);
        self.receiving.give(id, receiving);
        self.held.give(id, held);
        self.watchers.give(id, watchers);
        self.questions.give(id, questions);
        self.asking.give(id, asking);
    }
}
