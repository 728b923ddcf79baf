//! Loads a region, and keeps up with its log.

use std::sync::Arc;
use std::time::Duration;

use super::backend::Product;
use super::checkpoint::Download;
use super::history::{Batch, Frame, History, Origin, Recipe, Release, Start, replay};
use super::io::{Call, Io};
use super::log::{Tail, Trouble};
use super::{Log, NodeId, Notice, Step, Token};
use crate::raw::Place;
use crate::simulation::Simulation;

/// A log that has not grown for this long has no owner. An owner appends at least four times as often.
const QUIET: Duration = Duration::from_secs(1);
/// An heir that is no faster than the owner never catches up. After this long, the owner stops and waits for it.
const LONGEST_CHASE: Duration = Duration::from_secs(30);
/// It starts over this often before it concludes that a part of the region is missing for good.
const ATTEMPTS: u32 = 8;

enum Stage {
    /// Reading to the end, to find the last checkpoint.
    Scanning,
    Fetching(Download, Call),
    Replaying(Token, History),
    Idle(Box<Simulation>, History),
}

pub(super) struct Follower {
    pub place: Place,
    founded: Origin,
    began: Duration,
    attempts: u32,
    tail: Tail<Batch>,
    reading: Call,
    stage: Stage,
    /// The sequence number after which it needs every record.
    base: u64,
    backlog: Vec<Frame>,
    epoch: u64,
    release: Option<Release>,
    /// The last sequence number that it knows of, and since when.
    growth: (u64, Duration),
    is_quiet: bool,
    pub has_caught_up: bool,
    /// The owner that wants it to take over, and when that last said so.
    pub invitation: Option<(NodeId, Duration)>,
}

/// A region as it is at the end of its log.
pub(super) struct Inheritance {
    pub world: Simulation,
    pub history: History,
    pub last: u64,
    pub epoch: u64,
}

impl Follower {
    pub fn new(io: &mut Io, (place, founded): (Place, Origin)) -> Follower {
        io.notify(Notice::Region { region: place.name.clone(), frame: 0, step: Step::Following });
        Follower {
            tail: Tail::new(Log::Frames(place.number)),
            place,
            founded,
            began: io.now,
            attempts: 1,
            reading: Call::default(),
            stage: Stage::Scanning,
            base: 0,
            backlog: Vec::new(),
            epoch: 0,
            release: None,
            growth: (0, io.now),
            is_quiet: false,
            has_caught_up: false,
            invitation: None,
        }
    }

    pub fn offer(&mut self, sequence: u64, record: &[u8]) {
        if self.tail.last > 0 {
            self.tail.offer(sequence, record);
        }
    }

    pub fn update(&mut self, io: &mut Io, recipe: &Recipe) -> Result<(), String> {
        let has_read = self.reading.collect(io, &mut self.tail);
        if self.growth.0 != self.tail.last {
            (self.growth, self.is_quiet) = ((self.tail.last, io.now), false);
        } else if has_read {
            self.is_quiet = self.tail.is_at_end && io.now >= self.growth.1 + QUIET;
        }
        if let Some(Trouble::Unreadable(error)) = self.tail.trouble {
            return Err(format!("its log {error}"));
        }
        if self.tail.trouble.is_some() || !self.advance(io, recipe)? {
            self.start_over(io)?;
        }
        self.reading.ask(io, &self.tail);
        Ok(())
    }

    /// Whether the last owner has left the region to this node.
    pub fn is_bequeathed_to(&self, node: NodeId) -> bool {
        self.release == Some(Release { heir: Some(node) })
    }

    /// Whether the log shows no sign of an owner.
    pub fn is_vacant(&self) -> bool {
        self.is_quiet || self.release.is_some() || (self.tail.last == 0 && self.tail.is_at_end)
    }

    /// Whether the store refuses it what it needs.
    pub fn is_stuck(&self, now: Duration) -> bool {
        self.reading.is_stuck(now) || matches!(&self.stage, Stage::Fetching(_, call) if call.is_stuck(now))
    }

    pub fn is_current(&self) -> bool {
        matches!(self.stage, Stage::Idle(..))
    }

    /// # Panics
    ///
    /// Unless it [is current](Follower::is_current).
    pub fn inherit(self) -> Inheritance {
        let Stage::Idle(world, history) = self.stage else { panic!("the follower is still replaying") };
        Inheritance { world: *world, history, last: self.tail.last, epoch: self.epoch + 1 }
    }

    /// Gives false if something that it needs has been trimmed.
    fn advance(&mut self, io: &mut Io, recipe: &Recipe) -> Result<bool, String> {
        if matches!(self.stage, Stage::Scanning) && !self.tail.is_at_end {
            return Ok(true);
        }
        let mut start = None;
        if let Stage::Scanning = self.stage {
            let checkpoint = self.tail.choose_checkpoint(self.founded);
            self.base = checkpoint.after;
            match checkpoint.origin {
                Origin::Empty { frame } => start = Some(Start::Empty { frame }),
                Origin::Saved { pointer } => {
                    self.stage = Stage::Fetching(Download::new(self.place.number, pointer), Call::default());
                }
            }
        }
        if self.tail.start > self.base {
            return Ok(false);
        }
        for (_, batch) in self.tail.batches.drain(..) {
            (self.epoch, self.release) = (batch.epoch, batch.release);
            self.backlog.extend(batch.frames);
        }
        if let Stage::Fetching(download, call) = &mut self.stage {
            call.drive(io, download);
        }
        self.stage = match (std::mem::replace(&mut self.stage, Stage::Scanning), start) {
            (_, Some(start)) => self.load(io, recipe, start),
            (Stage::Fetching(download, _), _) if download.is_over() => match download.finish() {
                Some(snapshot) => self.load(io, recipe, Start::Snapshot(Arc::new(snapshot))),
                None => return Ok(false),
            },
            (Stage::Replaying(token, history), _) => match io.outcomes.remove(&token).transpose()? {
                Some(Product::World(world)) => self.replay(io, world, history),
                _ => Stage::Replaying(token, history),
            },
            (Stage::Idle(world, history), _) => self.replay(io, world, history),
            (stage, _) => stage,
        };
        Ok(true)
    }

    fn load(&mut self, io: &mut Io, recipe: &Recipe, start: Start) -> Stage {
        let history = History { start, frames: std::mem::take(&mut self.backlog) };
        let (recipe, place, copy) = (recipe.clone(), self.place.clone(), history.clone());
        Stage::Replaying(io.work(move || Ok(Product::World(recipe.rebuild(&place, &copy)?.into()))), history)
    }

    fn replay(&mut self, io: &mut Io, mut world: Box<Simulation>, mut history: History) -> Stage {
        let is_close = self.backlog.is_empty() && self.tail.is_at_end;
        if !self.has_caught_up && (is_close || io.now > self.began + LONGEST_CHASE) {
            self.has_caught_up = true;
            io.notify(Notice::Region { region: self.place.name.clone(), frame: world.frame(), step: Step::CaughtUp });
        }
        if self.backlog.is_empty() {
            return Stage::Idle(world, history);
        }
        let frames = std::mem::take(&mut self.backlog);
        history.frames.extend_from_slice(&frames);
        let job = move || replay(&mut world, &frames, |_, _| {}).map(|()| Product::World(world));
        Stage::Replaying(io.work(job), history)
    }

    fn start_over(&mut self, io: &mut Io) -> Result<(), String> {
        if self.attempts == ATTEMPTS {
            return Err("its checkpoint or a part of its log is missing".into());
        }
        let fresh = Follower::new(io, (self.place.clone(), self.founded));
        *self = Follower { attempts: self.attempts + 1, invitation: self.invitation, ..fresh };
        Ok(())
    }
}
