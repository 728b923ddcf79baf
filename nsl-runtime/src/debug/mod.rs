//! What the replay debugger needs from inside a world.

mod tap;
mod whereabouts;

use std::fmt::Write as _;

use nsl_std::Str;
use xxhash_rust::xxh3::xxh3_64;

pub use self::tap::Deed;
pub(crate) use self::tap::Tap;
pub use self::whereabouts::{Whereabouts, inspect, objects, whereabouts};
use crate::client::Client;
use crate::codec::Reader;
use crate::id::Ref;
use crate::inspect::Value;
pub use crate::net::replicate::{Holding, Shadow};
use crate::program::Program;
use crate::record::Parcel;
use crate::region::Region;
use crate::schema::Type;
use crate::simulation::Simulation;
use crate::store::Store;

/// An object's whole identity, in hexadecimal digits.
pub fn key(id: Ref) -> String {
    id.to_bytes().iter().fold(String::new(), |mut key, byte| {
        let _ = write!(key, "{byte:02x}");
        key
    })
}

/// The object of this [`key`], if the program could have it.
pub fn from_key(program: &Program, key: &str) -> Option<Ref> {
    let digits: Vec<u8> = key.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    let id = Ref::from_bytes(Vec::from_iter(pairs.iter().map(|[high, low]| high << 4 | low)).try_into().ok()?);
    (!id.is_null() && usize::from(id.class()) < program.schema().classes.len()).then_some(id)
}

/// A message, an input or an event, field by field.
pub fn value_of(program: &Program, record: &Parcel) -> Value {
    let bytes = record.to_bytes();
    let mut from = Reader::plain(&bytes);
    let value = from.number().and_then(|number| program.schema().read_value(Type::Record(number), &mut from));
    value.expect("the schema describes every record")
}

/// The name of each region, and how many objects of each class are alive there.
pub fn census(world: &Simulation) -> Vec<(Str, Vec<usize>)> {
    let count = |store: &Store| (0..store.classes.len()).map(|class| store.directory.alive_in(class)).collect();
    world.regions().iter().map(|region| (region.name().clone(), count(&region.store))).collect()
}

/// How many of a player's inputs have been applied.
pub fn inputs_of(world: &Simulation, who: &Client) -> u64 {
    who.0.as_ref().and_then(|name| world.player(name)).map_or(0, |(player, _)| player.standing.inputs)
}

/// Whether an object may have run in the last frame. If not, its fields and calls are as they were, unless it has moved.
pub fn may_have_run(world: &Simulation, id: Ref) -> bool {
    world.regions().iter().any(|Region { store, engine, .. }| {
        let Some(handle) = store.directory.find(id) else { return false };
        let position = store.directory.position(handle) as u32;
        engine.running.get(handle.class()).is_some_and(|running| running.binary_search(&position).is_ok())
    })
}

/// The objects whose state or region is not the same in two worlds, or that only one of them has, in object order.
pub fn differing(left: &mut Simulation, right: &mut Simulation) -> Vec<Ref> {
    if left.hash() == right.hash() {
        return Vec::new();
    }
    let mut copies = Vec::new();
    for world in [&*left, &*right] {
        for store in world.stores() {
            let region = Some(store.rules.place.number);
            copies.extend(store.directory.all().map(|id| (id, region, store.hash_of(id.handle()))));
        }
        copies.extend(whereabouts::migrants(world).map(|(migrant, _)| (migrant.id, None, xxh3_64(&migrant.state))));
    }
    copies.sort_unstable();
    let mut ids = Vec::from_iter(copies.chunk_by(|a, b| a == b).filter(|same| same.len() == 1).map(|same| same[0].0));
    ids.dedup();
    ids
}

/// Starts to note what one object sends, receives and makes, and gives what was noted so far. `null` stops that.
pub fn tap(world: &mut Simulation, id: Ref) -> Vec<Deed> {
    let taps = world.regions_mut().iter_mut().map(|region| &mut region.store.tap);
    taps.filter_map(|tap| std::mem::replace(tap, (!id.is_null()).then(|| Tap::new(id))))
        .flat_map(|tap| tap.deeds)
        .collect()
}
