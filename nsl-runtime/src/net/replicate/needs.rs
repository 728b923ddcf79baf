//! Between the halves of a frame: finds what a client's objects have read of objects that it does not hold.

use super::slots::{Mark, Marks};
use super::{Replica, Scene};
use crate::exec::Read;
use crate::id::{Handle, Ref};
use crate::net::status_lifetime;
use crate::object::Status;
use crate::output::OutputKind;

/// An object that would bring more new ghosts than this in one frame is sent whole instead, if that is smaller.
pub(super) const MANY_GHOSTS: usize = 256;
/// About what a new ghost takes.
pub(super) const GHOST_BYTES: usize = 24;

impl Replica {
    pub(super) fn find_needs(&mut self, scene: Scene<'_>, marks: &mut Marks) {
        let Scene { store, reads, lanes, .. } = scene;
        let held = std::mem::take(&mut self.held);
        held.iter().for_each(|id| *marks.entry(id.handle()) = Mark::Held);
        self.leaving.iter().for_each(|id| *marks.entry(id.handle()) = Mark::Leaving);
        self.ghosts.iter().for_each(|(id, _)| *marks.entry(id.handle()) = Mark::Ghost);
        self.statuses.retain(|_, &mut (_, sent)| sent + status_lifetime(scene.fps) > store.frame);

        let mut asked = Vec::new();
        if self.is_complete {
            let (present, absent) = &reads.of_server_objects;
            self.note_reads(present, absent, scene, marks, &mut asked);
        }
        // Whether an object is excused must not depend on the order of the list, so that is settled first.
        let is_excused = |id: &&Ref| reads_too_much(id.handle(), scene, marks);
        self.draft.excused.extend(held.iter().filter(is_excused));
        self.draft.excused.iter().for_each(|id| *marks.entry(id.handle()) = Mark::Excused);
        for id in &held {
            let (present, absent) = reads.of(id.handle(), lanes);
            if self.draft.excused.is_empty() || marks.of(id.handle()) == Mark::Held {
                self.note_reads(present, absent, scene, marks, &mut asked);
            }
        }
        self.held = held;

        self.drop_unread(scene, marks);
        for handle in asked.into_iter().filter(|&handle| matches!(marks.of(handle), Mark::Unknown | Mark::Leaving)) {
            self.note_status(store.directory.id(handle), store.directory.status(handle), store.frame);
        }
        if self.has_backlog {
            self.witness_events(scene, marks);
        }
    }

    /// Adds to `asked` the objects of which only the status was needed.
    #[inline]
    fn note_reads(
        &mut self,
        present: &[Read],
        absent: &[Ref],
        scene: Scene<'_>,
        marks: &mut Marks,
        asked: &mut Vec<Handle>,
    ) {
        for read in present {
            let mark = marks.entry(read.handle());
            match *mark {
                Mark::Held | Mark::Seen | Mark::Excused | Mark::Read => {}
                _ if !read.of_fields => asked.push(read.handle()),
                Mark::Ghost => *mark = Mark::Read,
                Mark::Unknown | Mark::Leaving => {
                    self.draft.new_ghosts.push((scene.store.directory.id(read.handle()), *mark == Mark::Leaving));
                    *mark = Mark::Read;
                }
            }
        }
        absent.iter().for_each(|&id| self.note_status(id, Status::Vacant, scene.store.frame));
    }

    fn note_status(&mut self, id: Ref, status: Status, frame: u64) {
        if self.statuses.get(&id).is_none_or(|&(known, _)| known != status) {
            self.statuses.insert(id, (status, frame));
            self.draft.statuses.push((id, status));
        }
    }

    /// A ghost lingers for half a second, since a prediction that lacks it holds still.
    fn drop_unread(&mut self, Scene { store, fps, .. }: Scene<'_>, marks: &mut Marks) {
        let dropped = &mut self.draft.dropped;
        dropped.extend(self.leaving.drain(..).filter(|id| marks.of(id.handle()) == Mark::Leaving));
        self.ghosts.retain_mut(|(id, last_read)| {
            let mark = marks.entry(id.handle());
            if *mark == Mark::Read {
                *last_read = store.frame;
            } else if *last_read + u64::from(fps / 2) < store.frame
                || store.directory.status(id.handle()) == Status::Vacant
            {
                *mark = Mark::Unknown;
                dropped.push(*id);
            }
            *mark != Mark::Unknown
        });
    }

    /// An object that is in the view has its events sent until the client holds it.
    fn witness_events(&mut self, Scene { store, lanes, .. }: Scene<'_>, marks: &Marks) {
        let Some(player) = store.players.get(&self.name) else { return };
        let sees = |id: Ref| store.rules.is_ordinary(id.class()) && (self.is_spectator || player.sees(id));
        let events = lanes.iter().flat_map(|lane| &lane.outputs).filter(|it| matches!(it.kind, OutputKind::Event(_)));
        let emitters = events.map(|event| event.by).filter(|by| marks.of(by.handle()) != Mark::Held);
        self.draft.witnessed.extend(emitters.filter(|&by| sees(by)));
    }
}

#[inline]
fn reads_too_much(reader: Handle, scene: Scene<'_>, marks: &Marks) -> bool {
    let (present, absent) = scene.reads.of(reader, scene.lanes);
    if present.len() + absent.len() <= MANY_GHOSTS {
        return false;
    }
    let ghosts = count_unknown(present, marks) + absent.len();
    ghosts > MANY_GHOSTS && scene.store.portrait(reader).body.len() < ghosts * GHOST_BYTES
}

/// How many different objects among these the client knows nothing of.
pub(super) fn count_unknown(reads: &[Read], marks: &Marks) -> usize {
    let handles = reads.iter().map(|read| read.handle());
    let mut unknown = Vec::from_iter(handles.filter(|&handle| marks.of(handle) == Mark::Unknown));
    unknown.sort_unstable();
    unknown.dedup();
    unknown.len()
}
