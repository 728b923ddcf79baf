//! Where an object is, even if that is between two regions.

use nsl_std::Str;

use crate::border::{Crossing, Migrant, Route, Traveller};
use crate::codec::Reader;
use crate::id::Ref;
use crate::inspect::Object;
use crate::simulation::Simulation;

/// Where an object is at the end of a frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Whereabouts {
    /// It is alive in this region.
    In(Str),
    /// It has just ended in this region.
    EndedIn(Str),
    /// It is on its way to this region.
    BoundFor(Str),
    /// The world is one region of a cluster, and last heard that it is in this other one.
    Abroad(Str),
    /// It is yet to be made or has gone, for all that the world knows.
    #[default]
    Nowhere,
}

/// The objects between the regions of a closed world, each with where it goes.
pub(super) fn migrants(world: &Simulation) -> impl Iterator<Item = (&Migrant, &Str)> {
    let outboxes = world.stores().filter(|store| !store.border.is_open).flat_map(|store| store.border.outbox.iter());
    let parties = outboxes.filter_map(|((route, _), (_, crossing))| match (route, crossing) {
        (Route::Named(region), Crossing::Party { party }) => Some((party, region)),
        _ => None,
    });
    parties.flat_map(|(party, region)| party.objects.iter().map(move |migrant| (migrant, region)))
}

/// Every object that [`inspect`] may have, in object order: also those that are between two regions.
pub fn objects(world: &Simulation) -> Vec<Ref> {
    let mut ids = world.objects();
    ids.extend(migrants(world).map(|(migrant, _)| migrant.id));
    ids.sort();
    ids.dedup();
    ids
}

/// Finds an object.
pub fn whereabouts(world: &Simulation, id: Ref) -> Whereabouts {
    let store = world.store_of(id);
    let region = store.map(|store| store.rules.place.name.clone());
    if store.is_some_and(|store| store.directory.find_alive(id).is_some()) {
        return region.map(Whereabouts::In).unwrap_or_default();
    }
    let bound = migrants(world).find(|(migrant, _)| migrant.id == id).map(|(_, region)| region.clone());
    let address = world.is_open().then(|| world.store().address_of(&Traveller::Object { id })).flatten();
    let abroad = address.map(|address| Whereabouts::Abroad(address.region.clone()));
    bound.map(Whereabouts::BoundFor).or(abroad).or(region.map(Whereabouts::EndedIn)).unwrap_or_default()
}

/// Like [`Simulation::inspect`], but an object that has left its region is as it travels.
pub fn inspect(world: &Simulation, id: Ref) -> Option<Object> {
    match whereabouts(world, id) {
        Whereabouts::In(_) | Whereabouts::EndedIn(_) => world.inspect(id),
        Whereabouts::BoundFor(_) => {
            let (migrant, _) = migrants(world).find(|(migrant, _)| migrant.id == id)?;
            world.program().schema().read_object(id, &mut Reader::plain(&migrant.state)).ok()
        }
        Whereabouts::Abroad(_) | Whereabouts::Nowhere => None,
    }
}
