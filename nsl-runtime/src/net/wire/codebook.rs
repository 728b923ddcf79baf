//! What both ends of a connection have learnt from its updates so far, and from nothing else.

use super::bits::{BitReader, BitWriter, Size};
use super::floats::{FloatHabit, Floats};
use super::names::{NameHabit, Names};
use crate::codec::Malformed;
use crate::id::Ref;

/// In a body or a record, later values of one kind share a site.
const SITES_IN_A_WALK: usize = 32;

/// What a site belongs to. Each is numbered by its class, unless it says otherwise.
#[derive(Clone, Copy)]
pub(super) enum Topic {
    /// By section.
    Section,
    Mode,
    Edit,
    Element,
    Envelope,
    Body,
    /// By the record's number.
    Record,
}

/// A place in updates whose values tend to be alike. The program bounds how many there are.
#[derive(Clone, Copy)]
pub(super) struct Site(pub Topic, pub u16, pub usize);

#[derive(Clone, Copy, Default)]
pub(super) struct Habit {
    pub size: Size,
    pub choice: u8,
    name: NameHabit,
    float: FloatHabit,
}

#[derive(Default)]
struct Habits([Vec<Vec<Habit>>; Topic::Record as usize + 1]);

pub(crate) struct Codebook {
    habits: Habits,
    names: Names,
    floats: Floats,
}

/// Gives the values of a body, a record or an element their sites, by their order among those of their kind.
pub(super) struct Walk {
    first: Site,
    seen: [usize; 3],
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Float,
    Reference,
    Length,
}

impl Walk {
    /// Each part of a subject has sites of its own.
    pub fn new(topic: Topic, subject: u16, part: usize) -> Walk {
        Walk { first: Site(topic, subject, part * SITES_IN_A_WALK), seen: [0; _] }
    }

    pub fn next(&mut self, kind: Kind) -> Site {
        let (Site(topic, subject, first), seen) = (self.first, &mut self.seen[kind as usize]);
        Site(topic, subject, first + std::mem::replace(seen, (*seen + 1).min(SITES_IN_A_WALK - 1)))
    }
}

fn entry<T: Default>(items: &mut Vec<T>, place: usize) -> &mut T {
    if items.len() <= place {
        items.resize_with(place + 1, T::default);
    }
    &mut items[place]
}

impl Habits {
    fn at(&mut self, Site(topic, subject, place): Site) -> &mut Habit {
        entry(entry(&mut self.0[topic as usize], subject.into()), place)
    }
}

impl Codebook {
    pub fn new(fps: u32) -> Codebook {
        Codebook { habits: Habits::default(), names: Names::default(), floats: Floats::new(fps) }
    }

    pub(super) fn habit(&mut self, site: Site) -> &mut Habit {
        self.habits.at(site)
    }

    pub(super) fn write_float(&mut self, bits: i64, site: Site, out: &mut BitWriter) {
        self.floats.write(bits, &mut self.habits.at(site).float, out);
    }

    pub(super) fn read_float(&mut self, site: Site, from: &mut BitReader<'_>) -> Result<i64, Malformed> {
        self.floats.read(&mut self.habits.at(site).float, from)
    }

    pub(super) fn write_id(&mut self, id: Ref, site: Site, out: &mut BitWriter) {
        self.names.write(id, &mut self.habits.at(site).name, out);
    }

    pub(super) fn read_id(&mut self, site: Site, from: &mut BitReader<'_>) -> Result<Ref, Malformed> {
        self.names.read(&mut self.habits.at(site).name, from)
    }
}
