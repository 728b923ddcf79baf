//! What goes from one region to another.

use nsl_std::Str;

use super::{Address, Baggage, Traveller};
use crate::codec::Bytes;
use crate::id::Ref;
use crate::{nsl_data_v1 as fields, nsl_resume_points_v1 as variants};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Crossing {
    Party {
        party: Party,
    },
    Dispatch {
        dispatch: Dispatch,
    },
    /// Tells home where one of its own has arrived.
    Moved {
        who: Traveller,
        address: Address,
    },
    /// Tells home that one of its own has ended or left the world.
    Gone {
        who: Traveller,
        moment: u64,
    },
    /// Inputs for a player or an object that was on its way when they came.
    Inputs {
        inputs: Bytes,
    },
}

variants!(
    Crossing,
    0 => Party { party },
    1 => Dispatch { dispatch },
    2 => Moved { who, address },
    3 => Gone { who, moment },
    4 => Inputs { inputs }
);

/// All who leave for one region in one frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Party {
    pub objects: Vec<Migrant>,
    pub players: Vec<Passenger>,
}

fields!(Party, objects, players);

impl Party {
    pub fn travellers(&self) -> impl Iterator<Item = Traveller> {
        let objects = self.objects.iter().map(|migrant| Traveller::Object { id: migrant.id });
        objects.chain(self.players.iter().map(|player| Traveller::Player { name: player.name.clone() }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Migrant {
    pub id: Ref,
    /// As in a snapshot.
    pub state: Bytes,
    pub baggage: Baggage,
}

fields!(Migrant, id, state, baggage);

/// A player, with what makes up its session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Passenger {
    pub name: Str,
    pub since: u64,
    pub inputs: u64,
    pub controls: Vec<Ref>,
}

fields!(Passenger, name, since, inputs, controls);

/// Something that seeks an object, from region to region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dispatch {
    pub from: Ref,
    pub to: Ref,
    /// The frame in which it was sent.
    pub frame: u64,
    /// The moment of the last address that it has followed.
    pub trail: u64,
    pub cargo: Cargo,
}

fields!(Dispatch, from, to, frame, trail, cargo);

/// `since` is the frame in which a pair began, which tells it from an earlier one of the same two objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cargo {
    Piece {
        since: u64,
        number: u64,
        item: Bytes,
    },
    /// The receiver has every piece below `next`.
    Receipt {
        since: u64,
        next: u64,
        address: Address,
    },
    /// The receiver has ended.
    Refusal {
        since: u64,
    },
    /// The sender has every receipt, and has forgotten the pair.
    Forget {
        since: u64,
    },
    /// The sender has ended, after so many pieces.
    Last {
        since: u64,
        count: u64,
    },
    /// What is said on behalf of an object that has ended.
    Verdict {
        item: Bytes,
    },
}

variants!(
    Cargo,
    0 => Piece { since, number, item },
    1 => Receipt { since, next, address },
    2 => Refusal { since },
    3 => Forget { since },
    4 => Last { since, count },
    5 => Verdict { item }
);
