//! Founds a world and reads it, without being a node.
//!
//! Each function takes a closure that carries out one operation and waits for its answer. The closure also decides
//! when to give up, by giving an error, and should pause after an operation that has failed.

use std::fmt;
use std::sync::Arc;

use super::checkpoint::{Download, Upload};
use super::history::{Batch, Origin, Recipe, Start, replay};
use super::io::Task;
use super::log::{Appender, Tail, Trouble};
use super::registry::Filing;
use super::{Answer, Charter, Log, NodeId, Operation, Registry};
use crate::packed::Packed;
use crate::persist::Recorder;
use crate::program::Program;
use crate::settings::Options;
use crate::simulation::Simulation;
use crate::step::with_deep_stack;

/// How often an export starts over when the owner trims the log under it.
const ATTEMPTS: usize = 5;

type Store<'a> = &'a mut dyn FnMut(Operation) -> Result<Answer, String>;

/// Why a world cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StoreError {
    /// The closure gave up, with these words.
    Unreachable(String),
    /// The world runs another program. The text names both.
    OtherProgram(String),
    /// What is stored cannot be used, for this reason.
    Unusable(String),
}

impl fmt::Display for StoreError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StoreError::Unreachable(cause) | StoreError::Unusable(cause) => out.write_str(cause),
            StoreError::OtherProgram(detail) => write!(out, "the cluster runs a different program: {detail}"),
        }
    }
}

impl std::error::Error for StoreError {}

impl Charter {
    /// Checks that this is the world's program.
    pub fn check(&self, program: &Program) -> Result<(), StoreError> {
        let (theirs, ours) = (self.fingerprint, program.fingerprint());
        if theirs == ours {
            return Ok(());
        }
        let (their_name, our_name) = (&self.program, program.name());
        let detail = format!(
            "it has `{their_name}` with the fingerprint {theirs:032x}, and this is `{our_name}` with {ours:032x}"
        );
        Err(StoreError::OtherProgram(detail))
    }
}

fn carry_out<T: Task>(store: Store<'_>, task: &mut T, is_done: impl Fn(&T) -> bool) -> Result<(), StoreError> {
    while let Some(operation) = task.operation().filter(|_| !is_done(task)) {
        task.take(store(operation).map_err(StoreError::Unreachable)?);
    }
    Ok(())
}

/// Gives nothing if the log was trimmed meanwhile.
fn read<T: Packed>(store: Store<'_>, log: Log) -> Result<Option<Tail<T>>, StoreError> {
    let mut tail = Tail::new(log);
    carry_out(store, &mut tail, |tail| tail.is_at_end)?;
    match tail.trouble {
        Some(Trouble::Unreadable(error)) => {
            let name = if log == Log::Registry { "the world's registry" } else { "the region's log" };
            Err(StoreError::Unusable(format!("{name} {error}")))
        }
        Some(Trouble::Overtaken) => Ok(None),
        None => Ok(Some(tail)),
    }
}

/// Reads the registry, unless no world has been founded, as far as the store's copy knows.
pub fn open(store: Store<'_>) -> Result<Option<Registry>, StoreError> {
    for _ in 0..ATTEMPTS {
        if let Some(tail) = read::<Filing>(store, Log::Registry)?.filter(|tail| tail.start == 0) {
            return Ok(Registry::from_tail(tail));
        }
    }
    Err(StoreError::Unusable("a part of the registry is missing".into()))
}

/// Stores a world that has just been started or loaded, unless another has been founded first. Gives the registry of
/// whichever it is, and whether that is this one. `id` and `secret` are random; see [`Charter`].
pub fn found(
    store: Store<'_>,
    world: Simulation,
    (id, secret, annex): (u64, u128, Vec<u8>),
    piece_bytes: usize,
) -> Result<(Registry, bool), StoreError> {
    let (program, fingerprint) = (world.program().name().into(), world.program().fingerprint());
    let charter = Charter { id, program, fingerprint, settings: world.settings().clone(), secret, annex };
    let mut filing = Filing { charter: Some(charter), regions: Vec::new() };
    for region in world.into_regions() {
        let place = region.place().expect("these are open").clone();
        let snapshot = region.save().map_err(|stopped| StoreError::Unusable(stopped.to_string()))?;
        let mut upload = Upload::new(place.number, Arc::new(snapshot), piece_bytes);
        carry_out(store, &mut Some(Operation::Create(place.number)), |_| false)?;
        carry_out(store, &mut upload, |_| false)?;
        filing.regions.push((place, Origin::Saved { pointer: upload.pointer().expect("the upload is over") }));
    }
    // The first whole filing founds the world, so a founder that dies halfway leaves nothing that counts.
    loop {
        let Some(tail) = read::<Filing>(store, Log::Registry)?.filter(|tail| tail.start == 0) else { continue };
        let mut appender = Appender::after(Log::Registry, tail.last, NodeId(id));
        if let Some(registry) = Registry::from_tail(tail) {
            let is_own = registry.charter().id == id;
            return Ok((registry, is_own));
        }
        appender.begin(&filing, piece_bytes);
        carry_out(store, &mut appender, |_| false)?;
    }
}

/// A region as its checkpoint and its log have it. Every hash in the log has been checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct Export {
    /// The bytes of a replay.
    pub recording: Vec<u8>,
    /// The frame of the checkpoint.
    pub first_frame: u64,
    /// The region after the last frame.
    pub world: Simulation,
    /// How many owners those frames had.
    pub owners: usize,
}

/// Replays the region with this number from its last checkpoint.
pub fn export(
    store: Store<'_>,
    program: &'static Program,
    registry: &Registry,
    region: u32,
    options: Options,
) -> Result<Export, StoreError> {
    registry.charter().check(program)?;
    let unusable = |cause: &str| StoreError::Unusable(cause.into());
    let (place, founded) = registry.get(region).ok_or_else(|| unusable("there is no such region"))?;
    for _ in 0..ATTEMPTS {
        let Some(mut tail) = read::<Batch>(store, Log::Frames(region))? else { continue };
        let checkpoint = tail.choose_checkpoint(*founded);
        let start = match checkpoint.origin {
            _ if tail.start > checkpoint.after => continue,
            Origin::Empty { frame } => Start::Empty { frame },
            Origin::Saved { pointer } => {
                let mut download = Download::new(region, pointer);
                carry_out(store, &mut download, |_| false)?;
                let Some(snapshot) = download.finish() else { continue };
                Start::Snapshot(Arc::new(snapshot))
            }
        };
        let owners = tail.batches.chunk_by(|(_, one), (_, next)| one.epoch == next.epoch).count();
        let frames = Vec::from_iter(tail.batches.into_iter().flat_map(|(_, batch)| batch.frames));
        let recipe = Recipe { program, settings: registry.charter().settings.clone(), options };
        let record = || {
            let mut world = recipe.load(place, &start)?;
            let first_frame = world.frame();
            let mut recorder = Recorder::from_state(&mut world).map_err(|stopped| stopped.to_string())?;
            replay(&mut world, &frames, |world, inputs| recorder.record(world, inputs))?;
            Ok(Export { recording: recorder.finish(), first_frame, world, owners })
        };
        return with_deep_stack(recipe.settings.limits.depth, record).map_err(StoreError::Unusable);
    }
    Err(unusable("its checkpoint or a part of its log is missing"))
}
