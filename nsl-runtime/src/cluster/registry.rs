//! The world's charter, and each region's name and number.
//!
//! They are in a log that only grows, so a copy that is out of date lacks something but is never wrong.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use nsl_std::Str;

use super::history::Origin;
use super::io::{Call, Io};
use super::log::{Appender, Tail, Trouble};
use super::{Log, Notice, Operation};
use crate::codec::{Malformed, Reader, Writer};
use crate::packed::{Packed, packed};
use crate::persist::{pack_settings, unpack_settings};
use crate::raw::{Place, Route};
use crate::settings::Settings;

/// It is read this often even if no node speaks of news: the first read may have been out of date.
const INTERVAL: Duration = Duration::from_secs(10);

/// What all nodes of a world share. It holds secrets.
#[derive(Clone, PartialEq, Eq)]
pub struct Charter {
    /// Random. It tells this world's messages from those of an earlier one of the same name.
    pub id: u64,
    /// The program's name.
    pub program: String,
    /// The program's fingerprint.
    pub fingerprint: u128,
    /// What the world was started with.
    pub settings: Settings,
    /// Signs tickets, so that they hold on every node.
    pub secret: u128,
    /// The host's, for whatever else its nodes must share.
    pub annex: Vec<u8>,
}

/// One batch. The first has the charter and the regions that the world began with.
pub(super) struct Filing {
    pub charter: Option<Charter>,
    pub regions: Vec<(Place, Origin)>,
}

packed!(struct Charter { id, program, fingerprint, settings, secret, annex });
packed!(struct Filing { charter, regions });
packed!(struct Place { name, number });

impl Packed for Settings {
    fn pack(&self, out: &mut Writer) {
        out.blob(&pack_settings(self));
    }

    fn unpack(from: &mut Reader<'_>) -> Result<Settings, Malformed> {
        unpack_settings(from.blob()?)
    }
}

/// A world's charter and its regions, as far as they have been read.
pub struct Registry {
    charter: Charter,
    regions: BTreeMap<u32, (Place, Origin)>,
    numbers: BTreeMap<Str, u32>,
    tail: Tail<Filing>,
    reading: Call,
    /// The highest sequence number that a node has spoken of.
    rumoured: u64,
    last_read: Duration,
    founding: Option<Founding>,
}

/// The region's logs are made first, so that a missing log is never taken for an empty one.
struct Founding {
    creation: Option<Operation>,
    appender: Appender,
    call: Call,
}

impl Registry {
    /// Gives nothing if the tail has no charter yet.
    pub(super) fn from_tail(tail: Tail<Filing>) -> Option<Registry> {
        let charter = tail.batches.first()?.1.charter.clone()?;
        let (regions, numbers) = Default::default();
        let mut registry = Registry {
            charter,
            regions,
            numbers,
            tail,
            reading: Call::default(),
            rumoured: 0,
            last_read: Duration::ZERO,
            founding: None,
        };
        registry.absorb();
        Some(registry)
    }

    /// What all nodes share.
    pub fn charter(&self) -> &Charter {
        &self.charter
    }

    /// Every region, in order of number.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.regions.values().map(|(place, _)| place)
    }

    /// The region of this name.
    pub fn find(&self, name: &str) -> Option<&Place> {
        self.get(*self.numbers.get(&Str::from(name))?).map(|(place, _)| place)
    }

    pub(super) fn get(&self, number: u32) -> Option<&(Place, Origin)> {
        self.regions.get(&number)
    }

    pub(super) fn resolve(&self, route: &Route) -> Option<u32> {
        match route {
            Route::Named(name) => self.numbers.get(name).copied(),
            Route::Home(number) => Some(*number),
        }
    }

    pub(super) fn sequence(&self) -> u64 {
        self.tail.last
    }

    pub(super) fn is_readable(&self) -> bool {
        !matches!(self.tail.trouble, Some(Trouble::Unreadable(_)))
    }

    pub(super) fn hear_of(&mut self, sequence: u64) {
        self.rumoured = self.rumoured.max(sequence);
    }

    /// Tries to add a region, unless it is busy. Whoever needs the region asks until it is there.
    pub(super) fn found(&mut self, io: &Io, name: &Str, frame: u64) {
        let is_current = self.is_readable() && self.rumoured <= self.tail.last;
        if self.founding.is_some() || !is_current || self.numbers.contains_key(name) {
            return;
        }
        let mut number = Place::preferred_number(name);
        while self.regions.contains_key(&number) {
            number = Place::next_number(number);
        }
        let regions = vec![(Place { name: name.clone(), number }, Origin::Empty { frame })];
        let mut appender = Appender::after(Log::Registry, self.tail.last, io.id);
        appender.begin(&Filing { charter: None, regions }, io.piece_bytes);
        self.founding = Some(Founding { creation: Some(Operation::Create(number)), appender, call: Call::default() });
    }

    /// Gives whether there are new regions.
    pub(super) fn update(&mut self, io: &mut Io) -> bool {
        if let Some(Founding { creation, appender, call }) = &mut self.founding {
            if creation.is_some() {
                call.drive(io, creation);
            }
            if creation.is_none() {
                call.drive(io, appender);
            }
            appender.landed.drain(..).for_each(|(sequence, record)| _ = self.tail.offer(sequence, &record));
            if appender.is_idle() || appender.is_fenced() {
                self.rumoured = self.rumoured.max(appender.last + u64::from(appender.is_fenced()));
                self.founding = None;
            }
        }
        if self.reading.collect(io, &mut self.tail) {
            if let Some(Trouble::Unreadable(error)) = self.tail.trouble {
                io.notify(Notice::RegistryUnreadable { cause: format!("the world's registry {error}") });
            } else if self.tail.is_at_end {
                self.last_read = io.now;
            }
        }
        // Nothing is ever trimmed here, so a gap is a record that was lost on the way.
        self.tail.trouble.take_if(|trouble| *trouble == Trouble::Overtaken);
        if self.rumoured > self.tail.last || io.now >= self.last_read + INTERVAL {
            self.reading.ask(io, &self.tail);
        }
        self.absorb()
    }

    fn absorb(&mut self) -> bool {
        let before = self.regions.len();
        for (place, origin) in self.tail.batches.drain(..).flat_map(|(_, filing)| filing.regions) {
            self.numbers.insert(place.name.clone(), place.number);
            self.regions.insert(place.number, (place, origin));
        }
        self.regions.len() > before
    }
}

impl fmt::Debug for Charter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Charter({}, {:032x})", self.program, self.fingerprint)
    }
}
