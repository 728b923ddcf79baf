//! After a frame: writes a client's update.

use std::borrow::Cow;

use super::slots::{Mark, Marks};
use super::{Ending, Replica, Scene, hash_of};
use crate::id::{Handle, Ref};
use crate::net::wire::Update;
use crate::object::Status;
use crate::output::OutputKind;
use crate::store::{Arrival, Origin, Store};

impl Replica {
    pub(super) fn write_update(&mut self, scene: Scene<'_>, ending: Ending<'_>, marks: &mut Marks) {
        let (store, wishes) = (scene.store, std::mem::take(&mut self.wishes));
        let Some(player) = store.players.get(&self.name) else { return };
        let mut update = Update { pace: wishes.pace, starts_over: wishes.starts_over, ..Update::default() };
        self.add_ghosts(&mut update, scene, ending, marks);
        self.follow_births_and_ends(store, ending, marks);
        self.add_arrivals(&mut update, store, ending, marks);
        self.add_events(&mut update, ending);
        update.dropped = sorted(&mut self.draft.dropped, |&id| id);
        update.statuses = sorted(&mut self.draft.statuses, |&(id, _)| id);
        update.excused = sorted(&mut self.draft.excused, |&id| id);

        self.allowance.next_frame();
        if wishes.starts_over {
            self.start_over(marks);
        } else {
            update.portraits.extend(update.excused.iter().map(|id| store.portrait(id.handle())));
        }
        let was_complete = self.is_complete;
        let estimate = self.follow_view(player, &mut update.portraits, wishes.is_congested, scene, ending, marks);
        update.toggles_completeness = self.is_complete != was_complete;
        update.portraits.sort_unstable_by_key(|portrait| portrait.id);
        if !self.controls.iter().eq(&player.controls) {
            self.controls = player.controls.iter().copied().collect();
            update.controls = Some(self.controls.clone());
        }
        update.hash = ending.whole_hash.map(|whole| match self.is_complete {
            true => whole,
            false => hash_of(store, self.held.iter().chain(&self.leaving).map(|id| id.handle())),
        });

        let (bytes, portrait_bytes) = update.pack(store.frame, store.program.schema(), scene.layouts, &mut self.names);
        self.allowance.spend(portrait_bytes.min(estimate) as i64 - estimate as i64);
        self.update = Some(bytes);
    }

    fn add_ghosts<'a>(&mut self, update: &mut Update<'a>, scene: Scene<'_>, ending: Ending<'a>, marks: &mut Marks) {
        for &(id, _) in &self.ghosts {
            *marks.entry(id.handle()) = Mark::Ghost;
            let surprise = &ending.tracks.keep(id.handle()).surprise;
            if !surprise.is_none() {
                update.ghosts.push((id, Cow::Borrowed(surprise)));
            }
        }
        let frame = scene.store.frame;
        for (id, was_held) in self.draft.new_ghosts.drain(..) {
            *marks.entry(id.handle()) = Mark::Ghost;
            let (ghost, layout) = (&ending.tracks.keep(id.handle()).ghost, &scene.layouts[id.handle().class()]);
            update.ghosts.push((id, Cow::Owned(ghost.introduction(layout, frame - 1, was_held))));
            self.ghosts.push((id, frame));
        }
        update.ghosts.sort_unstable_by_key(|&(id, _)| id);
    }

    /// The client sees these for itself.
    fn follow_births_and_ends(&mut self, store: &Store, ending: Ending<'_>, marks: &mut Marks) {
        self.held.retain(|id| store.directory.status(id.handle()) != Status::Vacant);
        self.held.iter().for_each(|id| *marks.entry(id.handle()) = Mark::Held);
        self.draft.excused.iter().for_each(|id| *marks.entry(id.handle()) = Mark::Excused);
        for place in 0..if ending.aftermath.has_births() { self.held.len() } else { 0 } {
            let parent = self.held[place].handle();
            if marks.of(parent) == Mark::Held {
                for child in ending.aftermath.children(parent) {
                    *marks.entry(child) = Mark::Held;
                    self.held.push(store.directory.id(child));
                }
            }
        }
    }

    fn add_arrivals(&self, update: &mut Update<'_>, store: &Store, ending: Ending<'_>, marks: &Marks) {
        let runs = |handle: Handle| match self.is_complete {
            true => store.rules.is_ordinary(handle.class),
            false => marks.of(handle) == Mark::Held,
        };
        for &to in if self.is_complete { &ending.aftermath.reached_from_outside } else { &self.held } {
            let (arrivals, mut own) = (ending.aftermath.arrivals(to.handle()), 0);
            if arrivals.is_empty() || !runs(to.handle()) || self.is_complete && is_born_outside(to, store, ending) {
                continue;
            }
            for Arrival { origin, message, .. } in arrivals {
                match *origin {
                    Origin::Outside => update.inputs.push((to, message.clone())),
                    Origin::Object(sender) if runs(sender) => own += 1,
                    Origin::Object(_) => update.letters.push((to, own, message.clone())),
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
        self.draft.witnessed.extend(&self.draft.excused);
        let mut witnessed = sorted(&mut self.draft.witnessed, |&id| id);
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
        self.ghosts.clear();
        self.statuses.clear();
        (self.is_complete, self.revision) = (false, None);
        self.allowance.grant_a_second();
        marks.clear();
    }
}

/// Such an object comes as a portrait, with its mail in it.
fn is_born_outside(id: Ref, store: &Store, ending: Ending<'_>) -> bool {
    id.birth_frame() == store.frame && ending.aftermath.born_outside.binary_search(&id).is_ok()
}

fn sorted<T>(items: &mut Vec<T>, key: impl Fn(&T) -> Ref) -> Vec<T> {
    items.sort_unstable_by_key(key);
    std::mem::take(items)
}
