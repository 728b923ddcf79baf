//! The server's copy of each ghost. There is one for all clients, so a surprise is worked out once.

use super::activity::Reads;
use super::slots::{SlotMap, SlotSet};
use crate::codec::Writer;
use crate::id::{Handle, Ref};
use crate::net::ghost::{Ghost, Layout, Surprise};
use crate::object::Status;
use crate::step::Threads;
use crate::store::Store;

/// Fewer are not worth waking a thread for.
const TRACKS_PER_JOB: usize = 2048;

/// In the order of their objects, tracks fetch those from memory one after another.
const FRAMES_BETWEEN_SORTING: u64 = 16;

pub(super) struct Track {
    pub id: Ref,
    /// As the present frame read it.
    pub ghost: Ghost,
    /// Where it was wrong about that.
    pub surprise: Surprise,
    /// The shared fields as the present frame has left them, and whether the object ran in it.
    latest: Vec<u8>,
    has_run: bool,
    /// How many clients have it.
    users: u32,
}

#[derive(Default)]
pub(super) struct Tracks {
    tracks: Vec<Track>,
    places: SlotMap<u32>,
    surprising: SlotSet,
}

impl Tracks {
    /// Notes that one client no longer has a ghost, and gives its identifier, which the store may have forgotten.
    pub fn release(&mut self, handle: Handle) -> Ref {
        let track = &mut self.tracks[*self.places.get(handle).expect("every ghost is tracked") as usize];
        track.users -= 1;
        track.id
    }

    /// Counts the users anew, after clients have gone with their ghosts.
    pub fn recount(&mut self, ghosts: impl Iterator<Item = Handle>) {
        self.tracks.iter_mut().for_each(|track| track.users = 0);
        for handle in ghosts {
            self.tracks[*self.places.get(handle).expect("every ghost is tracked") as usize].users += 1;
        }
    }

    /// Between the halves of a frame: forgets the tracks that no client has, and corrects the others.
    pub fn correct(&mut self, store: &Store, reads: &Reads, layouts: &[Layout], threads: &mut Threads) {
        self.tracks.retain(|track| track.users > 0);
        if store.frame.is_multiple_of(FRAMES_BETWEEN_SORTING) {
            self.tracks.sort_by_cached_key(|it| (it.id.class(), store.directory.position(it.id.handle())));
        }
        threads.for_each(self.tracks.chunks_mut(TRACKS_PER_JOB).collect(), |tracks| {
            let mut next = Writer::default();
            for track in tracks {
                let handle = track.id.handle();
                track.correct(store, reads.has_run(handle), &layouts[handle.class()], &mut next);
            }
        });
        self.places.fit(&store.directory);
        self.surprising.fit(&store.directory);
        for (place, track) in (0..).zip(&self.tracks) {
            *self.places.entry(track.id.handle()) = place;
            if !track.surprise.is_none() {
                self.surprising.add(track.id.handle());
            }
        }
    }

    /// Between the halves of a frame: notes that one more client has a ghost.
    pub fn add(&mut self, handle: Handle, store: &mut Store, reads: &Reads, layout: &Layout) {
        if let Some(&place) = self.places.get(handle) {
            return self.tracks[place as usize].users += 1;
        }
        let (mut published, mut latest) = (Writer::default(), Writer::default());
        store.classes[handle.class()].objects.get().share_published(handle.slot(), &mut *store.globals, &mut published);
        store.share(handle, &mut latest);
        let mut ghost = Ghost::still(layout, &published.bytes);
        ghost.head_for(layout, store.frame - 1, &latest.bytes);
        ghost.has_ended = store.directory.status(handle) == Status::Ended;
        *self.places.entry(handle) = self.tracks.len() as u32;
        let (id, surprise, has_run) = (store.directory.id(handle), Surprise::default(), reads.has_run(handle));
        self.tracks.push(Track { id, ghost, surprise, latest: latest.bytes, has_run, users: 1 });
    }

    #[inline]
    pub fn is_surprising(&self, handle: Handle) -> bool {
        self.surprising.has(handle)
    }

    /// The track of a client's ghost.
    #[inline]
    pub fn get(&self, handle: Handle) -> &Track {
        &self.tracks[*self.places.get(handle).expect("every ghost is tracked") as usize]
    }
}

impl Track {
    fn correct(&mut self, store: &Store, has_run: bool, layout: &Layout, next: &mut Writer) {
        let has_ended = store.directory.status(self.id.handle()) == Status::Ended;
        self.surprise.has_ended = has_ended && !std::mem::replace(&mut self.ghost.has_ended, has_ended);
        self.surprise.edits.clear();
        if has_run {
            next.bytes.clear();
            store.share(self.id.handle(), next);
        }
        if std::mem::replace(&mut self.has_run, has_run) || self.ghost.is_moving() {
            let fields = [&self.latest[..], if has_run { &next.bytes } else { &self.latest }];
            self.ghost.correct(layout, store.frame - 1, fields, &mut self.surprise.edits);
        }
        if has_run {
            self.latest.clone_from(&next.bytes);
        }
    }
}
