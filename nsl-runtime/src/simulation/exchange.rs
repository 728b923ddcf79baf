//! How a closed world carries crossings: each takes the same number of frames, however far it has to be forwarded.

use std::collections::BTreeMap;

use super::Simulation;
use crate::border::{Crossing, Dispatch, Place, Route, Traveller};
use crate::input::Input;
use crate::region::Region;

/// Where a party is: the region that it has left, its route, and the frame that it left in.
type Way = (usize, Route, u64);
/// Every traveller's way, once any has been needed.
type Ways = Option<BTreeMap<Traveller, Way>>;

impl Simulation {
    /// Applies each input in the region of the player or the object that it is for.
    pub(super) fn route(&mut self, inputs: &[Input]) {
        let (is_routed, mut ways) = (self.program().0.travels && !self.is_open(), None);
        for input in inputs {
            let mut at = 0;
            if is_routed && let Some(who) = input.subject() {
                let found = self.regions.iter().position(|region| holds(region, &who));
                if let Some(way) = found.is_none().then(|| self.way_of(&who, &mut ways)).flatten() {
                    self.follow(way, Crossing::Inputs { inputs: Input::write_all(std::slice::from_ref(input)).into() });
                    continue;
                }
                at = found.or_else(|| self.find(&Route::Home(0))).expect("a closed world has the main region");
            }
            let Region { store, engine, .. } = &mut self.regions[at];
            engine.apply(store, input);
        }
    }

    /// The same at the end of a frame. A client would apply them at its start, so it gets their receivers whole.
    pub(super) fn route_late(&mut self, inputs: &[Input]) {
        if inputs.is_empty() {
            return;
        }
        let timely =
            Vec::from_iter(self.stores().map(|store| store.journal.as_ref().map_or(0, |it| it.arrivals.len())));
        self.route(inputs);
        for (region, timely) in self.regions.iter_mut().zip(timely) {
            if let Some(journal) = &mut region.store.journal {
                journal.amended.extend(journal.arrivals.drain(timely..).map(|arrival| arrival.to));
            }
        }
    }

    /// Gives each region what arrives there at the end of this frame.
    pub(super) fn exchange(&mut self) {
        if self.is_open() || self.stores().all(|store| store.border.outbox.is_empty()) {
            return;
        }
        let (frame, delay) = (self.frame(), u64::from(self.settings.region_delay.get()));
        let take_due = |region: &mut Region| {
            region.store.border.outbox.take(|_, &(stamp, _)| stamp.saturating_add(delay) <= frame + 1)
        };
        let mut dispatches = Vec::new();
        for ((route, _), (stamp, crossing)) in Vec::from_iter(self.regions.iter_mut().flat_map(take_due)) {
            if let Crossing::Dispatch { dispatch } = crossing {
                dispatches.push((route, dispatch));
            } else if let Some(at) = self.find(&route).or_else(|| self.add_region(&route)) {
                self.regions[at].engine.arrivals.push((stamp, crossing));
            }
        }
        self.regions.iter_mut().for_each(|Region { store, engine, .. }| engine.land_parties(store));
        let mut ways = None;
        for (route, dispatch) in dispatches {
            self.deliver(&route, dispatch, &mut ways);
        }
    }

    fn deliver(&mut self, route: &Route, dispatch: Dispatch, ways: &mut Ways) {
        let (addressed, who) = (self.find(route).unwrap_or(0), Traveller::Object { id: dispatch.to });
        if let Some(at) =
            [addressed].into_iter().chain(0..self.regions.len()).find(|&at| holds(&self.regions[at], &who))
        {
            self.regions[at].engine.arrivals.push((dispatch.frame, Crossing::Dispatch { dispatch }));
        } else if let Some(way) = self.way_of(&who, ways) {
            self.follow(way, Crossing::Dispatch { dispatch });
        } else {
            self.regions[addressed].engine.undeliverable.push(dispatch);
        }
    }

    fn way_of(&self, who: &Traveller, ways: &mut Ways) -> Option<Way> {
        ways.get_or_insert_with(|| self.in_transit().collect()).get(who).cloned()
    }

    /// Sends something after a party, to arrive with it.
    fn follow(&mut self, (source, route, stamp): Way, crossing: Crossing) {
        self.regions[source].store.border.send_stamped(route, stamp, crossing);
    }

    /// The objects and players that are between two regions of a closed world.
    pub(super) fn in_transit(&self) -> impl Iterator<Item = (Traveller, Way)> {
        let borders = self.stores().map(|store| &store.border).enumerate().filter(|(_, border)| !border.is_open);
        let crossings = borders.flat_map(|(source, border)| border.outbox.iter().map(move |entry| (source, entry)));
        let parties = crossings.filter_map(|(source, ((route, _), (stamp, crossing)))| match crossing {
            Crossing::Party { party } => Some((party, (source, route.clone(), *stamp))),
            _ => None,
        });
        parties.flat_map(|(party, way)| party.travellers().map(move |who| (who, way.clone())))
    }

    /// The frame at whose end the next crossing of a closed world arrives.
    pub(super) fn next_arrival(&self) -> Option<u64> {
        let outboxes = self.stores().filter(|store| !store.border.is_open).map(|store| &store.border.outbox);
        let earliest = outboxes.flat_map(|outbox| outbox.iter()).map(|(_, &(stamp, _))| stamp).min()?;
        Some(earliest.saturating_add(u64::from(self.settings.region_delay.get()) - 1))
    }

    fn find(&self, route: &Route) -> Option<usize> {
        match route {
            Route::Named(name) => self.regions.binary_search_by(|region| region.name().cmp(name)).ok(),
            Route::Home(_) => self.regions.iter().position(|region| route.leads_to(region.place())),
        }
    }

    fn add_region(&mut self, route: &Route) -> Option<usize> {
        let Route::Named(name) = route else { return None };
        let mut number = Place::preferred_number(name);
        while self.find(&Route::Home(number)).is_some() {
            number = Place::next_number(number);
        }
        let mut region = self.new_region(Place { name: name.clone(), number });
        (region.founded, region.store.frame) = (self.frame(), self.frame());
        region.store.border.stamp = self.frame() + 1;
        let at = self.regions.partition_point(|other| other.name() < name);
        self.regions.insert(at, region);
        Some(at)
    }
}

fn holds(region: &Region, who: &Traveller) -> bool {
    match who {
        Traveller::Object { id } => region.store.directory.find_alive(*id).is_some(),
        Traveller::Player { name } => region.store.players.get(name).is_some(),
    }
}
