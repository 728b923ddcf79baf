//! The output of `cluster status`.

use nsl_runtime::cluster::NodeStatus;
use serde_json::{Value, json};

use super::survey::Survey;
use crate::console::Console;

impl Survey<'_> {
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
