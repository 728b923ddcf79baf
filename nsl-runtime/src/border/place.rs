//! The names and numbers of regions.

use nsl_std::Str;
use xxhash_rust::xxh3::xxh3_64;

use crate::codec::{self, Data, Malformed, Reader, Writer};
use crate::id::HOMES;

const MAIN: &str = "main";

/// A region.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// As scripts know it.
    pub name: Str,
    /// The home in the identifiers of the objects that are born there. No two regions of a world have the same.
    pub number: u32,
}

impl Place {
    /// Where a world begins, and players join.
    pub fn main() -> Place {
        Place { name: MAIN.into(), number: 0 }
    }

    /// The number for a new region, unless another has it.
    pub fn preferred_number(name: &str) -> u32 {
        if name == MAIN { 0 } else { Place::next_number(xxh3_64(name.as_bytes()) as u32) }
    }

    /// The number to try after one that is taken. It is never that of `"main"`.
    pub fn next_number(number: u32) -> u32 {
        number % (HOMES - 1) + 1
    }

    pub(crate) fn is_main(&self) -> bool {
        self.number == 0
    }
}

impl Data for Place {
    fn write(&self, out: &mut Writer) {
        self.name.write(out);
        out.count(self.number.into());
    }

    fn read(from: &mut Reader<'_>) -> Result<Place, Malformed> {
        let place = Place { name: Str::read(from)?, number: read_number(from)? };
        if place.is_main() == (place.name.as_str() == MAIN) { Ok(place) } else { Err(IMPOSSIBLE) }
    }
}

/// Where a crossing goes. Each route of a region has its own numbering.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// The region of this name, which is made if it is new.
    Named(Str),
    /// The region with this number. An identifier says no more of its home.
    Home(u32),
}

impl Route {
    /// Its canonical bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::to_bytes(self)
    }

    /// Takes back what [`Route::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Route, Malformed> {
        codec::from_bytes(bytes)
    }

    /// Whether it ends in this region.
    pub fn leads_to(&self, place: &Place) -> bool {
        match self {
            Route::Named(name) => *name == place.name,
            Route::Home(number) => *number == place.number,
        }
    }
}

impl Data for Route {
    fn write(&self, out: &mut Writer) {
        match self {
            Route::Named(name) => out.variant(0, name),
            Route::Home(number) => out.variant(1, &u64::from(*number)),
        }
    }

    fn read(from: &mut Reader<'_>) -> Result<Route, Malformed> {
        match from.count()? {
            0 => Str::read(from).map(Route::Named),
            1 => read_number(from).map(Route::Home),
            _ => Err(IMPOSSIBLE),
        }
    }
}

const IMPOSSIBLE: Malformed = Malformed("an impossible region");

fn read_number(from: &mut Reader<'_>) -> Result<u32, Malformed> {
    u32::try_from(from.count()?).ok().filter(|&number| number < HOMES).ok_or(IMPOSSIBLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_main_has_the_number_zero() {
        assert_eq!(Place::preferred_number("main"), 0);
        assert_eq!([HOMES - 2, HOMES - 1, u32::MAX].map(Place::next_number), [HOMES - 1, 1, 256]);
    }
}
