//! Who is alive and who runs what, as far as one node has heard.

use std::collections::BTreeMap;
use std::time::Duration;

use super::io::Io;
use super::{NodeId, NodeStatus, Notice};
use crate::net::directions::Contact;

/// Between two statuses of a node.
pub(super) const HEARTBEAT: Duration = Duration::from_millis(500);
/// A node that has said nothing for this long is taken for dead.
pub const SILENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub node: NodeId,
    pub epoch: u64,
    heard: Duration,
}

#[derive(Default)]
pub(super) struct Directory {
    members: BTreeMap<NodeId, (NodeStatus, Duration)>,
    claims: BTreeMap<u32, Claim>,
    /// When this node last heard its own status come back, and from when on its ears can be trusted.
    echo: Option<(Duration, Duration)>,
    /// The latest frame of any region.
    pub frame: u64,
    /// Counts the nodes that have come and gone.
    pub changes: u64,
}

impl Directory {
    pub fn hear(&mut self, io: &mut Io, status: NodeStatus) {
        let known = self.members.get(&status.id).map(|(known, _)| known.serial);
        if known.is_some_and(|serial| serial > status.serial) {
            return;
        } else if status.is_gone {
            self.claims.retain(|_, claim| claim.node != status.id);
            return self.remove(io, status.id);
        }
        for region in &status.regions {
            self.note_claim(region.number, status.id, region.epoch, io.now);
            self.frame = self.frame.max(region.frame);
        }
        if known.is_none() {
            self.changes += 1;
            io.notify(Notice::Node { name: status.name.clone(), is_up: true });
        }
        self.members.insert(status.id, (status, io.now));
    }

    pub fn note_claim(&mut self, region: u32, node: NodeId, epoch: u64, now: Duration) {
        if self.claims.get(&region).is_none_or(|claim| claim.epoch <= epoch) {
            self.claims.insert(region, Claim { node, epoch, heard: now });
        }
    }

    /// A node that was cut off or paused has heard nothing, and must not conclude that the others are dead.
    pub fn hear_echo(&mut self, now: Duration) {
        let trusted_from = match self.echo {
            None => now + 2 * HEARTBEAT,
            Some((last, _)) if now > last + 3 * HEARTBEAT => now + SILENCE,
            Some((_, trusted_from)) => trusted_from,
        };
        self.echo = Some((now, trusted_from));
    }

    /// Whether it would have heard from every node that is alive.
    pub fn is_settled(&self, now: Duration) -> bool {
        self.echo.is_some_and(|(last, trusted_from)| now >= trusted_from && now <= last + 3 * HEARTBEAT)
    }

    pub fn expire(&mut self, io: &mut Io) {
        let now = io.now;
        self.claims.retain(|_, claim| now <= claim.heard + SILENCE);
        let silent = self.members.iter().filter(|(_, (_, heard))| now > *heard + SILENCE).map(|(&id, _)| id);
        Vec::from_iter(silent).into_iter().for_each(|id| self.remove(io, id));
    }

    fn remove(&mut self, io: &mut Io, id: NodeId) {
        io.post.forget(id);
        if let Some((status, _)) = self.members.remove(&id) {
            self.changes += 1;
            io.notify(Notice::Node { name: status.name, is_up: false });
        }
    }

    pub fn claim(&self, region: u32) -> Option<Claim> {
        self.claims.get(&region).copied()
    }

    pub fn member(&self, id: NodeId) -> Option<&NodeStatus> {
        self.members.get(&id).map(|(status, _)| status)
    }

    pub fn members(&self) -> impl Iterator<Item = &NodeStatus> {
        self.members.values().map(|(status, _)| status)
    }

    pub fn contact(&self, node: NodeId) -> Option<Contact> {
        self.member(node).map(|status| Contact { node, addresses: status.addresses.clone() })
    }
}
