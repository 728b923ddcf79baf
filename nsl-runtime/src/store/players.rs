//! Who is playing, and what each sees and controls. It is state of the world: hashed, saved and undone.

use std::collections::BTreeSet;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry as Slot;
use nsl_std::Str;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Store;
use super::history::Undo;
use super::links::{Link, Links};
use crate::cache::{prefetch, prefetch_entry};
use crate::client::Client;
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;

/// The state of a player besides its links.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Standing {
    /// The frame in which it joined.
    pub since: u64,
    /// How many of its inputs have been applied, so that a server which restarts applies none twice.
    pub inputs: u64,
    pub sees_all: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Player {
    name: Str,
    pub standing: Standing,
    pub links: Links,
    /// Those of the links that are [`Link::CONTROLLED`].
    pub controls: BTreeSet<Ref>,
    /// On a server, the objects whose links have changed in this frame. No part of the state.
    pub relinked: Vec<Ref>,
}

impl Player {
    /// Whether a living object of an ordinary class is in its view.
    pub fn sees(&self, id: Ref) -> bool {
        let link = self.links.get(id);
        link.shows() || self.standing.sees_all && !link.has(Link::HIDDEN)
    }
}

/// The tables are hashed, since a thousand moving views change thousands of links in a frame.
#[derive(Default)]
pub(crate) struct Players {
    by_name: HashTable<Player>,
    by_object: HashTable<(Ref, Vec<Str>)>,
    /// The sum of the hashes of every standing and link.
    hash: u64,
}

fn spread(name: &str) -> u64 {
    xxh3_64(name.as_bytes())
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
        xxh3_64_with_seed(&bytes, spread(name))
    }
}

impl Players {
    pub fn get(&self, name: &Str) -> Option<&Player> {
        self.by_name.find(spread(name), |player| player.name == *name)
    }

    pub fn prefetch(&self, name: &Str) {
        prefetch_entry(&self.by_name, spread(name));
    }

    /// Asks for what it takes to link these objects to a player, or to unlink them.
    pub fn prefetch_links_to(&self, ids: impl Iterator<Item = Ref> + Clone) {
        ids.clone().for_each(|id| prefetch_entry(&self.by_object, id.spread()));
        ids.flat_map(|id| self.by_object.iter_hash(id.spread())).for_each(|(_, names)| prefetch(&names[..]));
    }

    fn get_mut(&mut self, name: &Str) -> Option<&mut Player> {
        self.by_name.find_mut(spread(name), |player| player.name == *name)
    }

    /// In order of name.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (&Str, &Player)> {
        let mut all = Vec::from_iter(self.by_name.iter().map(|player| (&player.name, player)));
        all.sort_unstable_by_key(|&(name, _)| name);
        all.into_iter()
    }

    /// In order of name.
    pub fn clients(&self) -> Vec<Client> {
        self.all().map(|(name, _)| Client(Some(name.clone()))).collect()
    }

    /// In object order. One who is not there controls nothing.
    pub fn controls_of(&self, who: &Client) -> Vec<Ref> {
        self.of(who).map(|player| player.controls.iter().copied().collect()).unwrap_or_default()
    }

    fn of(&self, who: &Client) -> Option<&Player> {
        self.get(who.0.as_ref()?)
    }

    pub fn has_links(&self) -> bool {
        !self.by_object.is_empty()
    }

    /// The players that have a link to an object, in no meaningful order.
    pub fn linked_to(&self, id: Ref) -> Vec<Str> {
        self.by_object
            .find(id.spread(), |(object, _)| *object == id)
            .map(|(_, names)| names.clone())
            .unwrap_or_default()
    }

    pub fn forget_relinked(&mut self) {
        self.by_name.iter_mut().for_each(|player| player.relinked.clear());
    }

    /// A copy that can only be written.
    pub(super) fn listing(&self) -> Players {
        Players { by_name: self.by_name.clone(), ..Players::default() }
    }

    pub(super) fn count_links(&self) -> usize {
        self.by_name.iter().map(|player| player.links.len()).sum()
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash
    }

    /// Gives what was there before.
    pub(super) fn set(&mut self, name: &Str, entry: Entry) -> Entry {
        let old = match entry {
            Entry::Standing(standing) => Entry::Standing(self.set_standing(name, standing)),
            Entry::Link(id, link) => Entry::Link(id, self.set_link(name, id, link)),
        };
        self.hash = self.hash.wrapping_add(entry.hash(name)).wrapping_sub(old.hash(name));
        old
    }

    fn set_standing(&mut self, name: &Str, standing: Option<Standing>) -> Option<Standing> {
        match (self.by_name.entry(spread(name), |it| it.name == *name, |it| spread(&it.name)), standing) {
            (Slot::Occupied(slot), None) => Some(slot.remove().0.standing),
            (Slot::Occupied(slot), Some(standing)) => Some(std::mem::replace(&mut slot.into_mut().standing, standing)),
            (Slot::Vacant(_), None) => None,
            (Slot::Vacant(slot), Some(standing)) => {
                slot.insert(Player { name: name.clone(), standing, ..Player::default() });
                None
            }
        }
    }

    fn set_link(&mut self, name: &Str, id: Ref, link: Link) -> Link {
        let player = self.get_mut(name).expect("only a player that is there has links");
        let old = player.links.set(id, link);
        if link.has(Link::CONTROLLED) {
            player.controls.insert(id);
        } else if old.has(Link::CONTROLLED) {
            player.controls.remove(&id);
        }
        if (old == Link::NONE) != (link == Link::NONE) {
            let slot = self.by_object.entry(id.spread(), |(object, _)| *object == id, |(object, _)| object.spread());
            let mut slot = slot.or_insert((id, Vec::new()));
            let names = &mut slot.get_mut().1;
            if old == Link::NONE {
                names.push(name.clone());
            } else if let Some(place) = names.iter().position(|linked| linked == name) {
                names.swap_remove(place);
            }
            if names.is_empty() {
                slot.remove();
            }
        }
        old
    }

    /// A world without players takes no bytes for them.
    pub(super) fn write(&self, out: &mut Writer) {
        for (name, Player { standing, links, .. }) in self.all() {
            name.write(out);
            out.count(standing.since);
            out.count(standing.inputs);
            standing.sees_all.write(out);
            let mut links = Vec::from_iter(links.iter());
            links.sort_unstable_by_key(|&(id, _)| id);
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
        if self.journal.is_some() {
            self.players.get_mut(name).into_iter().for_each(|player| player.relinked.push(id));
        }
    }

    fn set_player_entry(&mut self, name: &Str, entry: Entry) {
        let old = self.players.set(name, entry);
        if self.history.len() > 0 {
            self.history.note(|| Undo::Player(Box::new((name.clone(), old))));
        }
    }

    /// One who is not there sees nothing.
    pub fn is_seen_by(&self, who: &Client, id: Ref) -> bool {
        self.players.of(who).is_some_and(|player| self.sees(player, id))
    }

    /// Whether an object is in a player's view.
    pub fn sees(&self, player: &Player, id: Ref) -> bool {
        self.directory.find_alive(id).is_some() && self.rules.is_ordinary(id.class()) && player.sees(id)
    }
}
