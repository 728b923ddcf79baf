//! A world that can be put into any frame of a recording.

use std::sync::Arc;
use std::time::{Duration, Instant};

use nsl_runtime::Stopped;
use nsl_runtime::persist::Checkpoint;
use nsl_runtime::raw::Simulation;

use super::recording::Recording;

/// A seek that takes longer than this leaves waypoints.
const LONG_SEEK: Duration = Duration::from_millis(400);
const MOST_WAYPOINTS: usize = 6;

pub struct Cursor {
    pub world: Simulation,
    /// States on the way to recent targets, so that stepping back from there is quick where keyframes are far apart.
    waypoints: Vec<(u64, Arc<Checkpoint>)>,
    /// How long it last took to take on a state.
    restoring: Duration,
}

impl Cursor {
    /// It can undo `history` frames, which is quicker than any seek.
    pub fn new(recording: &Recording, history: usize) -> Cursor {
        let began = Instant::now();
        let world = recording.new_world(history);
        Cursor { world, waypoints: Vec::new(), restoring: began.elapsed() }
    }

    /// The frame must be one that the first pass has reached. Only a world that is not deterministic can stop.
    pub fn seek(&mut self, recording: &Recording, target: u64) -> Result<&mut Simulation, Stopped> {
        let back = self.world.frame().checked_sub(target).and_then(|frames| usize::try_from(frames).ok());
        if !self.world.is_stopped() && back.is_some_and(|frames| self.world.rewind(frames).is_ok()) {
            return Ok(&mut self.world);
        }
        if let Some((_, state)) = self.better_start(recording, target) {
            let began = Instant::now();
            self.world.restore(&state);
            self.restoring = began.elapsed();
        }
        while self.world.frame() < target {
            let frame = self.world.frame();
            let is_long = recording.index().keyframes.cost_between(frame, target) > LONG_SEEK.max(self.restoring * 2);
            let stop = if is_long { frame + (target - frame).div_ceil(2) } else { target };
            while self.world.frame() < stop {
                recording.advance(&mut self.world, stop)?;
            }
            if stop < target {
                self.leave_waypoint(target)?;
            }
        }
        Ok(&mut self.world)
    }

    /// The target itself if a seek gets there within `patience`, or else an earlier frame that is quick to reach.
    pub fn within_reach(&self, recording: &Recording, target: u64, patience: Duration) -> u64 {
        let start = self.better_start(recording, target).map_or(self.world.frame(), |(frame, _)| frame);
        let is_near = recording.index().keyframes.cost_between(start, target) <= patience;
        if is_near { target } else { target.min(start + 1) }
    }

    /// A state from which the target is sooner reached than from the present one.
    fn better_start(&self, recording: &Recording, target: u64) -> Option<(u64, Arc<Checkpoint>)> {
        let (keyframes, present) = (&recording.index().keyframes, self.world.frame());
        let keyframe = keyframes.at(target);
        let waypoints = self.waypoints.iter().map(|(frame, state)| (*frame, state));
        let starts = waypoints.filter(|&(frame, _)| frame <= target).chain([(keyframe.frame, &keyframe.state)]);
        let (frame, state) = starts.max_by_key(|&(frame, _)| frame)?;
        let is_better =
            present > target || self.world.is_stopped() || keyframes.cost_between(present, frame) > self.restoring;
        is_better.then(|| (frame, Arc::clone(state)))
    }

    fn leave_waypoint(&mut self, target: u64) -> Result<(), Stopped> {
        self.waypoints.sort_by_key(|&(frame, _)| (frame > target, frame.abs_diff(target)));
        self.waypoints.truncate(MOST_WAYPOINTS - 1);
        self.waypoints.push((self.world.frame(), Arc::new(self.world.checkpoint()?)));
        Ok(())
    }
}
