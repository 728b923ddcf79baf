//! Joins a server and its clients by a link with no loss or delay, and counts what crosses it.

use std::time::Duration;

use nsl_runtime::net::{self, Admission, ClientSettings, ConnectionId, Login, Packet, Server, ServerSettings};
use nsl_runtime::{Client, Float, Parcel, Ref};

use crate::points::Steer;
use crate::{Result, Scenario};

/// What Russell et al. reckon that state transfer takes for an object in a frame: two 32-bit coordinates.
pub const FORMULA_BYTES: f64 = 8.0;
const FPS: u32 = 30;
/// Any further clients send and receive the same, but do not run their objects.
const COMPUTING_CLIENTS: u32 = 2;
const LONGEST_JOIN_SECONDS: u32 = 10;
/// Headings that step by the golden angle fall all around the turn.
const GOLDEN_ANGLE_BITS: i64 = 10_307_763_583;
const TURN_BITS: i64 = 26_986_075_409;

/// Means over the counted frames, summed over the clients.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub bytes_down: f64,
    pub bytes_up: f64,
    pub points_in_view: f64,
}

impl Traffic {
    pub fn formula(self) -> f64 {
        FORMULA_BYTES * self.points_in_view
    }

    pub fn bytes_per_point(self) -> f64 {
        self.bytes_down / self.points_in_view
    }
}

struct Session {
    server: Server,
    clients: Vec<net::Client>,
    points: Vec<Ref>,
    has_inputs: bool,
    frame: u32,
    totals: Traffic,
}

/// Counts for some seconds, from a second after the clients have got their views. The server sends a hash in the last
/// frame of each second, so a client that went wrong has noticed by the end.
pub fn measure(scenario: Scenario, seconds: u32) -> Result<Traffic> {
    let mut session = Session::connect(scenario)?;
    while session.frame == 0 || !session.holds_views() {
        if session.frame == LONGEST_JOIN_SECONDS * FPS {
            return Err("a client never got all of its view".into());
        }
        session.run_a_second()?;
        session.find_points();
    }
    session.run_a_second()?;
    session.totals = Traffic::default();
    for _ in 0..seconds {
        session.run_a_second()?;
        if !session.holds_views() {
            return Err(format!("a client lacks a point of its view in frame {}", session.frame).into());
        }
    }
    let (Traffic { bytes_down, bytes_up, points_in_view }, frames) = (session.totals, f64::from(seconds * FPS));
    Ok(Traffic {
        bytes_down: bytes_down / frames,
        bytes_up: bytes_up / frames,
        points_in_view: points_in_view / frames,
    })
}

impl Session {
    fn connect(scenario: Scenario) -> Result<Session> {
        let (world, has_inputs) = (scenario.start()?, scenario.has_inputs());
        let program = world.program();
        let admit = |login: &Login| Ok(Admission::guest(&login.name));
        let mut server = Server::new(world, ServerSettings::default(), [0; 16], Box::new(admit));
        let clients = Vec::from_iter((0..scenario.clients()).map(|number| {
            let mut settings = ClientSettings::default();
            settings.light = number >= COMPUTING_CLIENTS;
            // Without inputs, predicting would change no byte.
            settings.max_prediction *= u32::from(has_inputs);
            let mut client = net::Client::new(program, Login::guest(format!("player{number}")), settings);
            server.connect(ConnectionId(number.into()), false, Duration::ZERO);
            client.connected(false, Duration::ZERO);
            client
        }));
        Ok(Session { server, clients, points: Vec::new(), has_inputs, frame: 0, totals: Traffic::default() })
    }

    fn run_a_second(&mut self) -> Result<()> {
        for _ in 0..FPS {
            self.frame += 1;
            let now = Duration::from_secs(self.frame.into()) / FPS;
            self.run_server(now)?;
            self.run_clients(now)?;
            let world = self.server.world();
            for who in world.players() {
                self.totals.points_in_view += self.points.iter().filter(|&&id| world.sees(&who, id)).count() as f64;
            }
        }
        Ok(())
    }

    fn run_server(&mut self, now: Duration) -> Result<()> {
        for (id, client) in (0..).zip(&mut self.clients) {
            while let Some(packet) = client.poll_packet() {
                self.server.receive(ConnectionId(id), &carry(packet, &mut self.totals.bytes_up)?, now);
            }
        }
        self.server.step(now)?;
        // These worlds print and emit nothing, so any output is a fault.
        match self.server.world().outputs() {
            [] => Ok(()),
            [output, ..] => Err(format!("the world went wrong: {output:?}").into()),
        }
    }

    fn run_clients(&mut self, now: Duration) -> Result<()> {
        while let Some((ConnectionId(id), packet)) = self.server.poll_packet() {
            self.clients[id as usize].receive(&carry(packet, &mut self.totals.bytes_down)?, now);
        }
        for (number, client) in (0..).zip(&mut self.clients) {
            if self.has_inputs && self.frame > FPS && self.frame % FPS == number % FPS {
                let heading =
                    Float::from_bits(i64::from(self.frame / FPS + 7 * number) * GOLDEN_ANGLE_BITS % TURN_BITS);
                client.submit(Ref::NULL, Parcel::new(Steer { heading, ..Steer::default() }))?;
            }
            client.update(now);
            if let Some(goodbye) = client.last_goodbye() {
                return Err(format!("client {number} lost its connection: {goodbye}").into());
            }
            if client.stats().desyncs > 0 {
                return Err(format!("client {number} differs from the server in frame {}", self.frame).into());
            }
        }
        Ok(())
    }

    fn find_points(&mut self) {
        let world = self.server.world();
        let classes = world.program().schema().classes;
        self.points = world.objects();
        self.points.retain(|id| classes[usize::from(id.class())].name == "Point");
    }

    fn holds_views(&self) -> bool {
        self.clients.iter().take(COMPUTING_CLIENTS as usize).all(|client| {
            let (Some(name), Some(world)) = (client.name(), client.world()) else { return false };
            let who = Client::named(name);
            self.points.iter().all(|&id| world.is_alive(id) || !self.server.world().sees(&who, id))
        })
    }
}

/// Gives the message in a packet, and counts what it takes on a stream.
fn carry(packet: Packet, total: &mut f64) -> Result<Vec<u8>> {
    let Packet::Message(message) = packet else { return Err("a connection was closed".into()) };
    let mut stream = Vec::new();
    net::frame(&message, &mut stream);
    *total += stream.len() as f64;
    Ok(message)
}
