//! Which regions a node takes, and which it gives away.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::Node;
use crate::cluster::follower::Follower;
use crate::cluster::policy::Explicit;
use crate::cluster::{NodeId, NodeStatus, Operation, Policy, Situation};

const INTERVAL: Duration = Duration::from_millis(100);
const POLICY_INTERVAL: Duration = Duration::from_secs(1);
/// A node leaves an orphan to each better placed node for this long.
const TURN: Duration = Duration::from_millis(1500);
/// How long it leaves a region alone that it could not load or run.
const SHUNNING: Duration = Duration::from_secs(10);
/// Each takes a thread.
const MOST_AT_ONCE: usize = 8;
/// A region's log is attracted this long after a takeover, so as not to add to its pause, and then at this interval.
const ATTRACTION: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(30));

pub(super) struct Placement {
    pub explicit: Explicit,
    policies: Vec<Box<dyn Policy>>,
    next_look: Duration,
    next_consultation: Duration,
    /// Regions that nobody runs or prepares to, and since when.
    orphans: BTreeMap<u32, Duration>,
    shunned: BTreeMap<u32, Duration>,
    /// Where the policies want each region, and since when.
    proposals: BTreeMap<u32, (NodeId, Duration)>,
    /// When each region's log is next attracted.
    attractions: BTreeMap<(u32, u64), Duration>,
}

impl Placement {
    pub fn new(policies: Vec<Box<dyn Policy>>) -> Placement {
        Placement {
            explicit: Explicit::default(),
            policies,
            next_look: Duration::ZERO,
            next_consultation: Duration::ZERO,
            orphans: BTreeMap::new(),
            shunned: BTreeMap::new(),
            proposals: BTreeMap::new(),
            attractions: BTreeMap::new(),
        }
    }

    pub fn look_again(&mut self) {
        self.next_look = Duration::ZERO;
    }

    pub fn shun(&mut self, region: u32, now: Duration) {
        self.shunned.insert(region, now + SHUNNING);
    }

    pub fn shuns(&self, region: u32, now: Duration) -> bool {
        self.shunned.get(&region).is_some_and(|&until| now < until)
    }
}

impl Node {
    pub(super) fn place_regions(&mut self) {
        let now = self.io.now;
        if now < self.placement.next_look {
            return;
        }
        self.placement.next_look = now + INTERVAL;
        self.adopt_orphans();
        self.obey_operator();
        if now >= self.placement.next_consultation && !self.placement.policies.is_empty() {
            self.placement.next_consultation = now + POLICY_INTERVAL;
            self.consult_policies();
            self.attract_logs();
        }
    }

    /// Every node shares the orphans out in the same way. Where their views differ, the log decides.
    fn adopt_orphans(&mut self) {
        let (now, mut earlier) = (self.io.now, std::mem::take(&mut self.placement.orphans));
        if !self.directory.is_settled(now) || self.stopping_since.is_some() {
            return;
        }
        let own = self.status();
        let nodes = Vec::from_iter(self.directory.members().filter(|member| member.id != own.id).chain([&own]));
        let in_hand = self.owners.keys().chain(self.followers.keys());
        let taken = BTreeSet::from_iter(nodes.iter().flat_map(|node| &node.preparing).chain(in_hand));
        let is_orphan = |number: &u32| !taken.contains(number) && self.directory.claim(*number).is_none();
        let standing = |node: &&NodeStatus| (node.is_draining, node.regions.len() + node.preparing.len(), node.id);
        let mut queue = Vec::from_iter(nodes.iter().map(standing));
        for number in Vec::from_iter(self.registry.places().map(|place| place.number).filter(is_orphan)) {
            let since = earlier.remove(&number).unwrap_or(now);
            queue.sort_unstable_by_key(|&(is_draining, regions, id)| (is_draining, regions, id.lot(number)));
            let rank = queue.iter().position(|&(_, _, id)| id == own.id).expect("the node is among the nodes");
            queue[0].1 += 1;
            let is_loading = |follower: &&Follower| !follower.is_current() && !follower.is_stuck(now);
            let has_room =
                self.followers.values().filter(is_loading).count() < MOST_AT_ONCE && !self.placement.shuns(number, now);
            if let Some(region) = self.registry.get(number).filter(|_| has_room && now >= since + TURN * rank as u32) {
                self.followers.insert(number, Follower::new(&mut self.io, region.clone()));
                self.next_status = Duration::ZERO;
            } else {
                self.placement.orphans.insert(number, since);
            }
        }
    }

    fn obey_operator(&mut self) {
        if !self.is_draining && !self.placement.explicit.has_wishes() {
            return;
        }
        let (here, others) = (self.status(), candidates(self.directory.members(), self.io.id));
        let mut moving = here.regions.iter().filter(|region| region.moving_to.is_some()).count();
        for region in here.regions.iter().filter(|region| region.moving_to.is_none()) {
            let situation = Situation { here: &here, region, others: &others, players: &[] };
            if moving < MOST_AT_ONCE
                && let Some(heir) = self.placement.explicit.propose(&situation).and_then(|id| self.directory.member(id))
                && let Some(owner) = self.owners.get_mut(&region.number)
            {
                owner.hand_to(&mut self.io, heir);
                (moving, self.next_status) = (moving + 1, Duration::ZERO);
            }
        }
        self.placement.explicit.forget_wishes();
    }

    /// A move must be wanted for a while, a region stays for a while, and a node makes one such move at a time.
    fn consult_policies(&mut self) {
        let (here, others) = (self.status(), candidates(self.directory.members(), self.io.id));
        let (now, players, earlier) = (self.io.now, self.door.players(), std::mem::take(&mut self.placement.proposals));
        let mut is_busy = here.regions.iter().any(|region| region.moving_to.is_some());
        for region in &here.regions {
            let players = players.get(&region.number).map_or(&[][..], Vec::as_slice);
            let situation = Situation { here: &here, region, others: &others, players };
            let wanted = self.placement.policies.iter_mut().find_map(|policy| policy.propose(&situation));
            let Some(heir) = others.iter().find(|other| Some(other.id) == wanted) else { continue };
            let since = earlier.get(&region.number).filter(|(id, _)| *id == heir.id).map_or(now, |&(_, since)| since);
            let owner = self.owners.get_mut(&region.number).expect("the status lists the owners");
            if !is_busy && now >= since + self.settings.patience && now >= owner.since + self.settings.dwell {
                owner.hand_to(&mut self.io, heir);
                is_busy = true;
            } else {
                self.placement.proposals.insert(region.number, (heir.id, since));
            }
        }
    }

    fn attract_logs(&mut self) {
        if !self.placement.policies.iter().any(|policy| policy.counts_distance()) {
            return;
        }
        let earlier = std::mem::take(&mut self.placement.attractions);
        for (&number, owner) in self.owners.iter().filter(|(_, owner)| owner.is_established) {
            let mut due = earlier.get(&(number, owner.epoch)).copied().unwrap_or(owner.since + ATTRACTION.0);
            if self.io.now >= due && owner.handover.is_none() {
                self.io.store(Operation::Attract(number));
                due = self.io.now + ATTRACTION.1;
            }
            self.placement.attractions.insert((number, owner.epoch), due);
        }
    }
}

fn candidates<'a>(members: impl Iterator<Item = &'a NodeStatus>, own: NodeId) -> Vec<&'a NodeStatus> {
    members.filter(|member| member.id != own && !member.is_draining).collect()
}

impl NodeId {
    /// Orders the nodes differently for each region, and alike on every node.
    pub(in crate::cluster) fn lot(self, region: u32) -> u64 {
        xxhash_rust::xxh3::xxh3_64_with_seed(&self.0.to_le_bytes(), region.into())
    }
}
