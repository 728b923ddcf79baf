//! Between the halves of a frame: finds what a client's objects have read of objects that it does not hold.

use super::marks::{Mark, Marks};
use super::{Replica, Scene, lookahead};
use crate::cache::prefetch;
use crate::exec::Read;
use crate::id::{Handle, Ref};
use crate::net::status_lifetime;
use crate::object::Status;
use crate::output::OutputKind;

/// An object that would bring more new ghosts than this in one frame is sent whole instead, if that is smaller.
pub(super) const MANY_GHOSTS: usize = 256;
/// If it reads no more than this, it gets that many a frame meanwhile, and so can be run and predicted in the end.
const MOST_GATHERED: usize = 2048;
/// About what a new ghost takes.
pub(super) const GHOST_BYTES: usize = 24;

impl Replica {
    pub(super) fn find_needs(&mut self, scene: Scene<'_>, marks: &mut Marks) {
        let Scene { store, reads, lanes, .. } = scene;
        self.draft.has_player = store.players.get(&self.name).is_some();
        self.held.iter().for_each(|&handle| marks.set(handle, Mark::Held));
        self.leaving.iter().for_each(|&handle| marks.set(handle, Mark::Leaving));
        self.ghosts.iter().for_each(|&(handle, _)| marks.set(handle, Mark::Ghost));
        self.statuses.retain(|_, &mut (_, sent)| sent + status_lifetime(scene.fps) > store.frame);

        // Whether an object is excused must not depend on the order of the list, so that is settled first.
        if reads.most > MANY_GHOSTS {
            self.draft.excused.extend(self.held.iter().filter(|&&handle| reads_too_much(handle, scene, marks)));
            self.draft.excused.iter().for_each(|&handle| marks.set(handle, Mark::Excused));
        }
        // Looking all the readers up before any is walked lets their cache misses overlap.
        let running = self.held.iter().filter(|&&handle| marks.of(handle) == Mark::Held);
        let mut readings = Vec::with_capacity(self.held.len() + 1);
        readings.extend(running.map(|&handle| reads.of(handle, lanes)));
        readings.iter().take(lookahead::MOST).for_each(|&(present, _)| prefetch(present));
        if self.is_complete {
            readings.push((&reads.of_server_objects.0, &reads.of_server_objects.1));
        }
        let mut asked = Vec::new();
        for (present, absent) in readings {
            let mut unnoted = present.iter();
            while let Some(read) = marks.note_until_lacked(&mut unnoted) {
                self.note_lack(read, scene, marks, &mut asked);
            }
            absent.iter().for_each(|&id| self.note_status(id, Status::Vacant, store.frame));
        }

        if !self.draft.excused.is_empty() {
            self.gather_for_excused(scene, marks, &mut asked);
        }

        self.drop_unread(scene, marks, &mut asked);
        for handle in asked.into_iter().filter(|&handle| marks.of(handle) != Mark::Ghost) {
            self.note_status(store.directory.id(handle), store.directory.status(handle), store.frame);
        }
        if self.has_backlog {
            self.witness_events(scene, marks);
        }
    }

    /// Brings in some of what the excused objects read, the eldest first.
    fn gather_for_excused(&mut self, scene: Scene<'_>, marks: &mut Marks, asked: &mut Vec<Handle>) {
        let mut lacked = Vec::new();
        for &reader in &self.draft.excused {
            let mut reads = scene.reads.of(reader, scene.lanes).0.to_vec();
            reads.sort_unstable();
            reads.dedup();
            if reads.len() <= MOST_GATHERED {
                lacked.extend(reads.into_iter().filter(|&read| !marks.try_note(read)));
            }
        }
        lacked.sort_by_cached_key(|&read| (scene.store.directory.id(scene.reads.handle(read)), read.is_of_fields()));
        lacked.dedup();
        lacked.into_iter().take(MANY_GHOSTS).for_each(|read| self.note_lack(read, scene, marks, asked));
    }

    /// Adds to `asked` an object of which only the status was needed.
    #[inline(never)]
    fn note_lack(&mut self, read: Read, scene: Scene<'_>, marks: &mut Marks, asked: &mut Vec<Handle>) {
        let handle = scene.reads.handle(read);
        if read.is_of_fields() {
            self.draft.new_ghosts.push((handle, marks.of(handle) == Mark::Leaving));
            marks.set(handle, Mark::Ghost);
        } else {
            asked.push(handle);
        }
    }

    fn note_status(&mut self, id: Ref, status: Status, frame: u64) {
        if self.statuses.get(&id).is_none_or(|&(known, _)| known != status) {
            self.statuses.insert(id, (status, frame));
            self.draft.statuses.push((id, status));
        }
    }

    /// A ghost lingers for half a second, since a prediction that lacks it holds still.
    fn drop_unread(&mut self, Scene { store, fps, .. }: Scene<'_>, marks: &mut Marks, asked: &mut Vec<Handle>) {
        let draft = &mut self.draft;
        let unread = self.leaving.drain(..).filter(|&handle| marks.of(handle) == Mark::Leaving);
        draft.dropped.extend(unread.map(|handle| store.directory.id(handle)));
        self.ghosts.retain_mut(|&mut (handle, ref mut unread_frames)| {
            *unread_frames = if marks.was_read(handle) { 0 } else { *unread_frames + 1 };
            let stays = *unread_frames <= fps / 2 && store.directory.status(handle) != Status::Vacant;
            if !stays {
                asked.extend(marks.was_asked(handle).then_some(handle));
                marks.set(handle, Mark::Unknown);
                draft.dropped_ghosts.push(handle);
            }
            stays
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

fn reads_too_much(reader: Handle, scene: Scene<'_>, marks: &Marks) -> bool {
    let (present, absent) = scene.reads.of(reader, scene.lanes);
    if present.len() + absent.len() <= MANY_GHOSTS {
        return false;
    }
    // A status takes a few bytes and is remembered, so it takes thousands of those to count.
    let of_fields = Vec::from_iter(present.iter().copied().filter(|read| read.is_of_fields()));
    let all = unknown(present, scene, marks).len() + absent.len();
    let ghosts = if all > MOST_GATHERED { all } else { unknown(&of_fields, scene, marks).len() };
    ghosts > MANY_GHOSTS && scene.store.portrait(reader).body.len() < ghosts * GHOST_BYTES
}

/// The objects among these that the client knows nothing of, each once.
pub(super) fn unknown(reads: &[Read], scene: Scene<'_>, marks: &Marks) -> Vec<Handle> {
    let handles = reads.iter().map(|&read| scene.reads.handle(read));
    let mut unknown = Vec::from_iter(handles.filter(|&handle| marks.of(handle) == Mark::Unknown));
    unknown.sort_unstable();
    unknown.dedup();
    unknown
}
