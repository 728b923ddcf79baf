//! What ties one player to objects.

use hashbrown::HashTable;

use crate::cache::{prefetch, prefetch_entry};
use crate::id::Ref;

const PREFETCHED: usize = 1024;

/// What ties a player to one object: any of the flags below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Link(pub(super) u8);

impl Link {
    pub const NONE: Link = Link(0);
    pub const CONTROLLED: Link = Link(1);
    pub const SHOWN: Link = Link(2);
    /// It came into the view with its birth.
    pub const INHERITED: Link = Link(4);
    /// An exception to `viewAll`.
    pub const HIDDEN: Link = Link(8);

    pub const fn with(self, flags: Link) -> Link {
        Link(self.0 | flags.0)
    }

    pub const fn without(self, flags: Link) -> Link {
        Link(self.0 & !flags.0)
    }

    pub const fn has(self, flags: Link) -> bool {
        self.0 & flags.0 != 0
    }

    /// Whether it puts an ordinary object into the view.
    pub const fn shows(self) -> bool {
        self.without(Link::HIDDEN).0 != 0
    }
}

/// A player's links, in no meaningful order. They are only to living objects, and have right hints.
#[derive(Clone, Default)]
pub(crate) struct Links(HashTable<(Ref, Link)>);

impl Links {
    pub fn get(&self, id: Ref) -> Link {
        self.0.find(id.spread(), |&(linked, _)| linked == id).map_or(Link::NONE, |&(_, link)| link)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Ref, Link)> {
        self.0.iter().copied()
    }

    pub fn prefetch(&self, id: Ref) {
        prefetch_entry(&self.0, id.spread());
    }

    pub fn prefetch_all(&self) {
        self.0.iter().take(PREFETCHED).for_each(prefetch);
    }

    /// Each link, and whether its object is in a list. Those of the list that have none go to `unlinked`.
    pub fn against(&self, list: &[Ref], mut unlinked: impl FnMut(Ref)) -> impl Iterator<Item = (Ref, Link, bool)> {
        let mut is_listed = vec![false; self.0.num_buckets()];
        for &id in list {
            match self.0.find_bucket_index(id.spread(), |&(linked, _)| linked == id) {
                Some(bucket) => is_listed[bucket] = true,
                None => unlinked(id),
            }
        }
        let buckets = self.0.iter_buckets();
        buckets.filter_map(move |bucket| self.0.get_bucket(bucket).map(|&(id, link)| (id, link, is_listed[bucket])))
    }

    /// Gives the link that was there.
    pub(super) fn set(&mut self, id: Ref, link: Link) -> Link {
        let old = self.0.find_entry(id.spread(), |&(linked, _)| linked == id).ok().map(|entry| entry.remove().0.1);
        if link != Link::NONE {
            self.0.insert_unique(id.spread(), (id, link), |(id, _)| id.spread());
        }
        old.unwrap_or_default()
    }
}
