//! What both ends of a connection have learnt from its updates so far, and from nothing else.

use std::num::NonZero;
use std::ops::Range;

use super::bits::{BitReader, BitWriter, Size};
use super::floats::{FloatHabit, Floats};
use super::names::{NameHabit, Names};
use crate::cache::prefetch;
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
    /// Counted from 1. Few sites have floats, and their habits are large.
    float: Option<NonZero<u32>>,
}

/// They lie close together, since a server goes through those of every client in every frame.
#[derive(Default)]
struct Habits {
    /// By topic and subject, its places in `habits`.
    subjects: [Vec<Range<u32>>; Topic::Record as usize + 1],
    habits: Vec<Habit>,
    of_floats: Vec<FloatHabit>,
}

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

impl Habits {
    #[inline]
    fn at(&mut self, site: Site) -> &mut Habit {
        let Site(topic, subject, place) = site;
        let place = match self.subjects[topic as usize].get(usize::from(subject)) {
            Some(own) if place < own.len() => own.start as usize + place,
            _ => self.make_room(site),
        };
        &mut self.habits[place]
    }

    /// Gives the place of a site that had none.
    #[cold]
    fn make_room(&mut self, Site(topic, subject, place): Site) -> usize {
        let (subjects, subject, total) = (&mut self.subjects[topic as usize], usize::from(subject), self.habits.len());
        subjects.resize(subjects.len().max(subject + 1), 0..0);
        let old = if subjects[subject].is_empty() { total as u32..total as u32 } else { subjects[subject].clone() };
        let added = (place + 1 - old.len()).max(old.len() / 4) as u32;
        self.habits.splice(old.end as usize..old.end as usize, (0..added).map(|_| Habit::default()));
        for later in self.subjects.iter_mut().flatten().filter(|other| other.start >= old.end) {
            *later = later.start + added..later.end + added;
        }
        self.subjects[topic as usize][subject] = old.start..old.end + added;
        old.start as usize + place
    }

    fn of_floats_at(&mut self, site: Site) -> &mut FloatHabit {
        let next = NonZero::<u32>::MIN.saturating_add(self.of_floats.len() as u32);
        let number = *self.at(site).float.get_or_insert(next);
        if number == next {
            self.of_floats.push(FloatHabit::default());
        }
        &mut self.of_floats[number.get() as usize - 1]
    }
}

impl Codebook {
    pub fn new(fps: u32) -> Codebook {
        Codebook { habits: Habits::default(), names: Names::default(), floats: Floats::new(fps) }
    }

    pub fn prefetch(&self) {
        let Habits { subjects, habits, of_floats } = &self.habits;
        subjects.iter().for_each(|subjects| prefetch(&subjects[..]));
        prefetch(&habits[..]);
        prefetch(&of_floats[..]);
        self.names.prefetch();
    }

    #[inline]
    pub(super) fn habit(&mut self, site: Site) -> &mut Habit {
        self.habits.at(site)
    }

    pub(super) fn write_float(&mut self, bits: i64, site: Site, out: &mut BitWriter) {
        self.floats.write(bits, self.habits.of_floats_at(site), out);
    }

    pub(super) fn read_float(&mut self, site: Site, from: &mut BitReader<'_>) -> Result<i64, Malformed> {
        self.floats.read(self.habits.of_floats_at(site), from)
    }

    pub(super) fn write_id(&mut self, id: Ref, site: Site, out: &mut BitWriter) {
        self.names.write(id, &mut self.habits.at(site).name, out);
    }

    pub(super) fn read_id(&mut self, site: Site, from: &mut BitReader<'_>) -> Result<Ref, Malformed> {
        self.names.read(&mut self.habits.at(site).name, from)
    }
}

#[test]
fn each_site_keeps_its_habit_while_others_come() {
    let (mut habits, mut random) = (Habits::default(), nsl_std::Stream::from_seed(1));
    let mut expected = [[[0; 50]; 6]; 3];
    for turn in 0..5000 {
        let [topic, subject, place] = [3, 6, 1 + turn / 100].map(|bound| random.int(bound).unwrap() as usize);
        let habit = habits.at(Site([Topic::Section, Topic::Edit, Topic::Record][topic], subject as u16, place));
        assert_eq!(habit.choice, expected[topic][subject][place]);
        (habit.choice, expected[topic][subject][place]) = (turn as u8, turn as u8);
    }
}
