//! The frame in which objects run, from which their contexts are made.

use std::sync::atomic::AtomicIsize;

use elsa::FrozenVec;
use nsl_std::Budget;

use super::{Cx, Horizon, Lane, Rules};
use crate::id::Ref;
use crate::object::{Directory, Header};

/// What all running objects share in one frame.
pub(crate) struct Environment<'frame> {
    pub frame: u64,
    pub rules: &'frame Rules,
    pub directory: &'frame Directory,
    /// Set on a client, which has only a part of the world.
    pub horizon: Option<&'frame Horizon>,
    /// How many more objects may be made. Below 0, the world stops.
    pub(super) room: AtomicIsize,
    /// Whether what the code does is thrown away, so that its births must leave no trace.
    pub(super) is_query: bool,
}

impl<'frame> Environment<'frame> {
    pub fn for_frame(frame: u64, rules: &'frame Rules, directory: &'frame Directory) -> Self {
        let room = (rules.limits.objects as usize).saturating_sub(directory.alive());
        Environment {
            frame,
            rules,
            directory,
            horizon: None,
            room: isize::try_from(room).unwrap_or(isize::MAX).into(),
            is_query: false,
        }
    }

    /// For a read-only method that the host calls after `frame`. It runs as it would in the next one.
    pub fn for_query(frame: u64, rules: &'frame Rules, directory: &'frame Directory) -> Self {
        Environment { frame: frame + 1, rules, directory, horizon: None, room: isize::MAX.into(), is_query: true }
    }

    pub fn within(self, horizon: Option<&'frame Horizon>) -> Self {
        Environment { horizon, ..self }
    }

    /// Whether the frame's births stayed within the limit on objects.
    pub fn had_room(self) -> bool {
        self.room.into_inner() >= 0
    }

    /// Runs `body` with a context for code that is no object's own frame.
    pub fn with_context<T>(&self, lane: &mut Lane, body: impl FnOnce(&mut Cx<'_>) -> T) -> T {
        self.with_headers(&mut [Header::default()], lane, body)
    }

    /// Runs `body` with a context whose running object is yet to be chosen among these.
    pub fn with_headers<T>(&self, headers: &mut [Header], lane: &mut Lane, body: impl FnOnce(&mut Cx<'_>) -> T) -> T {
        let limits = self.rules.limits;
        body(&mut Cx {
            budget: Budget::new(limits.steps_in_frame_zero(), limits.size),
            frame: self.frame,
            running: Ref::NULL,
            step_limit: limits.steps,
            is_replicated: self.horizon.is_some() || lane.reads.is_on(),
            headers,
            place: 0,
            children: None,
            lacked: Ref::NULL,
            environment: self,
            lane,
            newborn_views: &FrozenVec::new(),
        })
    }
}
