//! Which object is where. It changes only between frames, so running objects share it.
//!
//! An object keeps its *slot* for life: references hint at it, and readers find its view there. Its own state is
//! at a *position*, which changes so that objects which read the same others run one after another.

use std::sync::atomic::{AtomicU32, Ordering};

use hashbrown::HashTable;

use crate::cache::prefetch;
use crate::id::{Handle, Ref, spread};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Vacant,
    Alive,
    /// It ended in the last frame, and can be read for one more.
    Ended,
    /// On a client: it is alive on the server, and only its shared fields are here.
    Ghost,
    /// Likewise, but it ended in the last frame.
    EndedGhost,
}

impl Status {
    /// Whether the object's whole state is here.
    pub fn is_held(self) -> bool {
        matches!(self, Status::Alive | Status::Ended)
    }
}

pub(crate) struct Directory {
    classes: Vec<Slots>,
    alive: usize,
}

#[derive(Default)]
struct Slots {
    /// By position. Each has its slot as its hint, even the `null` of a vacant one.
    ids: Vec<Ref>,
    /// By slot.
    entries: Vec<Entry>,
    /// Finds an object whose reference has no hint, or a wrong one.
    by_tag: HashTable<u32>,
    free: Vec<u32>,
    /// How many slots this frame's births have claimed: first from `free`, then past the end.
    claimed: AtomicU32,
}

/// All that it takes to follow a right hint, in one place.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// As in a table's row.
    pub tag: u64,
    pub position: u32,
    status: Status,
}

impl Directory {
    pub fn new(classes: usize) -> Directory {
        Directory { classes: (0..classes).map(|_| Slots::default()).collect(), alive: 0 }
    }

    /// A copy that knows what is in each slot, but can neither search nor change.
    pub fn listing(&self) -> Directory {
        let listed =
            |slots: &Slots| Slots { ids: slots.ids.clone(), entries: slots.entries.clone(), ..Slots::default() };
        Directory { classes: self.classes.iter().map(listed).collect(), alive: self.alive }
    }

    pub fn alive(&self) -> usize {
        self.alive
    }

    pub fn alive_in(&self, class: usize) -> usize {
        self.classes[class].entries.iter().filter(|entry| entry.status == Status::Alive).count()
    }

    pub fn slots_by_class(&self) -> impl Iterator<Item = usize> {
        self.classes.iter().map(|slots| slots.ids.len())
    }

    /// The identifier at each position of a class; `null` where it is vacant.
    pub fn ids(&self, class: usize) -> &[Ref] {
        &self.classes[class].ids
    }

    /// By slot.
    pub fn entries(&self, class: usize) -> &[Entry] {
        &self.classes[class].entries
    }

    #[inline]
    pub fn id(&self, handle: Handle) -> Ref {
        self.classes[handle.class()].ids[self.position(handle)]
    }

    #[inline]
    pub fn position(&self, handle: Handle) -> usize {
        self.classes[handle.class()].entries[handle.slot()].position as usize
    }

    /// Where an object is, if its hint is right.
    #[inline]
    pub fn guess_position(&self, id: Ref) -> Option<usize> {
        Some(self.classes.get(usize::from(id.class()))?.entries.get(id.slot())?.position as usize)
    }

    /// Asks for the identifier in a slot, if there is such a slot.
    #[inline]
    pub fn prefetch(&self, handle: Handle) {
        let Some(slots) = self.classes.get(handle.class()) else { return };
        slots.entries.get(handle.slot()).into_iter().for_each(|entry| prefetch(&slots.ids[entry.position as usize]));
    }

    #[inline]
    pub fn handle_at(&self, class: u16, position: u32) -> Handle {
        Handle { class, slot: self.classes[usize::from(class)].ids[position as usize].handle().slot }
    }

    pub fn swap_positions(&mut self, class: usize, a: usize, b: usize) {
        let Slots { ids, entries, .. } = &mut self.classes[class];
        ids.swap(a, b);
        [a, b].into_iter().for_each(|position| entries[ids[position].slot()].position = position as u32);
    }

    #[inline]
    pub fn status(&self, handle: Handle) -> Status {
        self.classes[handle.class()].entries[handle.slot()].status
    }

    /// Every object that is alive or has just ended, in no meaningful order. Ghosts are left out.
    pub fn all(&self) -> impl Iterator<Item = Ref> {
        let classes = self.classes.iter();
        classes.flat_map(|slots| slots.ids.iter().copied().filter(|id| slots.entries[id.slot()].status.is_held()))
    }

    #[inline]
    pub fn find(&self, id: Ref) -> Option<Handle> {
        self.find_entry(id).map(|(handle, _)| handle)
    }

    #[inline]
    pub fn find_alive(&self, id: Ref) -> Option<Handle> {
        self.locate_alive(id).map(|(handle, _)| handle)
    }

    /// With its position.
    #[inline(always)]
    pub fn locate_alive(&self, id: Ref) -> Option<(Handle, usize)> {
        let (handle, entry) = self.find_entry(id)?;
        (entry.status == Status::Alive).then_some((handle, entry.position as usize))
    }

    #[inline(always)]
    fn find_entry(&self, id: Ref) -> Option<(Handle, &Entry)> {
        let slots = self.classes.get(usize::from(id.class()))?;
        if let Some(entry) = slots.entries.get(id.slot()).filter(|entry| entry.tag == id.tag()) {
            return Some((id.handle(), entry));
        }
        let slot = slots.search(id)?;
        Some((Handle { class: id.class(), slot }, &slots.entries[slot as usize]))
    }

    /// The same reference, with a right hint if its object is here.
    pub fn hinted(&self, id: Ref) -> Ref {
        self.find(id).map_or(id, |handle| id.at_slot(handle.slot))
    }

    /// Reserves a slot, from any thread. It exists once [`Directory::settle_claims`] has been called.
    pub fn claim(&self, class: u16) -> u32 {
        let slots = &self.classes[usize::from(class)];
        let earlier = slots.claimed.fetch_add(1, Ordering::Relaxed) as usize;
        match slots.free.len().checked_sub(earlier + 1) {
            Some(place) => slots.free[place],
            None => (slots.ids.len() + earlier - slots.free.len()) as u32,
        }
    }

    /// Makes room for the slots that were claimed. Gives the new number of slots if it has grown.
    pub fn settle_claims(&mut self, class: usize) -> Option<usize> {
        let slots = &mut self.classes[class];
        let claimed = std::mem::take(slots.claimed.get_mut()) as usize;
        let reused = claimed.min(slots.free.len());
        slots.free.truncate(slots.free.len() - reused);
        (claimed > reused).then(|| {
            let length = slots.ids.len() + claimed - reused;
            let new = slots.ids.len() as u32..length as u32;
            slots.ids.extend(new.clone().map(|slot| Ref::NULL.at_slot(slot)));
            slots.entries.extend(new.map(|position| Entry { tag: 0, position, status: Status::Vacant }));
            slots.by_tag.reserve(claimed, |&slot| spread(slots.entries[slot as usize].tag));
            length
        })
    }

    /// Puts an object into the vacant slot that its hint names.
    #[inline]
    pub fn insert(&mut self, id: Ref, status: Status) {
        let Slots { ids, entries, by_tag, .. } = &mut self.classes[usize::from(id.class())];
        let entry = &mut entries[id.slot()];
        (entry.tag, ids[entry.position as usize]) = (id.tag(), id);
        by_tag.insert_unique(id.spread(), id.handle().slot, |&slot| spread(entries[slot as usize].tag));
        self.set_status(id.handle(), status);
    }

    #[inline]
    pub fn set_status(&mut self, handle: Handle, status: Status) {
        let old = std::mem::replace(&mut self.classes[handle.class()].entries[handle.slot()].status, status);
        self.alive = self.alive + usize::from(status == Status::Alive) - usize::from(old == Status::Alive);
    }

    /// Empties a slot, which stays out of use until it is [released](Directory::release).
    #[inline]
    pub fn remove(&mut self, handle: Handle) {
        let Slots { ids, entries, by_tag, .. } = &mut self.classes[handle.class()];
        let entry = &mut entries[handle.slot()];
        ids[entry.position as usize] = Ref::NULL.at_slot(handle.slot);
        let indexed = by_tag.find_entry(spread(std::mem::take(&mut entry.tag)), |&slot| slot == handle.slot);
        indexed.expect("every object is indexed").remove();
        self.set_status(handle, Status::Vacant);
    }

    #[inline]
    pub fn release(&mut self, handle: Handle) {
        self.classes[handle.class()].free.push(handle.slot);
    }
}

impl Slots {
    #[inline(never)]
    fn search(&self, id: Ref) -> Option<u32> {
        let is_there = |&slot: &u32| self.ids[self.entries[slot as usize].position as usize] == id;
        self.by_tag.find(id.spread(), is_there).copied()
    }
}
