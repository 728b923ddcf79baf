//! The client's end of the wire. Whatever a server sends, the client neither panics, hangs nor fills the memory.

use std::time::Duration;

use nsl_runtime::net::Login;

use crate::pieces;
use crate::session::{self, FRAME, HONEST, Peer};
use crate::world;

const MOST_PIECES: usize = 64;

// The kinds of pieces.
const RECEIVE: u8 = 0;
/// A frame's time passes first.
const RECEIVE_AND_UPDATE: u8 = 1;
const SUBMIT: u8 = 2;
const CONNECT: u8 = 3;
const KINDS: u8 = 4;

pub fn run(input: &[u8]) {
    world::on_one_stack(|| {
        let (mut client, mut now) = (session::client(Login::guest(HONEST), false), Duration::ZERO);
        client.connected(true, now);
        for (kind, bytes) in pieces::split(input).take(MOST_PIECES) {
            match kind % KINDS {
                RECEIVE => client.receive(bytes, now),
                RECEIVE_AND_UPDATE => {
                    now += FRAME;
                    client.receive(bytes, now);
                    client.update(now);
                }
                SUBMIT => {
                    let to = client.controls().last().copied().unwrap_or_default();
                    bytes.iter().take(4).for_each(|&number| _ = client.submit(to, world::input(number, to)));
                }
                _ => client.connected(true, now),
            }
            while client.poll_packet().is_some() {}
        }
        client.world().into_iter().for_each(world::look_at);
    });
}

/// What a real server sent a real client, in sessions where two players do different things.
pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |variant: u8| {
        let mut server = session::server(if variant == 2 { world::start_late(17) } else { world::start() });
        let mut peers = [Peer::new(0, Login::guest(HONEST), false), Peer::new(1, Login::guest("bob"), true)];
        let mut input = Vec::new();
        peers.iter_mut().for_each(|peer| peer.connect(&mut server, variant % 8 == 7, Duration::ZERO));
        for round in 0..9 + variant % 3 * 4 {
            let now = u32::from(round) * FRAME;
            if round == 7 && variant % 5 == 4 {
                peers[0].connect(&mut server, false, now);
                pieces::push(&mut input, (CONNECT, &[]));
            }
            for (place, peer) in (0..).zip(&mut peers) {
                let number = (variant + round * (1 + place + variant / 6)) % 6 + world::INPUTS * (round + variant);
                let rests = (round + place + variant).is_multiple_of(3);
                if !rests && peer.submit(number, &server) && place == 0 {
                    pieces::push(&mut input, (SUBMIT, &[number]));
                }
                peer.speak(now).iter().for_each(|message| server.receive(peer.id, message, now));
            }
            if round == 6 && variant % 4 == 1 {
                peers[1].client.leave();
            }
            let heard = session::step(&mut server, &mut peers, now + FRAME);
            for (place, message) in (1..).zip(&heard) {
                pieces::push(&mut input, (if place == heard.len() { RECEIVE_AND_UPDATE } else { RECEIVE }, message));
            }
        }
        input
    };
    (0..18).map(seed).collect()
}
