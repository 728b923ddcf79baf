//! Makes a region's checkpoints, and trims what they cover.
//!
//! Saving a large world would stall its frames. So another thread makes the snapshot, from the last one and the log.

use std::mem::replace;
use std::sync::Arc;
use std::time::Duration;

use super::Context;
use crate::cluster::backend::Product;
use crate::cluster::checkpoint::Upload;
use crate::cluster::history::{Batch, Checkpoint, Frame, History, Origin, Start};
use crate::cluster::io::{Call, Io};
use crate::cluster::{Log, Notice, Operation, Token};
use crate::raw::Place;
use crate::simulation::Simulation;

/// A world within both bounds is saved on the spot, which costs far less than running its frames again.
const SMALL_OBJECTS: usize = 2_000;
const SMALL_BYTES: usize = 256 << 10;
/// A checkpoint is due early once the inputs since the last take this much.
const MOST_LOGGED_BYTES: usize = 64 << 20;
/// Replays that are slower than the region would leave ever more behind. At this many intervals, it is saved on the spot.
const MOST_INTERVALS: u32 = 3;
/// After a takeover, the node has enough to do.
const SETTLING: Duration = Duration::from_secs(1);

enum Stage {
    Resting,
    /// If it is not over by this time, it is slower than the region.
    Replaying(Token, Duration),
    Made(Vec<u8>),
    Uploading(Upload, Call),
    Uploaded(Checkpoint),
    /// The pointer to it is being appended.
    Pointing,
}

pub(super) struct Keeper {
    history: History,
    logged_bytes: usize,
    stage: Stage,
    /// The frame of the checkpoint in hand, and the sequence number of that frame's batch once it is in the log.
    frame: u64,
    after: Option<u64>,
    not_before: Duration,
    was_too_slow: bool,
}

fn bytes_of(frames: &[Frame]) -> usize {
    frames.iter().map(|frame| frame.inputs.len()).sum()
}

impl Keeper {
    pub fn new(history: History, now: Duration) -> Keeper {
        let logged_bytes = bytes_of(&history.frames);
        let (stage, not_before) = (Stage::Resting, now + SETTLING);
        Keeper { history, logged_bytes, stage, frame: 0, after: None, not_before, was_too_slow: false }
    }

    /// Begins a checkpoint of the world, if one is due. `newest` are about to be appended, and lead to that world.
    pub fn consider(&mut self, io: &mut Io, context: &Context<'_>, world: &Simulation, newest: &[Frame]) {
        let age = Duration::from_secs((self.history.frames.len() + newest.len()) as u64) / world.fps();
        let is_due = age >= context.checkpoint_interval || self.logged_bytes > MOST_LOGGED_BYTES;
        if !is_due || !matches!(self.stage, Stage::Resting) || io.now < self.not_before {
            return;
        }
        (self.frame, self.after, self.not_before) = (world.frame(), None, io.now + context.checkpoint_interval / 2);
        let was_small = !matches!(&self.history.start, Start::Snapshot(bytes) if bytes.len() > SMALL_BYTES);
        let is_small = was_small && world.population() <= SMALL_OBJECTS;
        let place = world.place().expect("a node's worlds are open").clone();
        if is_small || self.was_too_slow && age >= context.checkpoint_interval * MOST_INTERVALS {
            if !is_small {
                let cause = format!("{age:.0?} of frames wait to be replayed, so the region stands still to be saved");
                io.notify(Notice::CheckpointFailed { region: place.name, cause });
            }
            self.stage = world.save().map_or(Stage::Resting, Stage::Made);
            return;
        }
        let (mut recipe, mut history) = (context.recipe.clone(), self.history.clone());
        history.frames.extend_from_slice(newest);
        recipe.options.threads = recipe.options.threads.div_ceil(2);
        let job = io.work(move || {
            recipe.rebuild(&place, &history)?.save().map(Product::Snapshot).map_err(|stopped| stopped.to_string())
        });
        self.stage = Stage::Replaying(job, io.now + age);
    }

    /// For the next batch to point to.
    pub fn take_checkpoint(&mut self) -> Option<Checkpoint> {
        let Stage::Uploaded(checkpoint) = self.stage else { return None };
        self.stage = Stage::Pointing;
        Some(checkpoint)
    }

    pub fn commit(&mut self, io: &mut Io, place: &Place, batch: Batch, sequence: u64) {
        self.after.get_or_insert(sequence);
        self.logged_bytes += bytes_of(&batch.frames);
        self.history.frames.extend(batch.frames);
        if let Some(Checkpoint { after, origin: Origin::Saved { pointer } }) = batch.checkpoint {
            // If either fails, the next checkpoint makes up for it.
            io.store(Operation::Trim { log: Log::Frames(place.number), before: after + 1 });
            io.store(Operation::Trim { log: Log::Checkpoints(place.number), before: pointer.first });
            io.notify(Notice::Checkpoint { region: place.name.clone(), frame: self.frame, bytes: pointer.length });
            self.stage = Stage::Resting;
        }
    }

    pub fn update(&mut self, io: &mut Io, place: &Place) {
        if let Stage::Replaying(token, deadline) = self.stage {
            self.was_too_slow = io.now > deadline;
            match io.outcomes.remove(&token) {
                Some(Ok(Product::Snapshot(snapshot))) => self.stage = Stage::Made(snapshot),
                Some(Err(cause)) => {
                    io.notify(Notice::CheckpointFailed { region: place.name.clone(), cause });
                    self.stage = Stage::Resting;
                }
                _ => {}
            }
        }
        let Some(after) = self.after else { return };
        self.stage = match replace(&mut self.stage, Stage::Resting) {
            Stage::Made(snapshot) => {
                let snapshot = Arc::new(snapshot);
                self.history.start = Start::Snapshot(Arc::clone(&snapshot));
                self.history.frames.retain(|frame| frame.number > self.frame);
                self.logged_bytes = bytes_of(&self.history.frames);
                Stage::Uploading(Upload::new(place.number, snapshot, io.piece_bytes), Call::default())
            }
            stage => stage,
        };
        if let Stage::Uploading(upload, call) = &mut self.stage {
            call.drive(io, upload);
            if let Some(pointer) = upload.pointer() {
                self.stage = Stage::Uploaded(Checkpoint { after, origin: Origin::Saved { pointer } });
            }
        }
    }
}
