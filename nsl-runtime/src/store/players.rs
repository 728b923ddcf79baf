//! Who is playing, and what each sees and controls. It is state of the world: hashed, saved and undone.

use std::collections::{BTreeMap, BTreeSet};

use nsl_std::Str;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Store;
use super::history::Undo;
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;

/// What ties a player to one object: any of the flags below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Link(u8);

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

/// The state of a player besides its links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standing {
    /// The frame in which it joined.
    pub since: u64,
    /// How many of its inputs have been applied, so that a server which restarts applies none twice.
    pub inputs: u64,
    pub sees_all: bool,
}

#[derive(Default)]
pub(crate) struct Player {
    pub standing: Standing,
    /// Only to living objects, with right hints.
    pub links: BTreeMap<Ref, Link>,
    /// Those of the links that are [`Link::CONTROLLED`].
    pub controls: BTreeSet<Ref>,
    /// Changes whenever its links or `sees_all` do. No part of the state.
    pub revision: u64,
}

impl Player {
    pub fn link(&self, id: Ref) -> Link {
        self.links.get(&id).copied().unwrap_or_default()
    }

    /// Whether a living object of an ordinary class is in its view.
    pub fn sees(&self, id: Ref) -> bool {
        let link = self.link(id);
        link.shows() || self.standing.sees_all && !link.has(Link::HIDDEN)
    }
}

#[derive(Default)]
pub(crate) struct Players {
    by_name: BTreeMap<Str, Player>,
    by_object: BTreeSet<(Ref, Str)>,
    /// The sum of the hashes of every standing and link.
    hash: u64,
    revisions: u64,
}

/// A part of a player's state, as it is to become.
pub(super) enum Entry {
    /// A player that is not there has no links.
    Standing(Option<Standing>),
    Link(Ref, Link),
}

impl Entry {
    fn hash(&self, name: &str) -> u64 {
        let mut bytes = [0; Ref::BYTES + 1];
        match *self {
            Entry::Standing(None) | Entry::Link(_, Link::NONE) => return 0,
            Entry::Standing(Some(Standing { since, inputs, sees_all })) => {
                bytes[..8].copy_from_slice(&since.to_le_bytes());
                bytes[8..16].copy_from_slice(&inputs.to_le_bytes());
                bytes[16] = sees_all.into();
            }
            Entry::Link(id, link) => {
                bytes[..Ref::BYTES].copy_from_slice(&id.to_bytes());
                bytes[Ref::BYTES] = link.0;
            }
        }
        xxh3_64_with_seed(&bytes, xxh3_64(name.as_bytes()))
    }
}

impl Players {
    pub fn get(&self, name: &Str) -> Option<&Player> {
        self.by_name.get(name)
    }

    /// In order of name.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (&Str, &Player)> {
        self.by_name.iter()
    }

    pub fn has_links(&self) -> bool {
        !self.by_object.is_empty()
    }

    /// The players that have a link to an object.
    pub fn linked_to(&self, id: Ref) -> Vec<Str> {
        let pairs = self.by_object.range((id, Str::default())..).take_while(|(object, _)| *object == id);
        pairs.map(|(_, name)| name.clone()).collect()
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    /// Gives what was there before.
    pub(super) fn set(&mut self, name: &Str, entry: Entry) -> Entry {
        self.revisions += 1;
        let old = match entry {
            Entry::Standing(None) => Entry::Standing(self.by_name.remove(name).map(|player| player.standing)),
            Entry::Standing(Some(standing)) => {
                let old = self.by_name.get(name).map(|player| player.standing);
                let player = self.by_name.entry(name.clone()).or_default();
                if old.is_none_or(|old| old.sees_all != standing.sees_all) {
                    player.revision = self.revisions;
                }
                player.standing = standing;
                Entry::Standing(old)
            }
            Entry::Link(id, link) => Entry::Link(id, self.set_link(name, id, link)),
        };
        self.hash = self.hash.wrapping_add(entry.hash(name)).wrapping_sub(old.hash(name));
        old
    }

    fn set_link(&mut self, name: &Str, id: Ref, link: Link) -> Link {
        let player = self.by_name.get_mut(name).expect("only a player that is there has links");
        player.revision = self.revisions;
        if link.has(Link::CONTROLLED) {
            player.controls.insert(id);
        } else {
            player.controls.remove(&id);
        }
        if link == Link::NONE {
            self.by_object.remove(&(id, name.clone()));
            player.links.remove(&id).unwrap_or_default()
        } else {
            self.by_object.insert((id, name.clone()));
            player.links.insert(id, link).unwrap_or_default()
        }
    }

    /// A world without players takes no bytes for them.
    pub(super) fn write(&self, out: &mut Writer) {
        for (name, Player { standing, links, .. }) in &self.by_name {
            name.write(out);
            out.count(standing.since);
            out.count(standing.inputs);
            standing.sees_all.write(out);
            out.sequence(links.iter(), |(id, link), out| out.variant(link.0.into(), id));
        }
    }

    /// Takes all the bytes that are left.
    pub(super) fn read(from: &mut Reader<'_>, is_alive: impl Fn(Ref) -> bool) -> Result<Players, Malformed> {
        let mut players = Players::default();
        while !from.rest().is_empty() {
            let name = Str::read(from)?;
            let standing = Standing { since: from.count()?, inputs: from.count()?, sees_all: bool::read(from)? };
            players.set(&name, Entry::Standing(Some(standing)));
            for _ in 0..from.length()? {
                let (flags, id) = (from.count()?, Ref::read(from)?);
                if !(1..16).contains(&flags) || !is_alive(id) {
                    return Err(Malformed("an impossible view"));
                }
                players.set(&name, Entry::Link(id, Link(flags as u8)));
            }
        }
        Ok(players)
    }
}

impl Store {
    pub fn set_standing(&mut self, name: &Str, standing: Option<Standing>) {
        self.set_player_entry(name, Entry::Standing(standing));
    }

    pub fn set_link(&mut self, name: &Str, id: Ref, link: Link) {
        self.set_player_entry(name, Entry::Link(id, link));
    }

    fn set_player_entry(&mut self, name: &Str, entry: Entry) {
        let old = self.players.set(name, entry);
        if self.history.len() > 0 {
            self.history.note(Undo::Player(Box::new((name.clone(), old))));
        }
    }

    /// Whether an object is in a player's view.
    pub fn sees(&self, player: &Player, id: Ref) -> bool {
        self.directory.find_alive(id).is_some() && self.rules.is_ordinary(id.class()) && player.sees(id)
    }
}
