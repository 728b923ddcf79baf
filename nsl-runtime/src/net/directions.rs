//! What a cluster's nodes and a client's [`Navigator`](super::Navigator) say to each other, beside the session.

use std::time::Duration;

use crate::codec::Malformed;
use crate::packed::{Packed, packed};

/// The first byte of these messages, both ways.
pub(crate) const DIRECTIONS: u8 = 127;
/// How many nodes a client is told of.
pub(crate) const ATLAS_NODES: usize = 24;

/// Names one run of a node. It is random, so a node that restarts is another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

/// Where clients can reach a node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Contact {
    pub node: NodeId,
    pub addresses: Vec<String>,
}

pub(crate) enum ToNavigator {
    /// Other ways into the cluster, and the region that the connection is for.
    Atlas { region: u32, nodes: Vec<Contact>, wants_round_trips: bool },
    /// The session is about to go on there. A second connection can wait for it.
    Ahead { region: u32, at: Contact },
    /// The session goes on there. A goodbye follows.
    Redirect { region: u32, at: Contact },
    /// The answer to a ping, which waited this long in the node.
    Pong { waited: Duration },
}

pub(crate) enum ToNode {
    /// Comes before a hello. One that is ahead waits for its session, and is never redirected.
    Seek {
        region: u32,
        is_ahead: bool,
    },
    /// This connection was made ahead, and is now the only one.
    Insist,
    /// The second connection is up, or cannot be made.
    Prepared,
    Ping,
    RoundTrips {
        times: Vec<(NodeId, Duration)>,
    },
}

packed!(struct NodeId { 0 });
packed!(struct Contact { node, addresses });
packed!(enum ToNavigator {
    0 => Atlas { region, nodes, wants_round_trips },
    1 => Ahead { region, at },
    2 => Redirect { region, at },
    3 => Pong { waited },
});
packed!(enum ToNode {
    0 => Seek { region, is_ahead },
    1 => Insist {},
    2 => Prepared {},
    3 => Ping {},
    4 => RoundTrips { times },
});

pub(crate) fn message(contents: &impl Packed) -> super::Packet {
    super::Packet::Message(contents.to_bytes_after(DIRECTIONS))
}

/// Gives nothing for a message of the session.
pub(crate) fn read<T: Packed>(bytes: &[u8]) -> Option<Result<T, Malformed>> {
    bytes.strip_prefix(&[DIRECTIONS]).map(T::unpack_all)
}
