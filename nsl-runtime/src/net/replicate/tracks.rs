//! The server's copy of each ghost. There is one for all clients, so a surprise is worked out once.

use super::activity::Reads;
use super::slots::SlotSet;
use crate::cache::prefetch;
use crate::codec::Writer;
use crate::id::{Handle, Ref};
use crate::net::ghost::{Ghost, Layout, Surprise};
use crate::object::Status;
use crate::step::Threads;
use crate::store::Store;

/// Fewer are not worth waking a thread for.
const TRACKS_PER_JOB: usize = 2048;
/// How many tracks are corrected in the time that memory takes to answer.
const STRIDE: usize = 8;

/// In the order of their objects, tracks fetch those from memory one after another.
const FRAMES_BETWEEN_SORTING: u64 = 32;

pub(super) struct Track {
    pub id: Ref,
    /// As the present frame read it.
    pub ghost: Ghost,
    /// Where it was wrong about that.
    pub surprise: Surprise,
    /// The shared fields as the present frame has left them.
    latest: Vec<u8>,
    /// Whether the ghost [expects](Ghost::drifts_from) just those. Most do, and are followed without a look at them.
    is_steady: bool,
    drift: Vec<(usize, i64)>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    /// How many clients have the ghost.
    users: u32,
    place: u32,
}

#[derive(Default)]
pub(super) struct Tracks {
    tracks: Vec<Track>,
    /// By class and slot.
    uses: Vec<Vec<Use>>,
    /// Those that have lost their last user, and are still among the tracks.
    unused: Vec<Handle>,
    surprising: SlotSet,
}

impl Tracks {
    /// Notes that one client no longer has a ghost, and gives its identifier, which the store may have forgotten.
    pub fn release(&mut self, handle: Handle) -> Ref {
        let Use { users, place } = &mut self.uses[handle.class()][handle.slot()];
        *users -= 1;
        self.unused.extend((*users == 0).then_some(handle));
        self.tracks[*place as usize].id
    }

    /// Counts the users anew, after clients have gone with their ghosts.
    pub fn recount(&mut self, ghosts: impl Iterator<Item = Handle>) {
        self.uses.iter_mut().flatten().for_each(|it| it.users = 0);
        ghosts.for_each(|handle| self.uses[handle.class()][handle.slot()].users += 1);
        let handles = self.tracks.iter().map(|track| track.id.handle());
        self.unused = handles.filter(|handle| self.uses[handle.class()][handle.slot()].users == 0).collect();
    }

    /// Between the halves of a frame: forgets the tracks that no client has, and corrects the others.
    pub fn correct(&mut self, store: &Store, reads: &Reads, layouts: &[Layout], threads: &mut Threads) {
        self.remove_unused();
        if store.frame.is_multiple_of(FRAMES_BETWEEN_SORTING) {
            self.tracks.sort_by_cached_key(|it| (it.id.class(), store.directory.position(it.id.handle())));
            (0..self.tracks.len()).for_each(|place| self.note_place(place));
        }
        let mut found = vec![Vec::new(); self.tracks.len().div_ceil(TRACKS_PER_JOB)];
        threads.for_each(self.tracks.chunks_mut(TRACKS_PER_JOB).zip(&mut found).collect(), |(tracks, surprising)| {
            let mut next = Writer::default();
            for place in 0..tracks.len() {
                for distance in 1..=2 {
                    let ahead = tracks.get(place + (3 - distance) * STRIDE);
                    ahead.into_iter().for_each(|track| track.prefetch(distance, store, reads));
                }
                let (handle, track) = (tracks[place].id.handle(), &mut tracks[place]);
                track.correct(store, reads.has_run(handle), &layouts[handle.class()], &mut next);
                surprising.extend((!track.surprise.is_none()).then_some(handle));
            }
        });
        self.surprising.fit(&store.directory);
        found.into_iter().flatten().for_each(|handle| self.surprising.add(handle));
        self.uses.resize_with(layouts.len(), Vec::new);
        for (uses, slots) in self.uses.iter_mut().zip(store.directory.slots_by_class()) {
            uses.resize(slots.max(uses.len()), Use::default());
        }
    }

    /// Between the halves of a frame: notes that clients have got these ghosts, each once more.
    pub fn add(&mut self, handles: impl Iterator<Item = Handle>, store: &mut Store, layouts: &[Layout]) {
        let new = Vec::from_iter(handles.filter(|handle| {
            let users = &mut self.uses[handle.class()][handle.slot()].users;
            std::mem::replace(users, *users + 1) == 0
        }));
        let mut published = Writer::default();
        for (place, &handle) in new.iter().enumerate() {
            if let Some(&ahead) = new.get(place + 2) {
                store.prefetch_fields(ahead);
                store.directory.prefetch(ahead);
            }
            self.tracks.push(Track::new(handle, store, &layouts[handle.class()], &mut published));
            self.note_place(self.tracks.len() - 1);
        }
    }

    #[inline]
    pub fn is_surprising(&self, handle: Handle) -> bool {
        self.surprising.has(handle)
    }

    /// The track of a client's ghost.
    #[inline]
    pub fn get(&self, handle: Handle) -> &Track {
        &self.tracks[self.uses[handle.class()][handle.slot()].place as usize]
    }

    fn remove_unused(&mut self) {
        let unused = std::mem::take(&mut self.unused);
        for (turn, handle) in unused.iter().enumerate() {
            if let Some(track) = unused.get(turn + STRIDE).map(|&ahead| self.get(ahead)) {
                track.prefetch_own();
                track.ghost.prefetch(1);
            }
            let place = self.uses[handle.class()][handle.slot()].place as usize;
            self.tracks.swap_remove(place);
            self.note_place(place);
        }
    }

    fn note_place(&mut self, place: usize) {
        if let Some(handle) = self.tracks.get(place).map(|track| track.id.handle()) {
            self.uses[handle.class()][handle.slot()].place = place as u32;
        }
    }
}

impl Track {
    fn new(handle: Handle, store: &mut Store, layout: &Layout, published: &mut Writer) -> Track {
        published.bytes.clear();
        store.classes[handle.class()].objects.get().share_published(handle.slot(), &mut *store.globals, published);
        let (mut latest, mut drift) = (Writer { bytes: Vec::with_capacity(published.bytes.len()) }, Vec::new());
        store.share(handle, &mut latest);
        let mut ghost = Ghost::still(layout, &published.bytes);
        ghost.head_for(layout, store.frame - 1, &latest.bytes);
        ghost.has_ended = store.directory.status(handle) == Status::Ended;
        let is_steady = ghost.drifts_from(layout, store.frame, &latest.bytes, &mut drift);
        let (id, surprise) = (store.directory.id(handle), Surprise::default());
        Track { id, ghost, surprise, latest: latest.bytes, is_steady, drift }
    }

    /// Asks for what correcting it will need, this many pointers away.
    #[inline]
    fn prefetch(&self, distance: usize, store: &Store, reads: &Reads) {
        if distance == 1 && (!self.is_steady || reads.has_run(self.id.handle())) {
            self.prefetch_own();
            store.prefetch_fields(self.id.handle());
        }
        if !self.is_steady {
            self.ghost.prefetch(distance);
        }
        self.surprise.prefetch(distance);
    }

    #[inline]
    fn prefetch_own(&self) {
        prefetch(&self.latest[..]);
        prefetch(&self.drift[..]);
    }

    fn correct(&mut self, store: &Store, has_run: bool, layout: &Layout, next: &mut Writer) {
        let has_ended = store.directory.status(self.id.handle()) == Status::Ended;
        self.surprise.has_ended = has_ended && !std::mem::replace(&mut self.ghost.has_ended, has_ended);
        self.surprise.edits.clear();
        if has_run {
            next.bytes.clear();
            store.share(self.id.handle(), next);
        }
        if !self.is_steady {
            let fields = [&self.latest[..], if has_run { &next.bytes } else { &self.latest }];
            self.ghost.correct(layout, store.frame - 1, fields, &mut self.surprise.edits);
            self.is_steady = self.ghost.drifts_from(layout, store.frame, fields[1], &mut self.drift);
        } else if has_run {
            for &(start, slope) in &self.drift {
                let float = self.latest[start..].first_chunk_mut().expect("there is a float here");
                *float = i64::from_le_bytes(*float).wrapping_add(slope).to_le_bytes();
            }
            self.is_steady = self.latest == next.bytes;
            if self.is_steady {
                return;
            }
        } else {
            self.is_steady = self.drift.is_empty();
        }
        if has_run {
            self.latest.clone_from(&next.bytes);
        }
    }
}
