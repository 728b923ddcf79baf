//! Measures the round trip to each node, one node at a time, on connections of its own.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Dialler;
use crate::net::directions::{NodeId, ToNode, message};
use crate::net::{ConnectionId, Packet};

/// The quickest of this many counts, since queues only ever add to a round trip.
const PINGS: u32 = 3;
const INTERVAL: Duration = Duration::from_secs(120);
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Survey {
    is_wanted: bool,
    /// When each node was last tried, and what came of it.
    results: BTreeMap<NodeId, (Duration, Option<Duration>)>,
    has_news: bool,
    probe: Option<Probe>,
}

struct Probe {
    node: NodeId,
    connection: ConnectionId,
    dialled: Duration,
    is_open: bool,
    ping_sent: Option<Duration>,
    answers: u32,
    quickest: Option<Duration>,
}

impl Survey {
    /// For a node that may have heard none of the results.
    pub fn begin(&mut self, is_wanted: bool, nodes: &[(NodeId, String)]) {
        self.results.retain(|known, _| nodes.iter().any(|(node, _)| node == known));
        (self.is_wanted, self.has_news) = (is_wanted, !self.results.is_empty());
    }

    pub fn opened(&mut self, connection: ConnectionId) {
        self.probe.iter_mut().filter(|probe| probe.connection == connection).for_each(|probe| probe.is_open = true);
    }

    pub fn answered(&mut self, connection: ConnectionId, time: Duration) {
        if let Some(probe) = self.probe.as_mut().filter(|probe| probe.connection == connection)
            && let Some(sent) = probe.ping_sent.take()
        {
            let round_trip = time.saturating_sub(sent);
            probe.quickest = Some(probe.quickest.map_or(round_trip, |quickest| quickest.min(round_trip)));
            probe.answers += 1;
        }
    }

    pub fn closed(&mut self, connection: ConnectionId) {
        if let Some(probe) = self.probe.take_if(|probe| probe.connection == connection) {
            self.results.insert(probe.node, (probe.dialled, probe.quickest));
            self.has_news = true;
        }
    }

    /// Gives the results, when there are new ones to send.
    pub fn update(
        &mut self,
        lines: &mut dyn Dialler,
        nodes: &[(NodeId, String)],
        is_playing: bool,
        now: Duration,
    ) -> Option<Vec<(NodeId, Duration)>> {
        if let Some(probe) = self.probe.as_mut().filter(|probe| probe.is_open) {
            let connection = probe.connection;
            if probe.answers == PINGS || now > probe.dialled + PATIENCE {
                lines.send(connection, Packet::Close);
                self.closed(connection);
            } else if probe.ping_sent.is_none() {
                probe.ping_sent = Some(now);
                lines.send(connection, message(&ToNode::Ping));
            }
        }
        if !is_playing || !self.is_wanted || self.probe.is_some() {
            return None;
        }
        let is_due = |node| self.results.get(node).is_none_or(|&(tried, _)| now > tried + INTERVAL);
        if let Some(&(node, ref address)) = nodes.iter().find(|(node, _)| is_due(node)) {
            let connection = lines.dial(address);
            let (is_open, ping_sent, answers, quickest) = (false, None, 0, None);
            self.probe = Some(Probe { node, connection, dialled: now, is_open, ping_sent, answers, quickest });
            return None;
        }
        let times = self.results.iter().filter_map(|(&node, &(_, time))| Some((node, time?)));
        std::mem::take(&mut self.has_news).then(|| times.collect())
    }
}
