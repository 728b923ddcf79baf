//! One region on its own, as a cluster hosts it.

use std::ops::Range;

use nsl_std::Str;

use super::Simulation;
use crate::border::{BorderCounts, Consignment, Place, Route, Traveller};
use crate::client::Client;
use crate::codec::Malformed;
use crate::error::StartError;
use crate::id::LAST_FRAME;
use crate::input::Input;
use crate::program::Program;
use crate::settings::{Options, Settings};

impl Simulation {
    /// Makes an open world of each of its regions, in order of name.
    pub fn into_regions(self) -> Vec<Simulation> {
        let Simulation { regions, settings, options, stopped, .. } = self;
        let open = regions.into_iter().map(|mut region| {
            if !region.store.border.is_open {
                region.store.border.open(region.store.frame);
            }
            region.founded = 0;
            Simulation { stopped, ..Simulation::of(region, settings.clone(), options) }
        });
        open.collect()
    }

    /// A new open region without objects, whose last frame is `frame`.
    pub fn found(
        program: &'static Program,
        settings: Settings,
        options: Options,
        place: Place,
        frame: u64,
    ) -> Result<Simulation, StartError> {
        let mut world = Simulation::empty(program, settings, options, place)?;
        let store = world.parts().0;
        (store.frame, store.border.is_open) = (frame.min(LAST_FRAME), true);
        Ok(world)
    }

    pub(crate) fn is_open(&self) -> bool {
        self.store().border.is_open
    }

    /// Its one region, if it is open.
    pub fn place(&self) -> Option<&Place> {
        self.is_open().then(|| self.regions[0].place())
    }

    /// For each route that has any, the numbers of the crossings that are yet to get an [`Input::Receipt`].
    pub fn outbox(&self) -> Vec<(Route, Range<u64>)> {
        self.store().border.unconfirmed()
    }

    /// The first of these crossings that is in the outbox, and as many more as fit `bytes`.
    pub fn consignment(&self, route: &Route, numbers: Range<u64>, bytes: usize) -> Option<Consignment> {
        self.store().border.consign(self.regions[0].name(), route, numbers, bytes)
    }

    /// The number of the next crossing that it expects from `sender` on a route.
    pub fn accepted(&self, sender: &Str, route: &Route) -> u64 {
        self.store().border.accepted(sender, route)
    }

    /// The region that a player is in, or was last known to go to.
    ///
    /// `"main"` knows of every player in the world. Another region remembers one who has left it for ten seconds or more.
    pub fn whereabouts(&self, who: &Client) -> Option<Str> {
        let name = who.0.as_ref()?;
        if let Some((_, store)) = self.player(name) {
            return Some(store.rules.place.name.clone());
        }
        let who = Traveller::Player { name: name.clone() };
        if self.is_open() {
            return self.store().address_of(&who).map(|address| address.region.clone());
        }
        self.in_transit().find_map(|(traveller, (_, route, _))| match route {
            Route::Named(region) if traveller == who => Some(region),
            _ => None,
        })
    }

    /// How much its regions remember of one another.
    pub fn border_counts(&self) -> BorderCounts {
        self.stores().map(|store| store.border.counts()).fold(BorderCounts::default(), |sum, more| BorderCounts {
            care_of: sum.care_of + more.care_of,
            hints: sum.hints + more.hints,
            pairs: sum.pairs + more.pairs,
            pending: sum.pending + more.pending,
            outbox: sum.outbox + more.outbox,
        })
    }

    /// The canonical bytes of a frame's inputs.
    pub fn inputs_to_bytes(inputs: &[Input]) -> Vec<u8> {
        Input::write_all(inputs)
    }

    /// Takes back what [`Simulation::inputs_to_bytes`] gave.
    pub fn inputs_from_bytes(&self, bytes: &[u8]) -> Result<Vec<Input>, Malformed> {
        Input::read_all(bytes, self.program())
    }
}
