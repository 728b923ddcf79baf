//! The server's end of the wire. Whatever three others do, an honest client plays on undisturbed.
//!
//! The others are real clients too, so that they have tickets and can keep up. Any bytes can be sent in their names.

use std::time::Duration;

use nsl_runtime::net::{Deframer, Login, Server, Status, frame};

use crate::pieces::{self, Piece};
use crate::session::{self, FRAME, HONEST, Peer};
use crate::world::{self, INPUTS};

const OTHERS: u8 = 3;
const MOST_FRAMES: u32 = 24;

// A piece's kind is one of these, plus `ACTIONS` times the number of the one who acts.
const STEP: u8 = 0;
const CONNECT: u8 = 1;
const DISCONNECT: u8 = 2;
/// Its client sends what it has to.
const SPEAK: u8 = 3;
const SUBMIT: u8 = 4;
const MESSAGE: u8 = 5;
const STREAM: u8 = 6;
/// What its client has to send is lost.
const MUTE: u8 = 7;
const ACTIONS: u8 = 8;

struct Scene {
    server: Server,
    /// The honest one comes first.
    peers: Vec<Peer>,
    streams: Vec<Deframer>,
    frames: u32,
    honest_inputs: u64,
}

pub fn run(input: &[u8]) {
    world::on_one_stack(|| {
        let mut scene = Scene::new();
        for piece in pieces::split(input) {
            if scene.frames < MOST_FRAMES {
                scene.act(piece);
            }
        }
        scene.finish();
    });
}

impl Scene {
    fn new() -> Scene {
        let logins = [Login::guest(HONEST), Login::guest("bob"), Login::token("cy"), Login::token("bob")];
        let peers = Vec::from_iter((0..).zip(logins).map(|(number, login)| Peer::new(number, login, number > 0)));
        let streams = peers.iter().map(|_| Deframer::new(0)).collect();
        let mut scene = Scene { server: session::server(world::start()), peers, streams, frames: 0, honest_inputs: 0 };
        scene.peers[0].connect(&mut scene.server, false, Duration::ZERO);
        scene.speak(0);
        scene
    }

    /// Gives what a client sent.
    fn act(&mut self, (kind, bytes): Piece<'_>) -> Vec<Vec<u8>> {
        let (place, now) = (usize::from(1 + kind / ACTIONS % OTHERS), self.now());
        let (peer, server) = (&mut self.peers[place], &mut self.server);
        match kind % ACTIONS {
            STEP => self.step(bytes.first().copied()),
            CONNECT => {
                peer.connect(server, !bytes.is_empty(), now);
                self.streams[place] = Deframer::new(server.settings().max_message_bytes());
            }
            DISCONNECT => {
                server.disconnect(peer.id, now);
                peer.client.disconnected();
            }
            SPEAK => return self.speak(place),
            SUBMIT => bytes.iter().take(16).for_each(|&number| _ = peer.submit(number, server)),
            MESSAGE => server.receive(peer.id, bytes, now),
            STREAM => {
                self.streams[place].push(bytes);
                while let Some(message) = self.streams[place].next_message().transpose() {
                    let Ok(message) = message else { return self.act((kind - STREAM + DISCONNECT, &[])) };
                    server.receive(peer.id, &message, now);
                }
            }
            _ => drop(peer.speak(now)),
        }
        Vec::new()
    }

    fn now(&self) -> Duration {
        self.frames * FRAME
    }

    fn speak(&mut self, place: usize) -> Vec<Vec<u8>> {
        let now = self.now();
        let messages = self.peers[place].speak(now);
        messages.iter().for_each(|message| self.server.receive(self.peers[place].id, message, now));
        messages
    }

    fn step(&mut self, honest_input: Option<u8>) {
        if let Some(number) = honest_input.filter(|number| number % INPUTS != INPUTS - 1) {
            self.honest_inputs += u64::from(self.peers[0].submit(number, &self.server));
        }
        self.frames += 1;
        session::step(&mut self.server, &mut self.peers, self.frames * FRAME);
        self.speak(0);
        let honest = &self.peers[0].client;
        assert_eq!(honest.status(), &Status::Playing);
        assert_eq!((honest.confirmed_frame(), honest.stats().desyncs), (self.server.world().frame(), 0));
    }

    /// Goes on until the honest client's inputs are in, and it has checked a hash.
    fn finish(mut self) {
        (0..3).for_each(|_| self.step(None));
        while !self.frames.is_multiple_of(8) {
            self.step(None);
        }
        assert_eq!(self.peers[0].client.stats().inputs_confirmed, self.honest_inputs);
    }
}

/// Short sessions, with the clients' own messages spelled out in two of every three.
pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |variant: u8| {
        let (mut scene, mut input) = (Scene::new(), Vec::new());
        let mut act = |action: u8, who: u8, bytes: &[u8]| {
            let sent = scene.act((action + ACTIONS * who, bytes));
            let mut add = |action: u8, bytes: &[u8]| pieces::push(&mut input, (action + ACTIONS * who, bytes));
            if action != SPEAK || variant.is_multiple_of(3) {
                return add(action, bytes);
            }
            add(MUTE, &[]);
            for message in sent {
                let mut stream = Vec::new();
                frame(&message, &mut stream);
                if variant % 3 == 1 { add(MESSAGE, &message) } else { add(STREAM, &stream) }
            }
        };
        let who = variant / 3 % OTHERS;
        act(CONNECT, who, &[variant][..usize::from(variant % 2)]);
        for round in 0..5 {
            if round == 3 && variant % 4 < 2 {
                act(DISCONNECT, who, &[]);
                act(CONNECT, who, &[]);
            }
            act(SPEAK, who, &[]);
            act(STEP, 0, &[round + 1]);
            act(SPEAK, who, &[]);
            act(SUBMIT, who, &[variant * 8 + round]);
        }
        input
    };
    (0..18).map(seed).collect()
}
