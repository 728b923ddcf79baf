//! Nodes and NATS servers that die, freeze and come back.

use std::time::Duration;

use crate::nats::Nats;
use crate::process::Process;
use crate::relay::Relay;
use crate::rig::{NODES, PLAYERS, REGIONS, Rig};

#[derive(Clone, Copy)]
enum Fault {
    Kill,
    Freeze,
    /// From NATS. Clients still reach it.
    CutOff,
}

/// Three nodes that can each be cut off, and players who were given the address of the first.
fn fragile(options: &str) -> (Rig, Process) {
    let mut rig = Rig::new(Nats::start(1, ""), &format!("--checkpoint-interval 2 --log-level debug {options}"));
    rig.relays = NODES.map(|name| (name, Relay::to(rig.nats.ports[0], Duration::ZERO))).into();
    NODES.into_iter().for_each(|name| rig.start(name, ""));
    rig.wait_until_whole();
    rig.cluster("move main a").success();
    let bots = rig.players(&format!(":{}", rig.ports["a"]), true);
    (rig, bots)
}

/// Checks that the world goes on without the node, and then brings that back.
fn suffer(rig: &mut Rig, node: &'static str, fault: Fault) {
    match fault {
        Fault::Kill => drop(rig.end(&[node], "KILL")),
        Fault::Freeze => rig.nodes[node].signal("STOP"),
        Fault::CutOff => rig.relays[node].set_cut(true),
    }
    rig.wait_for_regions_on(&others(node));
    rig.wait_for_trade(PLAYERS.len());
    match fault {
        Fault::Kill => rig.start(node, ""),
        Fault::Freeze => rig.nodes[node].signal("CONT"),
        Fault::CutOff => rig.relays[node].set_cut(false),
    }
    rig.wait_until_whole();
    let is_back = |nodes: &Vec<_>| nodes.len() == NODES.len();
    rig.wait_until("the node to be back", || rig.status()["nodes"].as_array().is_some_and(is_back).then_some(()));
}

fn others(name: &str) -> Vec<&'static str> {
    NODES.into_iter().filter(|&other| other != name).collect()
}

#[test]
fn the_regions_of_a_node_that_is_cut_off_frozen_or_killed_run_elsewhere_and_their_clients_resume() {
    let (mut rig, bots) = fragile("");
    for fault in [Fault::CutOff, Fault::Freeze, Fault::Kill] {
        rig.cluster("move main a").success();
        rig.wait_for_trade(PLAYERS.len());
        let (epoch, said) = (rig.region("main")["epoch"].as_u64().unwrap(), rig.nodes["a"].stderr().len());
        suffer(&mut rig, "a", fault);
        if !matches!(fault, Fault::Kill) {
            let has_given_up = || rig.nodes["a"].stderr()[said..].contains("dropped a region region=\"main\"");
            rig.wait_until("the old owner to give up", || has_given_up().then_some(()));
        }
        assert_eq!(rig.region("main")["epoch"], epoch + 1, "{}", rig.log());
        rig.cluster("export main main.nslr").success();
    }
    rig.finish(bots);
}

/// The fault comes a moment after the step. The simulation of a cluster hits each step exactly.
#[test]
fn a_move_outlasts_the_loss_of_either_node() {
    let (mut rig, bots) = fragile("--set STONES=2500");
    for (witness, step, victim, fault) in [
        ("b", "step=Following", "b", Fault::Kill),
        ("b", "step=Following", "a", Fault::CutOff),
        ("a", "step=Announced", "a", Fault::Kill),
        ("a", "step=Announced", "b", Fault::CutOff),
        ("a", "released a region", "b", Fault::Freeze),
    ] {
        rig.cluster("move main a").success();
        let (witness, said) = (&rig.nodes[witness], rig.nodes[witness].stderr().len());
        let order = Process::start(&mut rig.order("move main b"));
        witness.wait_until(step, || witness.stderr()[said..].contains(step).then_some(()));
        drop(order);
        suffer(&mut rig, victim, fault);
    }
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
fn a_node_says_why_it_cannot_reach_nats_and_goes_on_once_it_can() {
    let mut rig = Rig::new(Nats::start(1, ""), "");
    rig.start("a", "");
    rig.wait_until_whole();
    rig.nats.kill(0);
    let (node, complaints) = (&rig.nodes["a"], ["cannot connect to NATS again", "there is no connection to NATS"]);
    node.wait_until("its complaints", || complaints.iter().all(|it| node.stderr().contains(it)).then_some(()));
    rig.nats.start_missing();
    rig.wait_for_trade(0);
}

#[test]
fn a_cluster_that_is_stopped_or_killed_whole_goes_on_where_it_was() {
    let mut rig = Rig::running(Nats::start(3, ""), "--checkpoint-interval 2 --seed 7");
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
