//! The running object's link to the world.
//!
//! Operations that take values are functions with the context last, so that their arguments may use it too.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use elsa::FrozenVec;
use nsl_std::{Budget, Error, Str, Stream};

use super::trap::{Reason, Unwinding};
use super::{Environment, Lane, Raised, Trap};
use crate::id::{Family, LAST_FRAME, Ref};
use crate::object::{Header, NEVER};
use crate::output::{Cause, Fault, Output, OutputKind};

/// The running object: its mailbox, random stream and budget, and all that it sends and makes.
pub struct Cx<'frame> {
    pub(super) budget: Budget,
    pub(super) frame: u64,
    pub(super) running: Ref,
    pub(super) step_limit: u64,
    /// Whether this is a client, or a server that logs reads.
    pub(super) is_replicated: bool,
    /// The running object's is at `place`.
    pub(super) headers: &'frame mut [Header],
    pub(super) place: usize,
    /// Once it has made an object in this frame: their family, and the place of the first in the lane.
    pub(super) children: Option<(Family, usize)>,
    /// On a client, the first object that it needed and could not have, or `null`.
    pub(super) lacked: Ref,
    pub(super) environment: &'frame Environment<'frame>,
    pub(super) lane: &'frame mut Lane,
    /// Only grows, so that a view can be read while the context changes.
    pub(super) newborn_views: &'frame FrozenVec<Box<dyn Any>>,
}

/// How many more calls may nest.
#[derive(Clone, Copy, Debug)]
pub struct Depth(u32);

impl Depth {
    /// The depth inside a call that is being resumed.
    #[inline(always)]
    pub fn resumed(self) -> Depth {
        Depth(self.0.saturating_sub(1))
    }
}

impl Cx<'_> {
    /// Counts a call, and gives the depth inside it.
    #[inline(always)]
    pub fn enter(&mut self, depth: Depth) -> Result<Depth, Raised> {
        if self.budget.step().is_err() {
            return Err(Raised::StepLimit);
        }
        depth.0.checked_sub(1).map(Depth).ok_or(Raised::DepthLimit)
    }

    /// The running object.
    #[inline(always)]
    pub fn running(&self) -> Ref {
        self.running
    }

    /// `frame()`.
    #[inline(always)]
    pub fn frame(&self) -> i64 {
        self.frame as i64
    }

    /// `region()`.
    pub fn region(&self) -> Str {
        self.environment.rules.place.name.clone()
    }

    /// Prepares `yield frames`. A plain `yield` needs no preparation.
    #[inline]
    pub fn sleep(&mut self, frames: i64) -> Result<(), Error> {
        if frames < 1 {
            return Err(Error::BadArgument);
        }
        self.wake_after(frames as u64);
        Ok(())
    }

    #[inline]
    pub(super) fn wake_after(&mut self, frames: u64) {
        let wake = self.frame + frames;
        self.header().wake = if wake > LAST_FRAME { NEVER } else { wake };
    }

    #[inline(always)]
    pub(super) fn header(&mut self) -> &mut Header {
        &mut self.headers[self.place]
    }

    #[inline]
    pub(super) fn stream(&mut self) -> &mut Stream {
        self.headers[self.place].stream_mut(self.running)
    }

    #[inline]
    pub(crate) fn full_depth(&self) -> Depth {
        Depth(self.environment.rules.limits.depth)
    }

    pub(super) fn output(&mut self, kind: OutputKind) {
        self.lane.outputs.push(Output { by: self.running, to: None, kind });
    }

    /// The report for a trap that reached the top of the stack, unless it is no fault of the running object.
    pub(crate) fn fault(&self, trap: Trap) -> Option<Fault> {
        let rules = self.environment.rules;
        let Unwinding { reason, stack } = trap.open();
        let cause = match reason {
            Reason::Quit | Reason::ObjectLimit | Reason::Lacking => return None,
            Reason::Thrown(exception) => Cause::Exception(rules.describe(&exception)),
            Reason::Assertion(message) => Cause::Assertion(message.map(|text| text.to_string())),
            Reason::NativePanic(message) => Cause::NativePanic(message),
            Reason::StepLimit if self.frame == 0 => Cause::StepLimit(rules.limits.steps_in_frame_zero()),
            Reason::StepLimit => Cause::StepLimit(rules.limits.steps),
            Reason::DepthLimit => Cause::DepthLimit(rules.limits.depth),
            Reason::SizeLimit => Cause::SizeLimit(rules.limits.size),
        };
        let class = rules.class_names.get(usize::from(self.running.class())).copied();
        Some(Fault { frame: self.frame, object: self.running, class, cause, stack })
    }
}

/// The built-ins take a budget; this lets generated code hand them the context.
impl Deref for Cx<'_> {
    type Target = Budget;

    #[inline(always)]
    fn deref(&self) -> &Budget {
        &self.budget
    }
}

impl DerefMut for Cx<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Budget {
        &mut self.budget
    }
}
