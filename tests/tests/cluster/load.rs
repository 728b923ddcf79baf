//! Nodes whose frames take long.

use nsl_tests::{Run, Scratch};
use serde_json::Value;

use crate::BURDEN;
use crate::nats::Nats;
use crate::process::Process;
use crate::rig::command;

fn node(nats: &Nats, folder: &Scratch, options: &str) -> Process {
    let arguments = format!("node --cluster {} --listen :0 --metrics off {options}", nats.urls(0));
    Process::start(&mut command(&BURDEN, folder, &arguments))
}

/// The nodes of "east", "main" and "west".
fn owners(nats: &Nats, folder: &Scratch) -> Vec<Value> {
    let arguments = format!("cluster status --format json --cluster {}", nats.urls(0));
    let status = command(&BURDEN, folder, &arguments).finish().json_lines().pop().unwrap_or_default();
    status["regions"].as_array().into_iter().flatten().map(|region| region["node"].clone()).collect()
}

#[test]
fn a_node_whose_frames_are_near_their_budget_gives_a_busy_region_away() {
    let (nats, folder) = (Nats::start(1, ""), Scratch::new());
    let options = "--set FRAME_MS=14 --checkpoint-interval 1 --stay 1 --move-after 1";
    let first = node(&nats, &folder, &format!("--name a {options}"));
    first.wait_until("all regions", || (owners(&nats, &folder) == ["a"; 3]).then_some(()));
    let second = node(&nats, &folder, &format!("--name b {options}"));
    let is_shared = |owners: Vec<Value>| owners.iter().all(Value::is_string) && owners.first() != owners.last();
    first.wait_until("a move", || is_shared(owners(&nats, &folder)).then_some(()));
    second.stop().success();
    first.stop().success().stderr_has("handing a region over");
}

#[test]
fn frames_that_are_longer_than_the_silence_of_a_dead_node_cost_no_region() {
    let (nats, folder) = (Nats::start(1, ""), Scratch::new());
    let options = "--set STALL_MS=6000 --policy explicit";
    let slow = node(&nats, &folder, &format!("--name a {options}"));
    slow.wait_until("all regions", || (owners(&nats, &folder) == ["a"; 3]).then_some(()));
    let other = node(&nats, &folder, &format!("--name b {options}"));
    other.announced("listening", 1);
    let ticks = slow.count("tick") + 2;
    slow.wait_until("a whole stall", || (slow.count("tick") >= ticks).then_some(()));
    assert!(!other.stop().success().stderr.contains("took a region"));
}

#[test]
fn a_node_shows_its_regions_and_its_load_in_its_metrics() {
    let (nats, folder) = (Nats::start(1, ""), Scratch::new());
    let arguments = format!("node --cluster {} --listen :0 --metrics 0 --log-format json", nats.urls(0));
    let node = Process::start(&mut command(&BURDEN, &folder, &arguments));
    let metrics = node.wait_until("all regions", || {
        Some(node.get("/metrics")).filter(|metrics| metrics.contains("\nnsl_regions{state=\"running\"} 3"))
    });
    for name in ["nsl_load", "nsl_commit_seconds", "nsl_region_changes_total{change=\"taken\"}"] {
        assert!(metrics.replace("{}", "").contains(&format!("\n{name} ")), "{name}: {metrics}");
    }
    assert!(metrics.contains("\nnsl_frames_per_write 1"), "{metrics}");
}

#[test]
fn the_explicit_policy_goes_with_no_other() {
    let (nats, folder) = (Nats::start(1, ""), Scratch::new());
    folder.write("table", "192.0.2.0/24 a\n");
    for options in ["--policy explicit,load", "--policy explicit --prefixes table"] {
        node(&nats, &folder, options).finish().exits_with(2).stderr_has("only on command");
    }
}
