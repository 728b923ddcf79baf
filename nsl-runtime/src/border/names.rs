//! The name service: where an object or a player is to be sought.

use nsl_std::Str;

use super::{Crossing, Route};
use crate::id::Ref;
use crate::store::Store;
use crate::{nsl_data_v1 as fields, nsl_resume_points_v1 as variants};

/// A hint lasts between this long and twice as long.
const HINT_SECONDS: u64 = 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Traveller {
    Object { id: Ref },
    Player { name: Str },
}

variants!(Traveller, 0 => Object { id }, 1 => Player { name });

impl Traveller {
    fn home(&self) -> u32 {
        if let Traveller::Object { id } = self { id.home() } else { 0 }
    }
}

/// Where a traveller was, or was going.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Address {
    pub region: Str,
    /// Twice the frame, and one more unless it was leaving. Frames only rise along a traveller's way, so of two
    /// addresses the later is the better.
    pub moment: u64,
}

fields!(Address, region, moment);

impl Store {
    /// The address of whatever is in this region now.
    pub fn address(&self) -> Address {
        Address { region: self.rules.place.name.clone(), moment: 2 * self.frame + 1 }
    }

    fn is_home_of(&self, who: &Traveller) -> bool {
        who.home() == self.rules.place.number
    }

    pub fn address_of(&self, who: &Traveller) -> Option<&Address> {
        if self.is_home_of(who) { self.border.care_of.get(who) } else { self.border.hints.get(who) }
    }

    /// The way toward an object that is not alive here, and the moment of the address that it follows. There is none
    /// if the object is known to have ended. No hint is followed unless it is later than `trail`, so none leads in a circle.
    pub fn route_to(&self, id: Ref, trail: u64) -> Option<(Route, u64)> {
        let who = Traveller::Object { id };
        let is_home = self.is_home_of(&who);
        match self.address_of(&who) {
            Some(address) if address.region == self.rules.place.name => None,
            Some(address) if is_home || address.moment > trail => {
                Some((Route::Named(address.region.clone()), address.moment))
            }
            None if is_home || self.directory.find(id).is_some() => None,
            _ => Some((Route::Home(id.home()), trail)),
        }
    }

    pub fn note_departure(&mut self, who: Traveller, region: Str) {
        let address = Address { region, moment: 2 * self.frame };
        if self.is_home_of(&who) { self.border.care_of.insert(who, address) } else { self.keep_hint(who, address) }
    }

    pub fn note_arrival(&mut self, who: Traveller) {
        if self.is_home_of(&who) {
            self.border.care_of.remove(&who);
        } else {
            self.border.hints.remove(&who);
            self.border.send(Route::Home(who.home()), Crossing::Moved { who, address: self.address() });
        }
    }

    /// For an object that ends here, or a player who leaves the world here.
    pub fn note_end(&mut self, who: Traveller) {
        if self.is_home_of(&who) {
            return;
        } else if let Traveller::Object { .. } = who {
            // A hint that leads nowhere else says that it has ended, so that nobody here need ask its home.
            self.keep_hint(who.clone(), self.address());
        }
        self.border.send(Route::Home(who.home()), Crossing::Gone { who, moment: self.address().moment });
    }

    /// Takes news of one that is not here. Home ignores it if it has no entry: the traveller has been back, or has gone.
    pub fn learn(&mut self, who: Traveller, address: Address) {
        let known = self.address_of(&who).map(|known| known.moment);
        if known.is_some_and(|known| known >= address.moment) || address.region == self.rules.place.name {
            return;
        }
        if !self.is_home_of(&who) {
            self.keep_hint(who, address);
        } else if known.is_some() {
            self.border.care_of.insert(who, address);
        }
    }

    /// A player of the same name may have joined and set out since.
    pub fn forget(&mut self, who: &Traveller, moment: u64) {
        if self.border.care_of.get(who).is_some_and(|address| address.moment <= moment) {
            self.border.care_of.remove(who);
        }
    }

    /// Only a new hint drops the stale ones, so that an idle region stays idle.
    fn keep_hint(&mut self, who: Traveller, address: Address) {
        let (frame, lifetime, border) = (self.frame, HINT_SECONDS * self.globals.fps() as u64, &mut self.border);
        if frame >= border.swept.get(&()).map_or(0, |swept| swept.saturating_add(lifetime)) {
            border.hints.take(|_, address| address.moment / 2 + lifetime < frame);
            border.swept.insert((), frame);
        }
        border.hints.insert(who, address);
    }
}
