//! At the end of a frame, objects and players leave for other regions.

use std::collections::{BTreeMap, BTreeSet};

use nsl_std::Str;

use super::Engine;
use super::courier::{Courier, Item};
use super::players::{remove_player, unlink};
use crate::border::{Crossing, Migrant, Party, Passenger, Route, Traveller};
use crate::client::Client;
use crate::codec::Writer;
use crate::exec::{Environment, Lane, Migration};
use crate::id::Ref;
use crate::record::{ClientDeparted, Parcel};
use crate::store::{Standing, Store};

/// A player who has left for another region.
pub(crate) struct Departure {
    pub name: Str,
    pub standing: Standing,
    pub region: Str,
}

impl Engine {
    /// `transfers` has the region for each player that a script has moved.
    pub(super) fn send_off(&mut self, store: &mut Store, transfers: BTreeMap<Str, Str>) {
        let migrations = self.lanes[..self.lanes_in_use].iter_mut().flat_map(|lane| lane.migrations.drain(..));
        let going = destinations(migrations.collect(), store);
        let mut parties = BTreeMap::<Str, Party>::new();
        for (name, (region, controls)) in passengers(&going, transfers, store) {
            if !self.is_kicked(&name) {
                parties.entry(region.clone()).or_default().players.push(self.see_off(store, name, region, controls));
            }
        }
        // `Ended` comes after all other messages, so it follows a watcher that leaves.
        let mut notices = Vec::from_iter(self.notices.extract_if(.., |(_, watcher)| going.contains_key(watcher)));
        notices.sort_unstable();
        notices.iter().for_each(|&(ended, watcher)| store.add_watch(watcher, ended));
        going.keys().for_each(|&id| keep_watches(store, id));
        for (&id, region) in &going {
            parties.entry(region.clone()).or_default().objects.push(pack(store, id));
            store.note_departure(Traveller::Object { id }, region.clone());
        }
        going.keys().for_each(|&id| unlink(store, id));
        store.mark_departed(going.into_keys());
        for (region, party) in parties {
            store.border.send(Route::Named(region), Crossing::Party { party });
        }
        let mut courier = Courier::new(store, &mut self.notices);
        notices.into_iter().for_each(|(ended, watcher)| courier.pronounce(ended, watcher, Item::Ended));
        courier.finish();
    }

    fn see_off(&mut self, store: &mut Store, name: Str, region: Str, controls: Vec<Ref>) -> Passenger {
        let standing = remove_player(store, &name);
        store.note_departure(Traveller::Player { name: name.clone() }, region.clone());
        self.announcements.push(Parcel::new(ClientDeparted { who: Client(Some(name.clone())), to: region.clone() }));
        self.departures.push(Departure { name: name.clone(), standing, region });
        Passenger { name, since: standing.since, inputs: standing.inputs, controls }
    }
}

/// Each object that leaves, with a right hint.
fn destinations(mut migrations: Vec<Migration>, store: &Store) -> BTreeMap<Ref, Str> {
    migrations.sort_by_key(|migration| migration.by);
    let have_spoken = BTreeSet::from_iter(migrations.iter().map(|migration| migration.by));
    let mut going = BTreeMap::new();
    for Migration { by, region, companions } in migrations.into_iter().filter(|it| it.region != store.rules.place.name)
    {
        let may_take = |id: &Ref| store.rules.is_ordinary(id.class()) || !store.rules.is_ordinary(by.class());
        let companions = companions.iter().copied().filter(|id| may_take(id) && !have_spoken.contains(id));
        for handle in companions.chain([by]).filter_map(|id| store.directory.find_alive(id)) {
            going.entry(store.directory.id(handle)).or_insert_with(|| region.clone());
        }
    }
    going
}

/// Each player who leaves, with its region and the controls that it keeps.
fn passengers(
    going: &BTreeMap<Ref, Str>,
    transfers: BTreeMap<Str, Str>,
    store: &Store,
) -> BTreeMap<Str, (Str, Vec<Ref>)> {
    let linked = BTreeSet::from_iter(going.keys().flat_map(|&id| store.players.linked_to(id)));
    let followers = linked.into_iter().filter_map(|name| {
        let controls = &store.players.get(&name)?.controls;
        let mut regions = controls.iter().filter(|id| store.rules.is_ordinary(id.class())).map(|id| going.get(id));
        let region = regions.next()??;
        let kept = controls.iter().copied().filter(|id| going.get(id) == Some(region));
        regions.all(|other| other == Some(region)).then(|| (name, (region.clone(), kept.collect())))
    });
    let transferred = transfers.into_iter().filter(|(_, region)| *region != store.rules.place.name);
    let mut passengers = BTreeMap::from_iter(followers);
    passengers.extend(transferred.map(|(name, region)| (name, (region, Vec::new()))));
    passengers
}

/// Within a region a watch is known to its watcher alone. Once the two part, the other has to know of it too.
fn keep_watches(store: &mut Store, id: Ref) {
    for watcher in store.watches.watchers_of(id) {
        store.border.watchers.insert((id, watcher), ());
    }
    for watched in store.watches.watched_by(id) {
        if store.directory.find_alive(watched).is_some() {
            store.border.watchers.insert((watched, id), ());
        }
    }
}

fn pack(store: &mut Store, id: Ref) -> Migrant {
    let (handle, mut state) = (id.handle(), Writer::with_room());
    store.write_envelope(handle, &mut state);
    let (objects, position) = (store.classes[handle.class()].objects.get(), store.directory.position(handle));
    Environment::for_query(store.frame, &store.rules, &store.directory).with_context(&mut Lane::default(), |cx| {
        objects.write_without_transients(position, &*store.globals, cx, &mut state);
    });
    Migrant { id, state: state.into(), baggage: store.border.take_baggage(id) }
}
