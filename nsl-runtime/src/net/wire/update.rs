//! What a client cannot compute of one frame.

use std::borrow::Cow;

use super::codebook::{Site, Topic};
use crate::codec::{Data, Malformed, Reader};
use crate::id::Ref;
use crate::net::ghost::{Edit, Shape, Surprise};
use crate::object::Status;
use crate::record::Parcel;
use crate::store::Portrait;

/// Every list is in object order, so that the bytes say nothing of where the server keeps its objects.
#[derive(Default)]
pub(crate) struct Update<'a> {
    pub pace: Pace,

    // Before the frame runs, and so as at the end of the one before.
    /// A ghost is corrected, a held object becomes one, and any other object begins as a blank one.
    pub ghosts: Vec<(Ref, Cow<'a, Surprise>)>,
    /// Held objects and ghosts that the client forgets.
    pub dropped: Vec<Ref>,
    /// Of objects whose fields it does not need. `Vacant` means gone.
    pub statuses: Vec<(Ref, Status)>,
    /// Held objects that it does not run in this frame, and gets among the portraits instead.
    pub excused: Vec<Ref>,
    pub inputs: Vec<(Ref, Parcel)>,

    // At the end of the frame.
    /// Each after how many of the letters that the client sends the same receiver itself.
    pub letters: Vec<(Ref, u64, Parcel)>,
    /// Objects that have ended, each with a watcher.
    pub notices: Vec<(Ref, Ref)>,
    /// Those of objects that it did not run.
    pub events: Vec<(Ref, Parcel)>,
    /// Whether it forgets every object before it takes the portraits.
    pub starts_over: bool,
    pub portraits: Vec<Portrait>,
    /// Whether it starts, or stops, holding every ordinary object.
    pub toggles_completeness: bool,
    pub controls: Option<Vec<Ref>>,
    /// Of the held objects.
    pub hash: Option<u64>,
}

/// The part of an update that is about the session rather than the world.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    /// How many of the client's inputs were applied in this frame.
    pub applied: u64,
    /// At worst, lately: the world's time since the welcome when a report arrived, less the time that it was sent.
    pub lateness_ms: Option<i64>,
}

/// An update begins with a bit for each part that it has. The most common have the lowest.
#[derive(Clone, Copy)]
pub(super) enum Section {
    Ghosts = 1,
    Dropped,
    Letters,
    Portraits,
    Lateness,
    Inputs,
    Applied,
    Hash,
    Statuses,
    Notices,
    Events,
    Excused,
    Controls,
    Completeness,
    StartsOver,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sections(pub u64);

impl Sections {
    pub fn has(self, section: Section) -> bool {
        self.0 >> section as u32 & 1 == 1
    }

    /// Gives `is_there` back.
    pub fn add(&mut self, section: Section, is_there: bool) -> bool {
        self.0 |= u64::from(is_there) << section as u32;
        is_there
    }
}

impl Section {
    /// That of its length.
    pub fn site(self) -> Site {
        Site(Topic::Section, self as u16, 0)
    }
}

/// What is said of a part of a ghost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    AsExpected,
    /// A number goes on changing as it just has. Any other part is edited.
    Steady,
    /// It has changed, and stops.
    Still,
    /// It has changed, and goes on at another slope.
    Sloped,
    Value,
    Slope,
}

impl Mode {
    pub const ALL: [Mode; 6] = [Mode::AsExpected, Mode::Steady, Mode::Still, Mode::Sloped, Mode::Value, Mode::Slope];

    pub fn of(edit: &Edit) -> Mode {
        match *edit {
            Edit::Number { slope: 0, .. } => Mode::Still,
            Edit::Number { change, slope } if slope != change => Mode::Sloped,
            Edit::Value(_) => Mode::Value,
            Edit::Slope(_) => Mode::Slope,
            Edit::Number { .. } | Edit::Whole(_) | Edit::List(_) => Mode::Steady,
        }
    }

    /// How many bits it takes to tell the modes of a part apart.
    pub fn bits(shape: Shape) -> u32 {
        if shape.is_number() { 3 } else { 1 }
    }

    pub fn has_slope(self) -> bool {
        matches!(self, Mode::Sloped | Mode::Slope)
    }
}

/// Where each value of an update is in the codebook.
pub(super) mod site {
    use super::{Mode, Section, Site, Topic};

    const MODES: usize = Mode::ALL.len();
    pub const WATCHER: Site = Site(Topic::Section, Section::Notices as u16, 2);

    /// That of the items of a list, given that of its length.
    pub fn item(Site(topic, subject, place): Site) -> Site {
        Site(topic, subject, place + 1)
    }

    /// The mode of the part before is a good clue: the parts of a vector change together.
    pub fn mode(class: u16, part: usize, before: Mode) -> Site {
        Site(Topic::Mode, class, part * MODES + before as usize)
    }

    pub fn amount(class: u16, part: usize, mode: Mode) -> Site {
        Site(Topic::Edit, class, part * MODES + mode as usize)
    }

    /// Those of the two modes that have no amount.
    pub fn slope(class: u16, part: usize, mode: Mode) -> Site {
        amount(class, part, if mode == Mode::Slope { Mode::Slope } else { Mode::AsExpected })
    }

    /// How many it keeps, drops and inserts.
    pub fn splice(class: u16, part: usize) -> [Site; 3] {
        std::array::from_fn(|count| Site(Topic::Edit, class, part * MODES + count))
    }

    /// Flags, draws and timer, and the lists of heeds, mail and watches.
    pub fn envelope(class: u16) -> [Site; 6] {
        std::array::from_fn(|place| Site(Topic::Envelope, class, place))
    }
}

/// The splices that need no counts: how many they drop and insert. Any other has the number after these.
pub(super) const SHORT_SPLICES: [(u64, u64); 3] = [(1, 0), (0, 1), (1, 1)];
pub(super) const STATUSES: [Status; 3] = [Status::Vacant, Status::Alive, Status::Ended];

/// The bits that begin a portrait. Each of the last four says that something follows.
pub(super) mod portrait {
    pub const ENDED: u8 = 1;
    pub const OVERFLOWED: u8 = 2;
    pub const DUE: u8 = 4;
    pub const TIMER: u8 = 8;
    pub const HEEDS: u8 = 16;
    pub const MAIL: u8 = 32;
    pub const WATCHES: u8 = 64;
    pub const BITS: u32 = 7;
}

impl Update<'_> {
    /// Whether it changes nothing in the world, besides delivering its inputs.
    pub fn is_quiet(&self) -> bool {
        let before = self.ghosts.is_empty() && self.dropped.is_empty() && self.statuses.is_empty();
        let after = self.letters.is_empty() && self.notices.is_empty() && self.portraits.is_empty();
        before && after && self.excused.is_empty() && !self.starts_over && !self.toggles_completeness
    }
}

impl Pace {
    /// Reads no further than the pace, which comes first.
    pub fn of(update: &[u8]) -> Result<Pace, Malformed> {
        let mut from = Reader::plain(update);
        Pace::read(Sections(from.count()?), &mut from)
    }

    pub(super) fn read(sections: Sections, from: &mut Reader<'_>) -> Result<Pace, Malformed> {
        Ok(Pace {
            applied: if sections.has(Section::Applied) { from.count()? } else { 0 },
            lateness_ms: sections.has(Section::Lateness).then(|| i64::read(from)).transpose()?,
        })
    }
}
