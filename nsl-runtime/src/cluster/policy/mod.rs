//! Says when a region should move, and where. The node adds the waiting that stops it from bouncing.

mod locality;
mod prefixes;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

pub use self::locality::Locality;
pub use self::prefixes::PrefixTable;
use super::{NodeId, NodeStatus, RegionStatus};

/// Loads are in thousandths of a node's time. From this one on, its frames are near their budget.
const HIGH_LOAD: u32 = 750;
/// A move must lower the higher of the two nodes' loads by this much.
const LOAD_MARGIN: u32 = 100;

/// Decides where a region should be. Its node asks once a second.
pub trait Policy: Send {
    /// One of the other nodes, if the region should move there.
    fn propose(&mut self, situation: &Situation<'_>) -> Option<NodeId>;

    /// Whether clients are to measure their round trip to each node.
    fn needs_round_trips(&self) -> bool {
        false
    }

    /// Whether nodes are far apart, so that a region's log should follow its owner.
    fn counts_distance(&self) -> bool {
        false
    }
}

/// What a policy knows.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// The node that has the region.
    pub here: &'a NodeStatus,
    /// The region.
    pub region: &'a RegionStatus,
    /// The nodes that could take it.
    pub others: &'a [&'a NodeStatus],
    /// Its connected players.
    pub players: &'a [PlayerView<'a>],
}

/// Where a player is.
#[derive(Clone, Copy, Debug)]
pub struct PlayerView<'a> {
    /// The address that it connects from.
    pub address: Option<IpAddr>,
    /// What its client claims to have measured.
    pub round_trips: &'a BTreeMap<NodeId, Duration>,
}

/// The operator's commands: to move a region, and to drain a node.
#[derive(Default)]
pub(super) struct Explicit {
    wishes: BTreeMap<u32, NodeId>,
    /// The regions that it has given to each node in this round, which that node's status does not show yet.
    given: BTreeMap<NodeId, usize>,
}

impl Explicit {
    pub fn wish(&mut self, region: u32, to: NodeId) {
        self.wishes.insert(region, to);
    }

    pub fn has_wishes(&self) -> bool {
        !self.wishes.is_empty()
    }

    pub fn forget_wishes(&mut self) {
        *self = Explicit::default();
    }
}

impl Policy for Explicit {
    fn propose(&mut self, &Situation { here, region, others, .. }: &Situation<'_>) -> Option<NodeId> {
        if let Some(wished) = others.iter().find(|other| self.wishes.get(&region.number) == Some(&other.id)) {
            return Some(wished.id);
        }
        let heir = others.iter().filter(|_| here.is_draining).min_by_key(|other| {
            let regions = other.regions.len() + other.preparing.len() + self.given.get(&other.id).unwrap_or(&0);
            (other.load().saturating_add(region.load) >= HIGH_LOAD, regions, other.load())
        })?;
        *self.given.entry(heir.id).or_default() += 1;
        Some(heir.id)
    }
}

/// Relieves a node whose frames are near their budget of the region that evens the load out best.
#[derive(Clone, Copy, Debug, Default)]
pub struct Balance;

impl Policy for Balance {
    fn propose(&mut self, &Situation { here, region, others, .. }: &Situation<'_>) -> Option<NodeId> {
        // The load of one that is taking a region is about to rise.
        let idlest = others.iter().filter(|other| other.preparing.is_empty()).min_by_key(|other| other.load())?;
        let (own, other) = (here.load(), idlest.load());
        let peak_without = |region: &RegionStatus| (own - region.load).max(other.saturating_add(region.load));
        let best = here.regions.iter().min_by_key(|region| peak_without(region))?;
        // Of many small regions, no single one makes much difference.
        let is_gain = peak_without(best).saturating_add(LOAD_MARGIN.min(best.load)) <= own
            && other.saturating_add(best.load).saturating_add(LOAD_MARGIN) <= own;
        (own >= HIGH_LOAD && best.number == region.number && best.load > 0 && is_gain).then_some(idlest.id)
    }
}
