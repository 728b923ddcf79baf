//! Random directions, at a node's door and at a client's navigator.

use fastrand::Rng;
use nsl_cluster_simulation::traders::Traders;
use nsl_cluster_simulation::{Setup, ms};
use nsl_runtime::Script;
use nsl_runtime::cluster::Locality;
use nsl_runtime::net::{Client, ClientSettings, ConnectionId, Dialler, Login, Navigator, Packet, Reason};

use crate::busy_cluster;

/// Mostly small numbers, so that many are well formed.
fn directions(random: &mut Rng) -> Vec<u8> {
    let mut bytes = vec![127, random.u8(..6)];
    for _ in 0..[0, 2, random.usize(..16)][random.usize(..3)] {
        match random.u8(..20) {
            0 => bytes.push(random.u8(..)),
            1 => bytes.extend([0xff; 9].into_iter().chain([1])),
            _ => bytes.push(random.u8(..3)),
        }
    }
    bytes
}

fn stranger() -> Client {
    Client::new(Traders::PROGRAM, Login::guest("stranger"), ClientSettings::default())
}

fn hello() -> Vec<u8> {
    let mut client = stranger();
    client.connected(false, ms(0));
    let Some(Packet::Message(hello)) = client.poll_packet() else { panic!("a client begins with its hello") };
    hello
}

#[test]
fn garbage_at_the_doors_does_not_disturb_the_players() {
    let mut cluster = busy_cluster(Setup { policies: || vec![Box::new(Locality::Measured)], ..Setup::new(1) });
    let (mut random, hello) = (Rng::with_seed(1), hello());
    for number in 0..1500 {
        // The nodes started at 0, so their clocks are the cluster's.
        let (id, now) = (ConnectionId(u64::MAX - number), cluster.now);
        let node = cluster.machines[random.usize(..3)].node.as_mut().unwrap();
        node.connect(id, None, random.bool(), now);
        for _ in 0..random.usize(1..5) {
            let bytes = if random.u8(..8) == 0 { hello.clone() } else { directions(&mut random) };
            node.receive(id, &bytes, now, now);
        }
        if random.bool() {
            node.disconnect(id, now);
        }
        cluster.run_for(ms(5));
    }
    assert!(cluster.goodbyes.contains(&Reason::Garbage));
    cluster.settle();
}

/// Numbers its connections from 1.
#[derive(Default)]
struct Calls(Vec<String>);

impl Dialler for Calls {
    fn dial(&mut self, address: &str) -> ConnectionId {
        self.0.push(address.into());
        ConnectionId(self.0.len() as u64)
    }

    fn send(&mut self, _: ConnectionId, _: Packet) {}
}

#[test]
fn a_navigator_follows_what_it_can_read_and_passes_over_the_rest() {
    let (mut navigator, mut client, mut calls) = (Navigator::new("first:1", 1), stranger(), Calls::default());
    let mut random = Rng::with_seed(1);
    for now in (0..200_000).map(ms) {
        navigator.update(&mut client, &mut calls, now);
        let latest = ConnectionId(calls.0.len() as u64);
        let id = navigator.connection().filter(|_| random.bool()).unwrap_or(latest);
        match random.u8(..200) {
            0 => navigator.closed(&mut client, &mut calls, id, now),
            1..4 => navigator.opened(&mut client, &mut calls, id, random.bool(), now),
            _ => navigator.receive(&mut client, &mut calls, id, &directions(&mut random), now),
        }
    }
    assert!(navigator.is_in_cluster() && calls.0.iter().any(|address| address != "first:1"), "none was well formed");
}
