//! What the nodes say of themselves, as a command hears it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use nsl_runtime::cluster::{NodeId, NodeStatus, Order, RegionStatus, Registry, SILENCE};

use super::nats::{Event, Nats};
use crate::failure::{Failure, Result};

const NAMES_SHOWN: usize = 20;
/// Longer than a round trip between continents, and than the time between two statuses of a node.
const LISTENING: Duration = Duration::from_millis(600);

pub struct Survey<'a> {
    pub nats: &'a Nats,
    pub registry: &'a Registry,
    nodes: BTreeMap<NodeId, (NodeStatus, Instant)>,
}

impl<'a> Survey<'a> {
    /// The connection goes on hearing what is sent to all nodes.
    pub fn take(nats: &'a Nats, registry: &'a Registry) -> Result<Survey<'a>> {
        nats.listen(None)?;
        let mut survey = Survey { nats, registry, nodes: BTreeMap::new() };
        survey.order(None, Order::Report);
        survey.listen(LISTENING, |_| false);
        Ok(survey)
    }

    pub fn order(&self, node: Option<NodeId>, order: Order) {
        self.nats.send(node, order.to_bytes(self.registry.charter()));
    }

    /// Listens for this long, or until it is content, and says whether it is.
    pub fn listen(&mut self, time: Duration, is_content: impl Fn(&Survey<'_>) -> bool) -> bool {
        let deadline = Instant::now() + time;
        while !is_content(self) && Instant::now() < deadline {
            let event = self.nats.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            if let Ok(Event::Message(bytes)) = event
                && let Some(status) = NodeStatus::from_bytes(self.registry.charter(), &bytes)
            {
                self.nodes.insert(status.id, (status, Instant::now()));
            }
            self.nodes.retain(|_, (_, heard)| heard.elapsed() < SILENCE);
        }
        is_content(self)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &NodeStatus> {
        self.nodes.values().map(|(status, _)| status)
    }

    pub fn node(&self, id: NodeId) -> Option<&NodeStatus> {
        self.nodes.get(&id).map(|(status, _)| status)
    }

    /// By its name, or one of its addresses.
    pub fn find(&self, name: &str) -> Result<&NodeStatus> {
        let is_meant = |node: &&NodeStatus| node.name == name || node.addresses.iter().any(|address| address == name);
        match Vec::from_iter(self.nodes().filter(is_meant))[..] {
            [node] => Ok(node),
            [] => Err(unknown("node", name, self.nodes().map(|node| &*node.name))),
            _ => Err(Failure::unusable(format!("several nodes are named {name:?}; give the address of one"))),
        }
    }

    pub fn owner(&self, region: u32) -> Option<(&NodeStatus, &RegionStatus)> {
        let claims = self.nodes().flat_map(|node| node.regions.iter().map(move |claim| (node, claim)));
        claims.filter(|(_, claim)| claim.number == region).max_by_key(|(_, claim)| claim.epoch)
    }
}

pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let mut known = Vec::from_iter(known.map(|name| format!("{name:?}")));
    known.sort();
    let known = match known.len() {
        0 => "it has none that is running".into(),
        1..=NAMES_SHOWN => format!("it has {}", known.join(", ")),
        _ => "`cluster status` lists them".into(),
    };
    Failure::unusable(format!("the cluster has no {kind} {name:?}; {known}"))
}
