//! The server's copy of each ghost. There is one for all clients, so a surprise is worked out once.

use std::sync::atomic::{AtomicBool, Ordering};

use super::activity::Reads;
use super::slots::SlotMap;
use crate::codec::Writer;
use crate::id::Handle;
use crate::net::ghost::{Ghost, Layout, Surprise};
use crate::object::Status;
use crate::step::Threads;
use crate::store::Store;

/// Fewer are not worth waking a thread for.
const TRACKS_PER_JOB: usize = 2048;

pub(super) struct Track {
    handle: Handle,
    /// As the present frame read it.
    pub ghost: Ghost,
    /// Where it was wrong about that.
    pub surprise: Surprise,
    /// The shared fields as the present frame has left them, and whether the object ran in it.
    latest: Vec<u8>,
    has_run: bool,
    is_in_use: AtomicBool,
}

#[derive(Default)]
pub(super) struct Tracks {
    tracks: Vec<Track>,
    places: SlotMap<u32>,
}

impl Tracks {
    /// Between the halves of a frame: forgets the tracks that no client used in the last, and corrects the others.
    pub fn correct(&mut self, store: &Store, reads: &Reads, layouts: &[Layout], threads: &mut Threads) {
        self.tracks.retain_mut(|track| {
            std::mem::take(track.is_in_use.get_mut()) && store.directory.status(track.handle) != Status::Vacant
        });
        self.places.fit(&store.directory);
        (0..).zip(&self.tracks).for_each(|(place, track)| *self.places.entry(track.handle) = place);
        threads.for_each(self.tracks.chunks_mut(TRACKS_PER_JOB).collect(), |tracks| {
            let mut buffers = Default::default();
            for track in tracks {
                track.correct(store, reads.has_run(track.handle), &layouts[track.handle.class()], &mut buffers);
            }
        });
    }

    /// Between the halves of a frame: starts to track an object, unless it is tracked.
    pub fn add(&mut self, handle: Handle, store: &mut Store, reads: &Reads, layout: &Layout) {
        if self.places.get(handle).is_some() {
            return;
        }
        let (mut published, mut latest) = (Writer::default(), Writer::default());
        store.classes[handle.class()].objects.get().share_published(handle.slot(), &mut *store.globals, &mut published);
        store.share(handle, &mut latest);
        let mut ghost = Ghost::still(layout, &published.bytes);
        ghost.head_for(layout, store.frame - 1, &latest.bytes);
        ghost.has_ended = store.directory.status(handle) == Status::Ended;
        *self.places.entry(handle) = self.tracks.len() as u32;
        let (surprise, has_run, is_in_use) = (Surprise::default(), reads.has_run(handle), false.into());
        self.tracks.push(Track { handle, ghost, surprise, latest: latest.bytes, has_run, is_in_use });
    }

    /// The track of a client's ghost. Asking for it keeps it for the next frame.
    #[inline]
    pub fn keep(&self, handle: Handle) -> &Track {
        let track = &self.tracks[*self.places.get(handle).expect("every ghost is tracked") as usize];
        if !track.is_in_use.load(Ordering::Relaxed) {
            track.is_in_use.store(true, Ordering::Relaxed);
        }
        track
    }
}

impl Track {
    fn correct(&mut self, store: &Store, has_run: bool, layout: &Layout, [next, scratch]: &mut [Writer; 2]) {
        let has_ended = store.directory.status(self.handle) == Status::Ended;
        self.surprise.has_ended = has_ended && !std::mem::replace(&mut self.ghost.has_ended, has_ended);
        self.surprise.edits.clear();
        if has_run {
            next.bytes.clear();
            store.share(self.handle, next);
        }
        if std::mem::replace(&mut self.has_run, has_run) || self.ghost.is_moving() {
            let fields = [&self.latest[..], if has_run { &next.bytes } else { &self.latest }];
            self.ghost.correct(layout, store.frame - 1, fields, &mut self.surprise.edits, scratch);
        }
        if has_run {
            self.latest.clone_from(&next.bytes);
        }
    }
}
