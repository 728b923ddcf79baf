//! What the nodes say of themselves, and `cluster status`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use nsl_runtime::cluster::{NodeId, NodeStatus, Order, RegionStatus, Registry};
use serde_json::{Value, json};

use super::nats::{Event, Nats};
use crate::console::Console;
use crate::failure::{Failure, Result};

/// Longer than a round trip between continents, and than the time between two statuses of a node.
const LISTENING: Duration = Duration::from_millis(600);
/// A node that has said nothing for this long is left out.
const SILENCE: Duration = Duration::from_secs(3);

pub struct Survey<'a> {
    nats: &'a Nats,
    registry: &'a Registry,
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
            [] => Err(super::operate::unknown("node", name, self.nodes().map(|node| &*node.name))),
            _ => Err(Failure::unusable(format!("several nodes are named {name:?}; give the address of one"))),
        }
    }

    pub fn owner(&self, region: u32) -> Option<(&NodeStatus, &RegionStatus)> {
        let claims = self.nodes().flat_map(|node| node.regions.iter().map(move |claim| (node, claim)));
        claims.filter(|(_, claim)| claim.number == region).max_by_key(|(_, claim)| claim.epoch)
    }

    pub fn print(&self, is_json: bool, console: &Console) {
        let by_name = |mut rows: Vec<Value>| {
            rows.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
            rows
        };
        let (nodes, regions) = (by_name(self.nodes().map(node_row).collect()), by_name(self.region_rows()));
        let charter = self.registry.charter();
        let (world, program, fingerprint) =
            (self.nats.world(), &charter.program, format!("{:032x}", charter.fingerprint));
        if is_json {
            let whole = json!({ "world": world, "program": program, "fingerprint": fingerprint, "nodes": nodes, "regions": regions });
            return console.print(&whole.to_string());
        }
        console.print(&format!("world {world}, program {program}, fingerprint {fingerprint}"));
        console.print(&table("node", &["state", "regions", "load_percent", "commit_ms", "addresses"], &nodes));
        let columns = ["node", "epoch", "frame", "objects", "clients", "load_percent", "moving_to"];
        console.print(&table("region", &columns, &regions));
    }

    fn region_rows(&self) -> Vec<Value> {
        let rows = self.registry.places().map(|place| match self.owner(place.number) {
            Some((node, region)) => json!({
                "name": place.name.as_str(), "node": node.name, "epoch": region.epoch, "frame": region.frame,
                "objects": region.objects, "clients": region.clients, "load_percent": f64::from(region.load) / 10.0,
                "moving_to": region.moving_to.and_then(|heir| self.node(heir)).map(|heir| &heir.name),
            }),
            None => json!({ "name": place.name.as_str(), "node": null }),
        });
        rows.collect()
    }
}

fn node_row(node: &NodeStatus) -> Value {
    json!({
        "name": node.name, "state": if node.is_draining { "draining" } else { "up" }, "regions": node.regions.len(),
        "load_percent": f64::from(node.load()) / 10.0, "addresses": node.addresses,
        "commit_ms": node.commit_latency.map(|time| (time.as_secs_f64() * 1e4).round() / 10.0),
    })
}

fn table(kind: &str, columns: &[&str], rows: &[Value]) -> String {
    let title = |column: &&str| column.replace("_percent", " %").replace('_', " ").to_uppercase();
    let head = Vec::from_iter([kind].iter().chain(columns).map(title));
    let body = rows.iter().map(|row| Vec::from_iter(["name"].iter().chain(columns).map(|&column| cell(&row[column]))));
    let lines = Vec::from_iter([head].into_iter().chain(body));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..=columns.len()).map(width));
    let padded =
        |line: &Vec<String>| String::from_iter(line.iter().zip(&widths).map(|(cell, &width)| pad(cell, width)));
    lines.iter().flat_map(|line| ["\n".into(), padded(line).trim_end().to_owned()]).collect()
}

fn pad(cell: &str, width: usize) -> String {
    cell.to_owned() + &" ".repeat(width + 2 - cell.chars().count())
}

/// A region's name can be a player's text.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(text) if text.is_empty() => "\"\"".into(),
        Value::String(text) => text.escape_debug().to_string(),
        Value::Array(values) => Vec::from_iter(values.iter().map(cell)).join(" "),
        number => number.to_string(),
    }
}
