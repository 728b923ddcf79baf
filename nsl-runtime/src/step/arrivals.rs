//! At the end of a frame, what has come from other regions takes effect.

use nsl_std::Array;

use super::Engine;
use super::courier::Courier;
use super::players::control;
use crate::border::{Crossing, Dispatch, Migrant, Party, Passenger, Traveller};
use crate::client::Client;
use crate::id::Ref;
use crate::input::Input;
use crate::record::{ClientArrived, Parcel};
use crate::store::{Standing, Store};

impl Engine {
    /// Takes in the objects and the players among the arrivals. They come first, since mail may follow them.
    pub fn land_parties(&mut self, store: &mut Store) {
        let parties = Vec::from_iter(self.arrivals.extract_if(.., |(_, it)| matches!(it, Crossing::Party { .. })));
        for (left_in, crossing) in parties {
            let Crossing::Party { party: Party { objects, players } } = crossing else { continue };
            land_objects(store, objects, left_in);
            players.into_iter().for_each(|player| self.land_player(store, player));
        }
    }

    /// Takes in all that has arrived.
    pub(super) fn take_arrivals(&mut self, store: &mut Store) {
        self.land_parties(store);
        let mut dispatches = Vec::<Dispatch>::new();
        for (_, crossing) in self.arrivals.drain(..) {
            match crossing {
                Crossing::Party { .. } => unreachable!("they have landed"),
                Crossing::Dispatch { dispatch } => dispatches.push(dispatch),
                Crossing::Moved { who, address } => store.learn(who, address),
                Crossing::Gone { who, moment } => store.forget(&who, moment),
                Crossing::Inputs { inputs } => {
                    self.followed_inputs.extend(Input::read_all(&inputs, store.program).unwrap_or_default());
                }
            }
        }
        dispatches.sort_by_key(|dispatch| (dispatch.frame, dispatch.from));
        let mut courier = Courier::new(store, &mut self.notices);
        dispatches.into_iter().for_each(|dispatch| courier.carry(dispatch));
        self.undeliverable.drain(..).for_each(|dispatch| courier.turn_back(dispatch));
        courier.finish();
    }

    fn land_player(&mut self, store: &mut Store, Passenger { name, since, inputs, controls }: Passenger) {
        if store.players.get(&name).is_some() {
            return;
        }
        store.set_standing(&name, Some(Standing { since, inputs, sees_all: false }));
        controls.iter().for_each(|&id| control(store, &name, id));
        store.note_arrival(Traveller::Player { name: name.clone() });
        self.landed.push(name.clone());
        let controls = Array::from(Vec::from_iter(controls.into_iter().map(|id| store.directory.hinted(id))));
        self.announcements.push(Parcel::new(ClientArrived { who: Client(Some(name)), controls }));
    }
}

fn land_objects(store: &mut Store, migrants: Vec<Migrant>, left_in: u64) {
    // All get their slots first, so that their references to one another have hints.
    let placed = migrants.into_iter().filter_map(|migrant| Some((store.make_room_for(migrant.id)?, migrant)));
    for (id, Migrant { state, baggage, .. }) in Vec::<(Ref, _)>::from_iter(placed) {
        store.settle_in(id, &state, left_in);
        store.border.unpack(id, baggage);
        store.note_arrival(Traveller::Object { id });
    }
    store.publish_touched();
}
