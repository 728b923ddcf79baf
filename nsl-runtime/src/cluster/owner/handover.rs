//! The owner's part in moving a region.

use std::time::Duration;

use super::Owner;
use crate::cluster::directory::{Directory, SILENCE};
use crate::cluster::door::Door;
use crate::cluster::io::Io;
use crate::cluster::message::Message;
use crate::cluster::{NodeId, NodeStatus, Step};

const REMINDER: Duration = Duration::from_millis(250);
/// How long clients get to connect ahead.
const NOTICE: Duration = Duration::from_secs(1);

pub(in crate::cluster) struct Handover {
    pub heir: NodeId,
    phase: Phase,
    next_reminder: Duration,
    /// When the heir was last known to be following.
    last_sign: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Invited,
    Ready,
    /// At this time.
    Announced(Duration),
    /// The next frame is the last.
    Due,
}

impl Handover {
    pub fn hear_ready(&mut self, from: NodeId) {
        if from == self.heir && self.phase == Phase::Invited {
            self.phase = Phase::Ready;
        }
    }

    pub(super) fn ready_heir(&self) -> Option<NodeId> {
        (self.phase != Phase::Invited).then_some(self.heir)
    }

    pub(super) fn heir_to_release_to(&self) -> Option<NodeId> {
        (self.phase == Phase::Due).then_some(self.heir)
    }
}

impl Owner {
    /// Begins to hand the region over, unless it is on its way already.
    pub fn hand_to(&mut self, io: &mut Io, heir: &NodeStatus) {
        if self.is_established && self.is_running() && self.handover.is_none() && heir.id != io.id {
            let now = io.now;
            self.handover = Some(Handover { heir: heir.id, phase: Phase::Invited, next_reminder: now, last_sign: now });
            self.announce(io, Step::Invited(heir.name.clone()));
        }
    }

    pub fn advance_handover(&mut self, io: &mut Io, directory: &Directory, door: &mut Door) {
        let (region, is_running) = (self.place.number, self.is_running());
        let Some(handover) = &mut self.handover else { return };
        if io.now >= handover.next_reminder {
            handover.next_reminder = io.now + REMINDER;
            io.send(handover.heir, Message::Follow { region });
        }
        let heir = directory.member(handover.heir);
        if heir.is_some_and(|heir| heir.preparing.contains(&region)) {
            handover.last_sign = io.now;
        }
        let obstacle = match heir {
            _ if !is_running => return,
            None => Some("the other node has gone"),
            Some(heir) if heir.is_draining => Some("the other node is draining"),
            Some(_) if io.now > handover.last_sign + SILENCE => Some("the other node does not load it"),
            Some(_) => None,
        };
        if let Some(obstacle) = obstacle {
            self.handover = None;
            return self.announce(io, Step::CalledOff(obstacle.into()));
        }
        match handover.phase {
            Phase::Ready => {
                handover.phase = Phase::Announced(io.now);
                directory.contact(handover.heir).into_iter().for_each(|heir| door.send_ahead(io, region, heir));
                self.announce(io, Step::Announced);
            }
            Phase::Announced(time) if io.now >= time + NOTICE || door.are_prepared(region) => {
                handover.phase = Phase::Due;
            }
            _ => {}
        }
    }
}
