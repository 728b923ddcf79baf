//! What each object did and got in one frame, indexed once for all clients.

use std::collections::BTreeMap;
use std::ops::Range;

use nsl_std::Str;

use super::slots::{SlotMap, SlotSet};
use crate::exec::{Lane, Read, Reading};
use crate::id::{Handle, Ref};
use crate::output::{Output, OutputKind};
use crate::record::Parcel;
use crate::step::Engine;
use crate::store::{Arrival, Journal, Origin, Store};

fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

/// The first half of a frame.
#[derive(Default)]
pub(super) struct Reads {
    ran: SlotSet,
    /// The lane of each object that read any other, and its reads there.
    by_reader: SlotMap<(u32, Reading)>,
    /// What ordinary objects read of server objects, which is all that a client with everything lacks.
    pub of_server_objects: (Vec<Read>, Vec<Ref>),
    /// The most reads of one object.
    pub most: usize,
}

impl Reads {
    pub fn index(&mut self, store: &Store, engine: &Engine, is_any_complete: bool) {
        self.ran.fit(&store.directory);
        for (class, positions) in (0..).zip(&engine.running) {
            positions.iter().for_each(|&position| self.ran.add(store.directory.handle_at(class, position)));
        }
        self.by_reader.fit(&store.directory);
        self.most = 0;
        for (place, Lane { class, reads, .. }) in (0..).zip(engine.lanes()) {
            for (slot, reading) in &reads.readers {
                *self.by_reader.entry(Handle { class: *class, slot: *slot }) = (place, reading.clone());
                self.most = self.most.max(reading.present.len() + reading.absent.len());
            }
        }
        let (mut present, mut absent) = (Vec::<Read>::new(), Vec::<Ref>::new());
        for Lane { reads, .. } in engine.lanes().iter().filter(|_| is_any_complete) {
            present.extend(reads.present.iter().filter(|&&read| !store.rules.is_ordinary(self.handle(read).class)));
            absent.extend(reads.absent.iter().filter(|id| !store.rules.is_ordinary(id.class())));
        }
        present.sort_unstable();
        present.dedup();
        absent.sort_unstable();
        absent.dedup();
        self.of_server_objects = (present, absent);
    }

    pub fn has_run(&self, handle: Handle) -> bool {
        self.ran.has(handle)
    }

    #[inline]
    pub fn prefetch(&self, reader: Handle) {
        self.by_reader.prefetch(reader);
    }

    /// The object that was read.
    #[inline]
    pub fn handle(&self, read: Read) -> Handle {
        self.by_reader.numbering().handle(read.number())
    }

    /// What an object read that was there, and that was not.
    #[inline]
    pub fn of<'a>(&self, reader: Handle, lanes: &'a [Lane]) -> (&'a [Read], &'a [Ref]) {
        let Some((lane, Reading { present, absent })) = self.by_reader.get(reader) else { return (&[], &[]) };
        let log = &lanes[*lane as usize].reads;
        (part(&log.present, present), part(&log.absent, absent))
    }
}

/// The second half of a frame.
#[derive(Default)]
pub(super) struct Aftermath {
    journal: Journal,
    /// By object, its arrivals and its children, as places in the journal.
    by_object: SlotMap<(Range<u32>, Range<u32>)>,
    /// Those that have an entry there.
    eventful: SlotSet,
    /// The ordinary objects that got something from beyond the ordinary objects.
    pub reached_from_outside: Vec<Handle>,
    /// The ordinary objects that are new to the region and have no ordinary parent in it, in order.
    pub born_outside: Vec<Ref>,
    /// The objects, of any class, that have come from other regions, in order.
    pub newcomers: Vec<Ref>,
    /// By name, the events that are for one player.
    pub private_events: BTreeMap<Str, Vec<Parcel>>,
}

impl Aftermath {
    /// Takes what is in the store's journal.
    pub fn index(&mut self, store: &mut Store, outputs: &[Output]) {
        self.journal.arrivals.clear();
        self.journal.births.clear();
        self.journal.newcomers.clear();
        self.journal.amended.clear();
        std::mem::swap(&mut self.journal, store.journal.get_or_insert_default());
        self.by_object.fit(&store.directory);
        self.eventful.fit(&store.directory);
        self.index_arrivals(store);
        self.index_births(store);
        self.journal.amended.retain(|handle| store.rules.is_ordinary(handle.class));
        self.journal.amended.sort_unstable();
        self.journal.amended.dedup();
        self.private_events.clear();
        for Output { to, kind, .. } in outputs {
            if let (Some(name), OutputKind::Event(event)) = (to.as_ref().and_then(|to| to.0.as_ref()), kind) {
                self.private_events.entry(name.clone()).or_default().push(event.clone());
            }
        }
    }

    fn index_arrivals(&mut self, store: &Store) {
        self.reached_from_outside.clear();
        self.journal.arrivals.sort_by_key(|arrival| arrival.to);
        let is_inside = |it: &Arrival| matches!(it.origin, Origin::Object(by) if store.rules.is_ordinary(by.class));
        let mut start = 0;
        for arrivals in self.journal.arrivals.chunk_by(|a, b| a.to == b.to) {
            let end = start + arrivals.len() as u32;
            self.eventful.add(arrivals[0].to);
            self.by_object.entry(arrivals[0].to).0 = std::mem::replace(&mut start, end)..end;
            if !arrivals.iter().all(is_inside) {
                self.reached_from_outside.push(arrivals[0].to);
            }
        }
    }

    fn index_births(&mut self, store: &Store) {
        self.born_outside.clear();
        let mut start = 0;
        for siblings in self.journal.births.chunk_by(|a, b| a.0 == b.0) {
            let (parent, end) = (siblings[0].0, start + siblings.len() as u32);
            self.eventful.add(parent);
            self.by_object.entry(parent).1 = std::mem::replace(&mut start, end)..end;
            if !store.rules.is_ordinary(parent.class) {
                let ordinary = siblings.iter().filter(|(_, child)| store.rules.is_ordinary(child.class));
                self.born_outside.extend(ordinary.map(|&(_, child)| store.directory.id(child)));
            }
        }
        self.newcomers = self.journal.newcomers.iter().map(|&handle| store.directory.id(handle)).collect();
        self.newcomers.sort_unstable();
        self.born_outside.extend(self.newcomers.iter().filter(|id| store.rules.is_ordinary(id.class())));
        self.born_outside.sort_unstable();
    }

    /// Whether an object got mail or had children.
    #[inline]
    pub fn concerns(&self, handle: Handle) -> bool {
        self.eventful.has(handle)
    }

    #[inline]
    pub fn prefetch(&self, handle: Handle) {
        if self.concerns(handle) {
            self.by_object.prefetch(handle);
        }
    }

    pub fn has_new_objects(&self) -> bool {
        !self.journal.births.is_empty() || !self.newcomers.is_empty()
    }

    pub fn is_born_outside(&self, id: Ref) -> bool {
        self.born_outside.binary_search(&id).is_ok()
    }

    /// The ordinary objects whose state a client cannot compute.
    pub fn amended(&self) -> &[Handle] {
        &self.journal.amended
    }

    #[inline]
    pub fn arrivals(&self, to: Handle) -> &[Arrival] {
        self.by_object.get(to).map_or(&[], |(arrivals, _)| part(&self.journal.arrivals, arrivals))
    }

    #[inline]
    pub fn children(&self, parent: Handle) -> impl Iterator<Item = Handle> {
        let births = self.by_object.get(parent).map_or(&[][..], |(_, births)| part(&self.journal.births, births));
        births.iter().map(|&(_, child)| child)
    }
}
