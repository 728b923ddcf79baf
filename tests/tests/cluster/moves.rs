//! Regions that move because an operator or a policy says so.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use nsl_tests::Run;

use crate::nats::Nats;
use crate::rig::{NODES, PLAYERS, REGIONS, Rig, world};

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

    // Each owner logs its hashes, and the export checks them all against one run from frame 0.
    let exported = rig.cluster("export main main.nslr").success().stderr_has("frames 0 to ");
    exported.stderr_has(&format!("run by {} owners", first_epoch + 3));
    world(&rig.folder, "replay main.nslr --hash").finish().success().stdout_has("season 1 balances at 800");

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
    let rig = Rig::running(Nats::start(1, "max_payload: 4096"), "--set STONES=30000 --checkpoint-interval 1");
    let bots = rig.players(&format!(":{}", rig.ports["a"]), true);
    let state = |stream, field| rig.nats.stream(stream).and_then(|info| info["state"][field].as_u64()).unwrap_or(0);
    assert!(state("checkpoints", "bytes") > 1 << 20);
    for stream in ["region-0", "checkpoints"] {
        let is_trimmed = || state(stream, "first_seq") > 2 * state(stream, "messages");
        rig.wait_until("a log to be trimmed", || is_trimmed().then_some(()));
    }
    let heir = NODES.into_iter().find(|&node| node != rig.owner("main")).unwrap();
    rig.cluster(&format!("move main {heir}")).success();
    assert!(rig.region("main")["objects"].as_u64().unwrap() > 30_000);
    rig.wait_for_trade(PLAYERS.len());
    rig.finish(bots);
}

const EAGER: &str = "--stay 1 --move-after 1";

#[test]
fn a_region_and_its_log_go_where_a_table_says_that_its_players_are() {
    let mut rig = Rig::new(Nats::start(3, ""), &format!("--prefixes table {EAGER}"));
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
    let relay = |mut from: TcpStream, mut to: TcpStream| {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            thread::sleep(Duration::from_millis(100));
            let _ = to.write_all(&buffer[..count]);
        }
        to.shutdown(Shutdown::Both)
    };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for (client, node) in listener.incoming().flatten().map(|it| (it, TcpStream::connect(("127.0.0.1", port)))) {
            let Ok(node) = node else { continue };
            for (from, to) in [(client.try_clone().unwrap(), node.try_clone().unwrap()), (node, client)] {
                thread::spawn(move || relay(from, to));
            }
        }
    });
    own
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
