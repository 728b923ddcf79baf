//! Regions that move because an operator or a policy says so.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use nsl_tests::Run;

use crate::nats::Nats;
use crate::relay::Relay;
use crate::rig::{NODES, PLAYERS, REGIONS, Rig, world};

const GOODBYE: u8 = 1;

/// All that a node says to a guest who claims to have this player's session.
fn present_forged_ticket(rig: &Rig, node: &str, name: &str) -> Vec<u8> {
    let fingerprint = u128::from_str_radix(rig.status()["fingerprint"].as_str().unwrap(), 16).unwrap();
    let (login, ticket) = (b"\x03eve\x00", [&[1, name.len() as u8], name.as_bytes(), &[7; 16], &[1]].concat());
    let hello = [&b"NSL\0\x01"[..], &fingerprint.to_le_bytes(), login, &ticket].concat();
    let (mut socket, mut answer) = (TcpStream::connect(("127.0.0.1", rig.ports[node])).unwrap(), Vec::new());
    socket.write_all(&[&[hello.len() as u8], &hello[..]].concat()).unwrap();
    socket.read_to_end(&mut answer).unwrap();
    answer
}

#[test]
fn a_region_moves_under_traffic_and_has_the_hashes_of_a_replay_that_never_moved() {
    let mut rig = Rig::new(Nats::start(3, ""), "--checkpoint-interval 3600 --token-secret-file secret");
    rig.folder.write("secret", "a secret that is long enough for HS256");
    NODES.into_iter().for_each(|name| rig.start(name, ""));
    rig.wait_until_whole();
    let tokens = world(&rig.folder, "token ann bob cy --token-secret-file secret").finish().success();
    rig.folder.write("tokens", tokens.stdout);
    rig.cluster("move main a").success();
    // They come in by a node that has to send them on, and the pin of that one holds for all.
    let pin = rig.nodes["b"].announced("fingerprint", 1).remove(0);
    let bots = rig.players(&format!("quic://127.0.0.1:{} --pin {pin} --token-file tokens", rig.ports["b"]), true);

    let first_epoch = rig.region("main")["epoch"].as_u64().unwrap();
    for node in ["b", "a", "c"] {
        rig.cluster(&format!("move main {node}")).success().stderr_has(&format!("\"main\" runs on {node}"));
        rig.cluster(&format!("move 'region 1' {node}")).success();
    }
    assert_eq!(rig.region("main")["epoch"], first_epoch + 3);
    rig.wait_for_trade(PLAYERS.len());

    for name in PLAYERS {
        let answer = present_forged_ticket(&rig, "c", name);
        assert!(answer[1] == GOODBYE && String::from_utf8_lossy(&answer).contains("token"), "{answer:?}");
    }

    // Each owner logs its hashes, and the export checks them all against one run from frame 0.
    let exported = rig.cluster("export main main.nslr").success().stderr_has("frames 0 to ");
    exported.stderr_has(&format!("run by {} owners", first_epoch + 3));
    world(&rig.folder, "replay main.nslr --hash").finish().success().stdout_has("season 1 balances at 300");

    rig.cluster("drain c").success();
    assert!(REGIONS.iter().all(|region| rig.owner(region) != "c"));
    rig.cluster("move main c").exits_with(2).stderr_has("c is draining");
    rig.cluster("status").success().stdout_has("c     draining  0 ");
    rig.cluster("drain c --undo").success();
    rig.cluster("move main c").success();
    rig.end(&["c"], "TERM").remove(0).success().stderr_has("released a region region=\"main\"");
    rig.wait_for_trade(PLAYERS.len());

    rig.cluster("move atlantis a").exits_with(2).stderr_has("no region \"atlantis\"; it has \"main\", \"region 1\"");
    rig.cluster("move main c").exits_with(2).stderr_has("no node \"c\"; it has \"a\", \"b\"");
    let seasons = rig.seasons();
    assert_eq!(seasons, Vec::from_iter(1..=seasons.len() as u64), "a handover loses no output");
    rig.finish(bots);
}

#[test]
fn a_region_far_larger_than_a_payload_moves_and_its_log_stays_short() {
    let rig = Rig::running(Nats::start(1, "max_payload: 4096"), "--set STONES=2500 --checkpoint-interval 1");
    let bots = rig.players(&format!(":{}", rig.ports["a"]), true);
    let state = |stream, field| rig.nats.stream(stream).and_then(|info| info["state"][field].as_u64()).unwrap_or(0);
    assert!(state("checkpoints", "bytes") > 20 * 4096);
    for stream in ["region-0", "checkpoints"] {
        let is_trimmed = || state(stream, "first_seq") > 2 * state(stream, "messages");
        rig.wait_until("a log to be trimmed", || is_trimmed().then_some(()));
    }
    let heir = NODES.into_iter().find(|&node| node != rig.owner("main")).unwrap();
    rig.cluster(&format!("move main {heir}")).success();
    assert!(rig.region("main")["objects"].as_u64().unwrap() > 2500);
    rig.wait_for_trade(PLAYERS.len());
    rig.finish(bots);
}

const EAGER: &str = "--stay 1 --move-after 1";

#[test]
fn a_region_and_its_log_go_where_a_table_says_that_its_players_are() {
    let mut rig = Rig::new(Nats::start(3, ""), &format!("--policy locality --prefixes table {EAGER}"));
    rig.folder.write("table", "0.0.0.0/0 a\n127.0.0.0/8 a=900 b=900 c=20\n");
    rig.start("a", "");
    rig.wait_until_whole();
    rig.start("b", "");
    rig.start("c", "");
    let bots = rig.players(&format!(":{}", rig.ports["a"]), false);
    rig.wait_until("the move", || (rig.owner("main") == "c").then_some(()));
    rig.wait_until("the log to follow", || rig.nats.leader_of("region-0").filter(|&server| server == 2));
    rig.wait_for_trade(PLAYERS.len());
    assert_eq!([rig.region("main")["epoch"].clone(), rig.region("region 1")["epoch"].clone()], [2, 1]);
    rig.finish(bots);
}

/// Gives a port that leads to this one, a tenth of a second away.
fn far_from(port: u16) -> u16 {
    Relay::to(port, Duration::from_millis(100)).port
}

#[test]
fn a_region_goes_to_the_node_that_its_players_measure_to_be_nearest() {
    let mut rig = Rig::new(Nats::start(1, ""), &format!("--policy locality {EAGER}"));
    rig.start("a", &format!("--advertise :{}", far_from(rig.ports["a"])));
    rig.wait_until_whole();
    rig.start("b", "");
    rig.start("c", &format!("--advertise :{}", far_from(rig.ports["c"])));
    rig.wait_until_whole();
    let bots = rig.players(&format!(":{}", rig.ports["c"]), false);
    rig.wait_until("the move", || (rig.owner("main") == "b").then_some(()));
    rig.wait_for_trade(PLAYERS.len());
    assert_eq!(rig.region("main")["epoch"], 2);
    rig.finish(bots);
}
