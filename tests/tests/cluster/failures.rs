//! Nodes and NATS servers that die, freeze and come back.

use std::time::{Duration, Instant};

use crate::nats::Nats;
use crate::rig::{NODES, PLAYERS, REGIONS, Rig};

/// What the manual promises.
const RECOVERY: Duration = Duration::from_secs(15);

fn others(name: &str) -> Vec<&'static str> {
    NODES.into_iter().filter(|&other| other != name).collect()
}

#[test]
fn the_regions_of_a_node_that_is_killed_or_frozen_run_elsewhere_and_their_clients_resume() {
    let mut rig = Rig::running(Nats::start(3, ""), "--checkpoint-interval 2");
    let killed = rig.owner("main");
    // The only address that they were given is that of the node that dies.
    let bots = rig.players(&format!(":{}", rig.ports[killed]), true);
    rig.wait_for_trade(PLAYERS.len());

    let start = Instant::now();
    rig.end(&[killed], "KILL");
    rig.wait_for_regions_on(&others(killed));
    assert!(start.elapsed() < RECOVERY, "{:?}\n{}", start.elapsed(), rig.log());
    rig.wait_for_trade(PLAYERS.len());
    rig.start(killed, "");
    rig.wait_until_whole();

    let frozen = rig.owner("main");
    rig.nodes[frozen].signal("STOP");
    rig.wait_for_regions_on(&others(frozen));
    rig.wait_for_trade(PLAYERS.len());
    let before = rig.region("main");
    rig.nodes[frozen].signal("CONT");
    let has_given_up = || rig.nodes[frozen].stderr().contains("dropped a region region=\"main\"");
    rig.wait_until("the old owner to give up", || has_given_up().then_some(()));
    rig.wait_for_trade(PLAYERS.len());
    assert_eq!(rig.region("main")["epoch"], before["epoch"]);
    rig.cluster(&format!("move main {frozen}")).success();
    rig.cluster("export main main.nslr").success();
    rig.finish(bots);
}

#[test]
fn the_world_outlasts_the_leader_of_its_log() {
    let mut rig = Rig::running(Nats::start(3, ""), "--checkpoint-interval 2");
    let bots = rig.players(&format!(":{}", rig.ports["a"]), true);
    for _ in 0..2 {
        let leader = rig.wait_until("a leader", || rig.nats.leader_of("region-0"));
        rig.nats.kill(leader);
        rig.wait_for_trade(PLAYERS.len());
        rig.nats.start_missing();
        let is_current = |info: serde_json::Value| {
            info["cluster"]["replicas"].as_array()?.iter().all(|it| it["current"] == true).then_some(())
        };
        rig.wait_until("the server to catch up", || rig.nats.stream("region-0").and_then(is_current));
    }
    rig.finish(bots);
}

#[test]
fn a_cluster_that_is_stopped_or_killed_whole_goes_on_where_it_was() {
    let mut rig = Rig::running(Nats::start(3, ""), "--checkpoint-interval 2 --seed 7 --grace 90");
    let bots = rig.players(&format!(":{}", rig.ports["a"]), true);
    for signal in ["TERM", "KILL"] {
        rig.wait_for_trade(PLAYERS.len());
        let frames = REGIONS.map(|region| rig.region(region)["frame"].as_u64().unwrap());
        for node in rig.end(&NODES, signal) {
            assert_eq!(node.code, (signal == "TERM").then_some(0), "{node}");
        }
        (0..3).for_each(|server| rig.nats.kill(server));
        rig.nats.start_missing();
        NODES.into_iter().for_each(|name| rig.start(name, ""));
        rig.wait_until_whole();
        // The first frame of the new owner, and so no matter how long the restart took.
        for (region, frame) in REGIONS.into_iter().zip(frames) {
            let log = String::from_iter(rig.nodes.values().map(|node| node.stderr()));
            let (_, taken) = log.split_once(&format!("took a region region=\"{region}\" frame=")).expect(&log);
            assert!(taken.split(' ').next().unwrap().parse::<u64>().unwrap() > frame, "{log}");
        }
    }
    rig.wait_for_trade(PLAYERS.len());
    assert_eq!(rig.log().matches("founded the world").count(), 1);
    rig.finish(bots);
}
