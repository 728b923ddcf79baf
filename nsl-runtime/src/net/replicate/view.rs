//! After a frame: brings what a client holds toward its view, within its allowance of bytes.

use super::activity::Aftermath;
use super::marks::{Mark, Marks};
use super::needs::{GHOST_BYTES, MANY_GHOSTS, unknown};
use super::{Ending, Replica, Scene, ordinary};
use crate::id::{Handle, Ref};
use crate::object::Status;
use crate::store::{Link, Player, Portrait, Store};

/// What a portrait takes besides its body: mostly the key of its random stream.
const ENVELOPE_BYTES: usize = 20;

impl Replica {
    /// Sets aside the held objects that are out of the view. Gives those in it that are not held, if that may have changed.
    pub(super) fn follow_view(
        &mut self,
        player: &Player,
        newborn: &[Handle],
        store: &Store,
        aftermath: &Aftermath,
        marks: &mut Marks,
    ) -> Option<Vec<Ref>> {
        let sees_all = self.is_spectator || player.standing.sees_all;
        let is_in_step = self.saw_all.replace(sees_all) == Some(sees_all) && !self.has_backlog;
        if is_in_step && !sees_all {
            let changed = player.relinked.iter().copied().chain(newborn.iter().map(|&child| store.directory.id(child)));
            return Some(self.compare_some(changed, player, store, marks));
        }
        if is_in_step && player.relinked.is_empty() && !aftermath.has_new_objects() {
            return None;
        }
        if self.is_complete && !self.sees_everything(player) {
            self.list_held(&aftermath.born_outside, store, marks);
        }
        Some(if self.is_complete { aftermath.born_outside.clone() } else { self.compare_all(player, store, marks) })
    }

    /// Takes what is in the view and is yet to be sent.
    pub(super) fn note_backlog(&mut self, mut unsent: Vec<Ref>, player: &Player, store: &Store, marks: &mut Marks) {
        self.has_backlog = !unsent.is_empty();
        if self.is_complete && self.has_backlog {
            unsent.sort_unstable();
            self.list_held(&unsent, store, marks);
        } else if !self.is_complete && !self.has_backlog && self.sees_everything(player) {
            // An object that ended before the client got it can be read for one more frame, as a ghost.
            let is_unheld = |&it: &Handle| store.rules.is_ordinary(it.class) && marks.of(it) != Mark::Seen;
            self.has_backlog = store.leaving.iter().any(is_unheld);
            self.is_complete = !self.has_backlog;
        }
        if self.is_complete {
            self.held = Vec::new();
        }
    }

    fn sees_everything(&self, player: &Player) -> bool {
        self.is_spectator || player.standing.sees_all && !player.links.iter().any(|(_, link)| link.has(Link::HIDDEN))
    }

    /// Stops being complete. `missing` is in order.
    fn list_held(&mut self, missing: &[Ref], store: &Store, marks: &mut Marks) {
        self.is_complete = false;
        self.held = ordinary(store).filter(|id| missing.binary_search(id).is_err()).map(Ref::handle).collect();
        self.held.iter().for_each(|&handle| marks.set(handle, Mark::Held));
    }

    /// For a client that held its whole view, in which only these objects may have changed.
    fn compare_some(
        &mut self,
        changed: impl Iterator<Item = Ref>,
        player: &Player,
        store: &Store,
        marks: &mut Marks,
    ) -> Vec<Ref> {
        let mut wanted = Vec::new();
        // One that has ended is in no view, and goes by itself.
        for id in changed.filter(|id| store.directory.status(id.handle()) == Status::Alive) {
            let is_held = matches!(marks.of(id.handle()), Mark::Held | Mark::Excused);
            match store.rules.is_ordinary(id.class()) && player.sees(id) {
                true if !is_held => wanted.push(id),
                false if is_held => {
                    marks.set(id.handle(), Mark::Leaving);
                    self.leaving.push(id.handle());
                }
                _ => {}
            }
        }
        if !self.leaving.is_empty() {
            self.held.retain(|&handle| marks.of(handle) != Mark::Leaving);
        }
        wanted.sort_unstable();
        wanted.dedup();
        wanted
    }

    fn compare_all(&mut self, player: &Player, store: &Store, marks: &mut Marks) -> Vec<Ref> {
        let is_alive = |handle| store.directory.status(handle) == Status::Alive;
        let mut wanted = Vec::new();
        let see = |id: Ref| match marks.of(id.handle()) {
            Mark::Held | Mark::Excused => marks.set(id.handle(), Mark::Seen),
            _ => wanted.push(id),
        };
        if self.is_spectator || player.standing.sees_all {
            ordinary(store).filter(|&id| is_alive(id.handle()) && (self.is_spectator || player.sees(id))).for_each(see);
        } else {
            let shown = player.links.iter().filter(|(id, link)| link.shows() && store.rules.is_ordinary(id.class()));
            shown.map(|(id, _)| id).for_each(see);
        }
        self.leaving.extend(self.held.extract_if(.., |&mut handle| {
            if !is_alive(handle) {
                marks.set(handle, Mark::Seen);
            }
            marks.of(handle) != Mark::Seen
        }));
        wanted
    }

    /// Takes from `wanted` what the allowance lets in: controlled objects first, and then the eldest. Gives the bytes
    /// that it has set aside for their portraits.
    pub(super) fn admit(
        &mut self,
        wanted: &mut Vec<Ref>,
        player: &Player,
        portraits: &mut Vec<Portrait>,
        (scene, ending): (Scene<'_>, Ending<'_>),
        marks: &mut Marks,
    ) -> usize {
        let Scene { store, reads, lanes, .. } = scene;
        let priority = |id: &Ref| (!player.controls.contains(id), *id);
        let most = self.allowance.left().div_ceil(ENVELOPE_BYTES).min(wanted.len());
        if most < wanted.len() {
            wanted.select_nth_unstable_by_key(most, priority);
        }
        wanted[..most].sort_unstable_by_key(priority);
        let (mut admitted, mut estimate) = (0, 0);
        while admitted < most && self.allowance.left() > 0 {
            let id = wanted[admitted];
            let portrait = store.portrait(id.handle());
            let mail: usize = portrait.envelope.mailbox.iter().map(|message| message.to_bytes().len()).sum();
            let bytes = ENVELOPE_BYTES + portrait.body.len() + mail + portrait.envelope.watches.len() * Ref::BYTES;
            // What it has just read, it will read again, and those ghosts are part of its cost.
            let was_here = id.birth_frame() < store.frame && !ending.aftermath.is_born_outside(id);
            let present = if was_here { reads.of(id.handle(), lanes).0 } else { &[] };
            let ghosts = unknown(present, scene, marks);
            ghosts.iter().for_each(|&handle| marks.set(handle, Mark::Ghost));
            self.allowance.spend((bytes + ghosts.len().min(MANY_GHOSTS) * GHOST_BYTES) as i64);
            marks.set(id.handle(), Mark::Seen);
            self.held.push(id.handle());
            portraits.push(portrait);
            (admitted, estimate) = (admitted + 1, estimate + bytes);
        }
        if admitted > 0 {
            wanted.drain(..admitted);
            // An object that has left the region and is back at once has the ghost of another slot.
            let is_back = |handle| {
                let is_gone =
                    !ending.aftermath.newcomers.is_empty() && store.directory.status(handle) == Status::Vacant;
                let now = is_gone.then(|| store.directory.find(ending.tracks.get(handle).id)).flatten();
                now.is_some_and(|now| marks.of(now) == Mark::Seen)
            };
            let entered =
                self.ghosts.extract_if(.., |&mut (handle, _)| marks.of(handle) == Mark::Seen || is_back(handle));
            self.former_ghosts.extend(entered.map(|(handle, _)| handle));
        }
        estimate
    }
}
