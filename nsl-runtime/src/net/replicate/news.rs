//! After a frame: writes a client's update.

use std::borrow::Cow;
use std::mem::take;

use super::marks::{Mark, Marks};
use super::{Ending, Replica, Scene, hash_of};
use crate::cache::prefetch;
use crate::id::{Handle, Ref};
use crate::net::wire::{Update, entering};
use crate::object::Status;
use crate::output::OutputKind;
use crate::store::{Arrival, Origin, Player, Store};

impl Replica {
    pub(super) fn write_update(&mut self, scene: Scene<'_>, ending: Ending<'_>, marks: &mut Marks) {
        let (store, wishes) = (scene.store, take(&mut self.wishes));
        if !self.draft.has_player {
            return;
        }
        let mut update = Update { pace: wishes.pace, starts_over: wishes.starts_over, ..Update::default() };
        self.prefetch_view(scene);
        self.add_ghosts(&mut update, scene, ending, marks);
        let newborn = self.follow_births_and_ends(store, ending, marks);
        update.ghosts.iter().for_each(|(_, surprise)| surprise.prefetch(2));
        self.add_arrivals(&mut update, store, ending, marks);
        update.ghosts.iter().for_each(|(_, surprise)| surprise.prefetch(3));
        update.excused =
            sorted(self.draft.excused.drain(..).map(|handle| store.directory.id(handle)).collect(), |&id| id);
        self.add_events(&mut update, ending);
        update.dropped = sorted(take(&mut self.draft.dropped), |&id| id);
        update.statuses = sorted(take(&mut self.draft.statuses), |&(id, _)| id);

        ending.aftermath.newcomers.iter().for_each(|id| _ = self.statuses.remove(id));

        self.allowance.next_frame();
        if wishes.starts_over {
            self.start_over(marks);
        } else {
            update.portraits.extend(update.excused.iter().map(|id| store.portrait(id.handle())));
            let amended = ending.aftermath.amended().iter().filter(|&&handle| self.runs(handle, store, marks));
            let amended = amended.filter(|&&handle| !ending.aftermath.is_born_outside(store.directory.id(handle)));
            update.portraits.extend(amended.map(|&handle| store.portrait(handle)));
        }
        // A player that was kicked in this frame still gets its events, and no new objects.
        let estimate = store.players.get(&self.name).map_or(0, |player| {
            let estimate = self.add_view(&mut update, player, &newborn, wishes.is_congested, (scene, ending), marks);
            update.hash = ending.whole_hash.map(|whole| match self.is_complete {
                true => whole,
                false => hash_of(store, self.held.iter().chain(&self.leaving).copied()),
            });
            estimate
        });

        let (bytes, portrait_bytes) =
            update.pack(store.frame, store.program.schema(), scene.layouts, &mut self.codebook);
        // The portraits of excused objects are like ghosts' surprises: charging for them could starve a join.
        self.allowance.spend(if estimate > 0 { portrait_bytes as i64 - estimate as i64 } else { 0 });
        self.update = Some(if take(&mut self.is_entering) { entering(&self.place, &bytes) } else { bytes });
    }

    /// Gives the bytes that were set aside for the objects that enter.
    fn add_view(
        &mut self,
        update: &mut Update<'_>,
        player: &Player,
        newborn: &[Handle],
        is_congested: bool,
        (scene, ending): (Scene<'_>, Ending<'_>),
        marks: &mut Marks,
    ) -> usize {
        let store = scene.store;
        let was_complete = self.is_complete;
        let may_have_other_controls =
            self.saw_all.is_none() || !player.relinked.is_empty() || player.controls.is_empty();
        let mut wanted = self.follow_view(player, newborn, store, ending.aftermath, marks);
        let estimate = match &mut wanted {
            Some(wanted) if !is_congested => self.admit(wanted, player, &mut update.portraits, (scene, ending), marks),
            _ => 0,
        };
        wanted.into_iter().for_each(|unsent| self.note_backlog(unsent, player, store, marks));
        update.toggles_completeness = self.is_complete != was_complete;
        update.portraits.sort_unstable_by_key(|portrait| portrait.id);
        if may_have_other_controls && !self.controls.iter().eq(&player.controls) {
            self.controls = player.controls.iter().copied().collect();
            update.controls = Some(self.controls.clone());
        }
        estimate
    }

    fn add_ghosts<'a>(&mut self, update: &mut Update<'a>, scene: Scene<'_>, ending: Ending<'a>, marks: &mut Marks) {
        update.ghosts.reserve(self.draft.new_ghosts.len() + self.ghosts.len() / 8);
        let new = || self.draft.new_ghosts.iter().map(|&(handle, _)| &ending.tracks.get(handle).ghost);
        new().for_each(|ghost| ghost.prefetch(1));
        for &(handle, _) in &self.ghosts {
            marks.set(handle, Mark::Ghost);
            if ending.tracks.is_surprising(handle) {
                let track = ending.tracks.get(handle);
                track.surprise.prefetch(1);
                update.ghosts.push((track.id, Cow::Borrowed(&track.surprise)));
            }
        }
        new().for_each(|ghost| ghost.prefetch(2));
        for (handle, was_held) in self.draft.new_ghosts.drain(..) {
            marks.set(handle, Mark::Ghost);
            let (track, layout) = (ending.tracks.get(handle), &scene.layouts[handle.class()]);
            update
                .ghosts
                .push((track.id, Cow::Owned(track.ghost.introduction(layout, scene.store.frame - 1, was_held))));
            self.ghosts.push((handle, 0));
        }
        update.ghosts.sort_unstable_by_key(|&(id, _)| id);
    }

    /// The client sees these for itself. Gives the newborn.
    fn follow_births_and_ends(
        &mut self,
        store: &Store,
        Ending { aftermath, .. }: Ending<'_>,
        marks: &mut Marks,
    ) -> Vec<Handle> {
        self.held.retain(|&handle| store.directory.status(handle) != Status::Vacant);
        self.held.iter().for_each(|&handle| marks.set(handle, Mark::Held));
        self.draft.excused.iter().for_each(|&handle| marks.set(handle, Mark::Excused));
        let parents = self.held.iter().filter(|&&handle| aftermath.concerns(handle) && marks.of(handle) == Mark::Held);
        let newborn = Vec::from_iter(parents.flat_map(|&parent| aftermath.children(parent)));
        newborn.iter().for_each(|&child| marks.set(child, Mark::Held));
        self.held.extend(&newborn);
        newborn
    }

    /// Whether the client runs an object in this frame, or sees it born.
    fn runs(&self, handle: Handle, store: &Store, marks: &Marks) -> bool {
        if self.is_complete { store.rules.is_ordinary(handle.class) } else { marks.of(handle) == Mark::Held }
    }

    fn add_arrivals(&self, update: &mut Update<'_>, store: &Store, ending: Ending<'_>, marks: &Marks) {
        let runs = |handle| self.runs(handle, store, marks);
        let receivers = if self.is_complete { &ending.aftermath.reached_from_outside } else { &self.held };
        let receivers = receivers.iter().filter(|&&handle| ending.aftermath.concerns(handle) && runs(handle));
        let receivers = Vec::from_iter(receivers.copied());
        for &handle in &receivers {
            prefetch(ending.aftermath.arrivals(handle));
            store.directory.prefetch(handle);
        }
        for handle in receivers {
            let (to, arrivals, mut own) = (store.directory.id(handle), ending.aftermath.arrivals(handle), 0);
            // Such an object comes as a portrait, with its mail in it.
            if self.is_complete && ending.aftermath.is_born_outside(to) {
                continue;
            }
            for Arrival { origin, message, .. } in arrivals {
                match *origin {
                    Origin::Outside => update.inputs.push((to, message.clone())),
                    Origin::Object(sender) if runs(sender) => own += 1,
                    Origin::Object(_) | Origin::Afar => update.letters.push((to, own, message.clone())),
                    Origin::End(who) if store.directory.find(who).is_some_and(runs) => {}
                    Origin::End(who) => update.notices.push((who, to)),
                }
            }
        }
        update.inputs.sort_by_key(|&(to, _)| to);
        update.letters.sort_by_key(|&(to, ..)| to);
        update.notices.sort_unstable();
    }

    fn add_events(&mut self, update: &mut Update<'_>, Ending { outputs, aftermath, .. }: Ending<'_>) {
        self.draft.witnessed.extend(&update.excused);
        let mut witnessed = sorted(take(&mut self.draft.witnessed), |&id| id);
        witnessed.dedup();
        for by in witnessed {
            let own = outputs[outputs.partition_point(|output| output.by < by)..].iter().take_while(|it| it.by == by);
            update.events.extend(own.filter_map(|output| match &output.kind {
                OutputKind::Event(event) => Some((by, event.clone())),
                _ => None,
            }));
        }
        // The server object that sent one stays unnamed.
        let private = aftermath.private_events.get(&self.name).into_iter().flatten();
        update.events.extend(private.map(|event| (Ref::NULL, event.clone())));
    }

    /// Takes the path of a join, with enough bytes at once for the client to find what was wrong.
    fn start_over(&mut self, marks: &mut Marks) {
        self.held.clear();
        self.former_ghosts.extend(self.ghosts.drain(..).map(|(handle, _)| handle));
        self.statuses.clear();
        (self.is_complete, self.saw_all) = (false, None);
        self.allowance.grant_a_second();
        marks.clear();
    }
}

fn sorted<T>(mut items: Vec<T>, key: impl Fn(&T) -> Ref) -> Vec<T> {
    items.sort_unstable_by_key(key);
    items
}
