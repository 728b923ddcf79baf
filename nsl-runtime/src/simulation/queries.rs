//! Questions about a world's objects and players, whichever region they are in.

use nsl_std::Str;

use super::Simulation;
use crate::border::Traveller;
use crate::client::Client;
use crate::id::Ref;
use crate::inspect::Object;
use crate::record::Parcel;
use crate::region::Region;
use crate::schema::ClassKind;
use crate::store::{Player, Store};

impl Simulation {
    /// The names of its regions, in order.
    pub fn region_names(&self) -> impl ExactSizeIterator<Item = &Str> {
        self.regions.iter().map(Region::name)
    }

    /// The region in which an object is alive, or else one in which it can still be read.
    pub fn region_of(&self, id: Ref) -> Option<&Str> {
        self.store_of(id).map(|store| &store.rules.place.name)
    }

    /// How many objects are [alive](Simulation::is_alive).
    pub fn population(&self) -> usize {
        let on_the_way = self.in_transit().filter(|(who, _)| matches!(who, Traveller::Object { .. })).count();
        self.stores().map(|store| store.directory.alive()).sum::<usize>() + on_the_way
    }

    /// The name of each class, and how many of its objects are alive.
    pub fn population_by_class(&self) -> Vec<(&'static str, usize)> {
        let classes = (0..).zip(self.program().schema().classes).filter(|(_, class)| class.kind != ClassKind::Test);
        let count = |number| self.stores().map(|store| store.directory.alive_in(number)).sum();
        classes.map(|(number, class)| (class.name, count(number))).collect()
    }

    /// The players that have joined and not left, in order of name. In a closed world, some may be between regions.
    pub fn players(&self) -> Vec<Client> {
        let on_the_way = self.in_transit().filter_map(|(who, _)| match who {
            Traveller::Player { name } => Some(Client(Some(name))),
            Traveller::Object { .. } => None,
        });
        let mut players = Vec::from_iter(self.stores().flat_map(|store| store.players.clients()).chain(on_the_way));
        players.sort();
        players
    }

    /// Whether an object is in a player's view for the next frame.
    pub fn sees(&self, who: &Client, id: Ref) -> bool {
        self.stores().any(|store| store.is_seen_by(who, id))
    }

    /// The objects that a player may send inputs to in the next frame, in object order.
    pub fn controls(&self, who: &Client) -> Vec<Ref> {
        self.stores().flat_map(|store| store.players.controls_of(who)).collect()
    }

    /// Whether an object exists and has not ended. In a closed world, it may be between regions.
    pub fn is_alive(&self, id: Ref) -> bool {
        self.stores().any(|store| store.directory.find_alive(id).is_some())
            || self.in_transit().any(|(who, _)| who == Traveller::Object { id })
    }

    /// Every object that is alive, or ended or left its region in the last frame, in object order.
    pub fn objects(&self) -> Vec<Ref> {
        let mut ids = Vec::from_iter(self.stores().flat_map(|store| store.directory.all()));
        ids.sort();
        ids.dedup();
        ids
    }

    /// The whole state of one of those.
    pub fn inspect(&self, id: Ref) -> Option<Object> {
        self.inspect_in(self.region_of(id)?, id)
    }

    /// Likewise, as one region has it. In the frame in which an object moves, that differs between two.
    pub fn inspect_in(&self, region: &str, id: Ref) -> Option<Object> {
        let store = &self.region_named(region)?.store;
        let handle = store.directory.find(id).filter(|&handle| store.directory.status(handle).is_held())?;
        Some(self.read_with_stack(|| store.inspect(handle)))
    }

    /// An event, or any other record, as NSL prints it.
    pub fn describe(&self, record: &Parcel) -> String {
        self.store().rules.describe(record)
    }

    pub(crate) fn region_named(&self, name: &str) -> Option<&Region> {
        self.regions.binary_search_by(|region| region.name().as_str().cmp(name)).ok().map(|at| &self.regions[at])
    }

    /// The region of [`Simulation::region_of`].
    pub(crate) fn store_of(&self, id: Ref) -> Option<&Store> {
        let holds = |store: &&Store| store.directory.find(id).is_some_and(|it| store.directory.status(it).is_held());
        self.stores().filter(holds).min_by_key(|store| store.directory.find_alive(id).is_none())
    }

    /// A player, and the region that it is in.
    pub(crate) fn player(&self, name: &Str) -> Option<(&Player, &Store)> {
        self.stores().find_map(|store| Some((store.players.get(name)?, store)))
    }
}
