//! Works out, for each client, what it cannot compute of a frame.
//!
//! Between the halves of the frame, while the tables still show what it read, `needs` finds the ghosts. After it,
//! `news` finds the mail and `view` the objects that enter and leave. Nothing is kept up to date from frame to
//! frame but each client's lists: walking them against a table of marks costs a nanosecond or two an entry. Waiting for
//! memory would cost far more, so `lookahead` asks for that of the clients whose turn is next.

mod activity;
mod lookahead;
mod marks;
mod needs;
mod news;
mod shadow;
mod slots;
mod tracks;
mod view;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use nsl_std::Str;

use self::activity::{Aftermath, Reads};
use self::marks::Marks;
pub use self::shadow::{Holding, Shadow};
use self::tracks::Tracks;
use super::allowance::Allowance;
use super::ghost::Layout;
use super::hash_interval;
use super::wire::{Codebook, Pace};
use crate::border::Place;
use crate::cache::prefetch;
use crate::error::Stopped;
use crate::exec::Lane;
use crate::id::{Handle, Ref};
use crate::input::Input;
use crate::object::Status;
use crate::output::Output;
use crate::region::Region;
use crate::simulation::Simulation;
use crate::step::{Engine, Threads};
use crate::store::Store;

/// Fewer are not worth waking a thread for.
const REPLICAS_PER_JOB: usize = 32;
const FRAMES_BETWEEN_BEARINGS: u64 = 16;

/// What the server knows of one client's part of the world.
pub(super) struct Replica {
    name: Str,
    /// The region that all the rest is about, and whether the client is yet to be told that.
    pub place: Place,
    is_entering: bool,
    /// Whether it sees every ordinary object, whatever the script says.
    is_spectator: bool,
    /// Empty while it is complete.
    held: Vec<Handle>,
    /// Whether it holds every ordinary object.
    is_complete: bool,
    /// Held objects that are out of its view from the next frame.
    leaving: Vec<Handle>,
    /// Whether its view has objects that it is yet to get.
    has_backlog: bool,
    /// Each with the number of frames since it was last read.
    ghosts: Vec<(Handle, u32)>,
    /// Those that it lost at the end of the last frame, to a portrait or by starting over.
    former_ghosts: Vec<Handle>,
    /// As in the client's `Horizon`.
    statuses: BTreeMap<Ref, (Status, u64)>,
    controls: Vec<Ref>,
    /// The class and position of an object that it controls, not long ago.
    bearing: Option<(u16, u32)>,
    /// Whether it saw all in the last frame, or `None` before the first update.
    saw_all: Option<bool>,
    allowance: Allowance,
    codebook: Codebook,
    draft: Draft,
    /// The session's say in the next update.
    pub wishes: Wishes,
    /// The update for the last frame, unless the player has gone.
    pub update: Option<Vec<u8>>,
}

#[derive(Default)]
pub(super) struct Wishes {
    pub pace: Pace,
    pub starts_over: bool,
    /// The client is not keeping up, so no more objects enter.
    pub is_congested: bool,
}

/// What the first half of a frame leaves for the second.
#[derive(Default)]
struct Draft {
    /// Whether the player was in the world while the frame ran.
    has_player: bool,
    /// Each with whether the client has held it until now.
    new_ghosts: Vec<(Handle, bool)>,
    dropped_ghosts: Vec<Handle>,
    dropped: Vec<Ref>,
    statuses: Vec<(Ref, Status)>,
    excused: Vec<Handle>,
    /// Objects with events that are in the view, but that the client does not run.
    witnessed: Vec<Ref>,
}

/// What all clients share in a frame.
#[derive(Clone, Copy)]
struct Scene<'a> {
    store: &'a Store,
    layouts: &'a [Layout],
    lanes: &'a [Lane],
    reads: &'a Reads,
    fps: u32,
}

/// What they share once the frame is over.
#[derive(Clone, Copy)]
struct Ending<'a> {
    aftermath: &'a Aftermath,
    tracks: &'a Tracks,
    outputs: &'a [Output],
    /// In a frame that is hashed, the hash of all ordinary objects.
    whole_hash: Option<u64>,
}

pub(super) struct Replicator {
    layouts: Vec<Layout>,
    /// By number, the regions that have clients.
    stages: BTreeMap<u32, Stage>,
}

/// What is kept for the clients of one region.
#[derive(Default)]
struct Stage {
    reads: Reads,
    aftermath: Aftermath,
    tracks: Tracks,
    /// How many uses of tracks there were after the last frame.
    ghosts: usize,
    /// Those that no thread is using.
    marks: Mutex<Vec<Marks>>,
}

impl Replica {
    pub fn new(name: Str, is_spectator: bool, bytes_per_second: u32, fps: u32) -> Replica {
        Replica {
            name,
            place: Place::main(),
            is_entering: false,
            is_spectator,
            held: Vec::new(),
            is_complete: false,
            leaving: Vec::new(),
            has_backlog: false,
            ghosts: Vec::new(),
            former_ghosts: Vec::new(),
            statuses: BTreeMap::new(),
            controls: Vec::new(),
            bearing: None,
            saw_all: None,
            allowance: Allowance::new(bytes_per_second, bytes_per_second / 10, fps),
            codebook: Codebook::new(fps),
            draft: Draft::default(),
            wishes: Wishes::default(),
            update: None,
        }
    }

    /// Starts it with no bytes saved up.
    pub fn without_savings(mut self) -> Replica {
        self.allowance.empty();
        self
    }

    /// Starts afresh if its player is in another region now.
    pub fn follow(&mut self, world: &Simulation) {
        let place = world.player(&self.name).map(|(_, store)| &store.rules.place);
        if let Some(place) = place.filter(|&place| *place != self.place) {
            let old = std::mem::replace(self, Replica::new(self.name.clone(), self.is_spectator, 0, world.fps()));
            (self.place, self.is_entering, self.allowance) = (place.clone(), true, old.allowance);
            // So that it hears the events of its first frame there.
            self.has_backlog = true;
        }
    }

    /// How many ghosts the client has.
    pub fn ghosts(&self) -> usize {
        self.ghosts.len()
    }
}

impl Replicator {
    pub fn new(world: &Simulation) -> Replicator {
        Replicator { layouts: Layout::all(world.program().schema()), stages: BTreeMap::new() }
    }

    /// Runs a frame, and leaves each replica its update. A replica takes part in every frame from its first.
    pub fn step(
        &mut self,
        world: &mut Simulation,
        inputs: &[Input],
        replicas: &mut [&mut Replica],
    ) -> Result<(), Stopped> {
        let (Replicator { layouts, stages }, fps) = (self, world.fps());
        replicas.sort_by_key(|replica| replica.place.number);
        let by_region = replicas.chunk_by_mut(|a, b| a.place.number == b.place.number);
        let mut audiences = BTreeMap::from_iter(by_region.map(|replicas| (replicas[0].place.number, replicas)));
        stages.retain(|number, _| audiences.contains_key(number));
        for Region { store, .. } in world.regions_mut() {
            let number = store.rules.place.number;
            match audiences.get_mut(&number) {
                Some(replicas) => stages.entry(number).or_default().prepare(store, replicas),
                None => store.journal = None,
            }
        }
        world.step_in_halves(inputs, |store, engine| {
            let number = &store.rules.place.number;
            if let Some((stage, replicas)) = stages.get_mut(number).zip(audiences.get_mut(number)) {
                stage.find_needs(store, engine, (layouts, fps), replicas);
            }
        })?;
        for Region { store, engine, .. } in world.regions_mut() {
            let number = &store.rules.place.number;
            if let Some((stage, replicas)) = stages.get_mut(number).zip(audiences.get_mut(number)) {
                stage.write_updates(store, engine, (layouts, fps), replicas);
            }
        }
        Ok(())
    }
}

impl Stage {
    fn prepare(&mut self, store: &mut Store, replicas: &mut [&mut Replica]) {
        store.journal.get_or_insert_default();
        // Objects that read the same others lie together, so clients in this order find much of theirs in the cache.
        if store.frame.is_multiple_of(FRAMES_BETWEEN_BEARINGS) {
            let place = |id| store.directory.find(id).map(|it| (it.class, store.directory.position(it) as u32));
            for Replica { controls, bearing, .. } in replicas.iter_mut().map(|replica| &mut **replica) {
                *bearing = controls.iter().filter(|id| store.rules.is_ordinary(id.class())).find_map(|&id| place(id));
            }
        }
        replicas.sort_by_cached_key(|replica| replica.bearing);
        // A replica that has come has no ghosts, so it cannot hide one that has gone.
        let have_any_gone = self.ghosts != count_users(replicas);
        for replica in &mut *replicas {
            replica.former_ghosts.drain(..).for_each(|handle| _ = self.tracks.release(handle));
        }
        if have_any_gone {
            self.tracks.recount(replicas.iter().flat_map(|replica| &replica.ghosts).map(|&(handle, _)| handle));
        }
    }

    fn find_needs(
        &mut self,
        store: &mut Store,
        engine: &mut Engine,
        (layouts, fps): (&[Layout], u32),
        replicas: &mut [&mut Replica],
    ) {
        let Stage { reads, tracks, marks, .. } = self;
        reads.index(store, engine, replicas.iter().any(|replica| replica.is_complete));
        let (lanes, _, threads) = engine.lend();
        let scene = Scene { store, layouts, lanes, reads, fps };
        for_each(
            replicas,
            marks,
            store,
            threads,
            |replica, distance| replica.prefetch_for_needs(distance, scene),
            |replica, marks| replica.find_needs(scene, marks),
        );
        for Draft { dropped, dropped_ghosts, .. } in replicas.iter_mut().map(|replica| &mut replica.draft) {
            dropped.extend(dropped_ghosts.drain(..).map(|handle| tracks.release(handle)));
        }
        tracks.correct(store, reads, layouts, threads);
        let new_ghosts = replicas.iter().flat_map(|replica| &replica.draft.new_ghosts);
        tracks.add(new_ghosts.map(|&(handle, _)| handle), store, layouts);
    }

    fn write_updates(
        &mut self,
        store: &mut Store,
        engine: &mut Engine,
        (layouts, fps): (&[Layout], u32),
        replicas: &mut [&mut Replica],
    ) {
        let Stage { reads, aftermath, tracks, ghosts, marks } = self;
        let (lanes, outputs, threads) = engine.lend();
        aftermath.index(store, outputs);
        let whole_hash = store.frame.is_multiple_of(hash_interval(fps)).then(|| {
            store.hash();
            hash_of(store, ordinary(store).map(Ref::handle))
        });
        let (scene, ending) =
            (Scene { store, layouts, lanes, reads, fps }, Ending { aftermath, tracks, outputs, whole_hash });
        for_each(
            replicas,
            marks,
            store,
            threads,
            |replica, distance| replica.prefetch_for_update(distance, scene, ending),
            |replica, marks| replica.write_update(scene, ending, marks),
        );
        store.players.forget_relinked();
        *ghosts = count_users(replicas);
    }
}

fn count_users(replicas: &[&mut Replica]) -> usize {
    replicas.iter().map(|it| it.ghosts.len() + it.former_ghosts.len() + it.draft.new_ghosts.len()).sum()
}

/// Before its turn, each replica is given to `look_ahead` for what lies one pointer away, and then for two.
fn for_each(
    replicas: &mut [&mut Replica],
    spare_marks: &Mutex<Vec<Marks>>,
    store: &Store,
    threads: &mut Threads,
    look_ahead: impl Fn(&Replica, usize) + Sync,
    work: impl Fn(&mut Replica, &mut Marks) + Sync,
) {
    let spare_marks = || spare_marks.lock().unwrap_or_else(PoisonError::into_inner);
    threads.for_each(replicas.chunks_mut(REPLICAS_PER_JOB).collect(), |replicas| {
        let mut marks = spare_marks().pop().unwrap_or_default();
        marks.fit(&store.directory);
        for turn in 0..replicas.len() + 3 {
            let at = |distance| turn.checked_sub(distance).filter(|&place| place < replicas.len());
            at(0).into_iter().for_each(|place| prefetch(&*replicas[place]));
            (1..=2).for_each(|distance| at(distance).into_iter().for_each(|it| look_ahead(replicas[it], distance)));
            if let Some(place) = at(3) {
                marks.clear();
                work(replicas[place], &mut marks);
            }
        }
        spare_marks().push(marks);
    });
}

/// Every ordinary object that is alive or has just ended.
fn ordinary(store: &Store) -> impl Iterator<Item = Ref> {
    store.directory.all().filter(|id| store.rules.is_ordinary(id.class()))
}

fn hash_of(store: &Store, handles: impl Iterator<Item = Handle>) -> u64 {
    handles.map(|handle| store.hash_of(handle)).fold(0, u64::wrapping_add)
}
