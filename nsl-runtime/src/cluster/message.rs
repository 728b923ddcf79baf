//! What nodes say to each other. Any of it may be lost, so all of it is repeated for as long as it matters.

use std::time::Duration;

use super::post::Post;
use super::{Charter, NodeId};
use crate::packed::packed;

/// What a node says of itself, twice a second.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeStatus {
    /// Which run of which node it is.
    pub id: NodeId,
    /// What its operator calls it.
    pub name: String,
    /// Where clients can reach it.
    pub addresses: Vec<String>,
    /// Whether it gives its regions away, and takes none that another node can.
    pub is_draining: bool,
    /// How long an append takes it, once that has been measured.
    pub commit_latency: Option<Duration>,
    /// Those that it owns.
    pub regions: Vec<RegionStatus>,
    /// The numbers of those that it is about to take.
    pub preparing: Vec<u32>,
    /// Counts its statuses, so that a late one changes nothing.
    pub(super) serial: u64,
    /// How far it has read the registry.
    pub(super) registry: u64,
    /// Whether this is its last word.
    pub(super) is_gone: bool,
}

/// What an owner says of a region.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegionStatus {
    /// Its number in the registry.
    pub number: u32,
    /// How many owners it has had.
    pub epoch: u64,
    /// The last frame that is in its log.
    pub frame: u64,
    /// How many objects it has.
    pub objects: u64,
    /// How many of its players are connected.
    pub clients: u64,
    /// The thousandths of its node's time that its frames take.
    pub load: u32,
    /// The node that it is being handed to.
    pub moving_to: Option<NodeId>,
}

/// What an operator can ask of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Order {
    /// Send a status now.
    Report,
    /// Hand the region with this number to that node.
    Move { region: u32, to: NodeId },
    /// Give all regions away and take no more, or take them again.
    Drain { is_draining: bool },
}

pub(super) enum Message {
    Status {
        status: NodeStatus,
    },
    Order {
        order: Order,
    },
    /// Crossings, from the region `from` to the region `to`. Those below `receipted` will not be sent again.
    Cargo {
        from: u32,
        to: u32,
        receipted: u64,
        consignment: Vec<u8>,
    },
    /// For the region `to`: the log at the other end of its route holds every crossing below `next`.
    Receipt {
        to: u32,
        route: Vec<u8>,
        next: u64,
    },
    /// From a region's owner to its heir, and the heir's answer once it has caught up.
    Follow {
        region: u32,
    },
    Ready {
        region: u32,
    },
    /// A record that is in the region's log. It saves the heir a read.
    Record {
        region: u32,
        sequence: u64,
        record: Vec<u8>,
    },
}

packed!(struct NodeStatus {
    id, name, addresses, is_draining, commit_latency, regions, preparing, serial, registry, is_gone
});
packed!(struct RegionStatus { number, epoch, frame, objects, clients, load, moving_to });
packed!(enum Order { 0 => Report {}, 1 => Move { region, to }, 2 => Drain { is_draining } });
packed!(enum Message {
    0 => Status { status },
    1 => Order { order },
    2 => Cargo { from, to, receipted, consignment },
    3 => Receipt { to, route, next },
    4 => Follow { region },
    5 => Ready { region },
    6 => Record { region, sequence, record },
});

impl NodeStatus {
    /// The thousandths of its time that it spends on frames.
    pub fn load(&self) -> u32 {
        self.regions.iter().fold(0, |sum, region| sum.saturating_add(region.load))
    }

    /// Reads what a node has sent to all, if that is the status of one that is running.
    pub fn from_bytes(charter: &Charter, bytes: &[u8]) -> Option<NodeStatus> {
        match Post::new(charter).join(bytes)? {
            (_, Message::Status { status }) if !status.is_gone => Some(status),
            _ => None,
        }
    }
}

impl Order {
    /// What to send to a node.
    pub fn to_bytes(self, charter: &Charter) -> Vec<u8> {
        Post::new(charter).cut(NodeId::default(), &Message::Order { order: self }, usize::MAX).concat()
    }
}
