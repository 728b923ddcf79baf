//! One player's tab in a browser, without the page and the socket.
//!
//! `play` runs a [`Tab`] natively for each page, and under `serve --web` the page runs it as a WebAssembly [`module`].
//! Either way the page gives it lines of text, and gets pictures and reports.

mod command;
pub mod module;
mod report;
mod weather;

use std::collections::VecDeque;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use self::command::Command;
use self::weather::{Delay, Weather};
use crate::id::Ref;
use crate::net::directions::{self, ToNavigator, ToNode};
use crate::net::{self, Client, ClientSettings, Itinerary, Login, Packet, Status};
use crate::program::Program;
use crate::scene::{Controls, Gesture, draw_client};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_DIAL: Duration = Duration::from_secs(10);
const REPORT_INTERVAL: Duration = Duration::from_millis(250);
/// So that the pointer takes at most half of the inputs that a server allows by default.
const POINTER_INTERVAL: Duration = Duration::from_millis(17);
/// How many pictures a page may have that it has not yet shown. A hidden one costs no drawing.
const UNSHOWN_PICTURES: u8 = 2;

/// What a tab wants done.
#[derive(Debug)]
pub enum Order {
    /// Connect to the server, or to this node of its cluster, and answer with [`Tab::opened`] or [`Tab::closed`].
    Dial(String),
    /// After a `Close`, the tab must hear no more of that connection.
    Send(Packet),
    /// Give the page the bytes of a scene.
    Picture(Vec<u8>),
    /// Give the page this JSON.
    Report(String),
}

enum Wire {
    /// Until this time.
    Down(Duration),
    /// Since this time.
    Dialling(Duration),
    Up,
}

enum Arrival {
    Bytes(Vec<u8>),
    End,
}

/// A client with its controls, which dials until it is turned away. Update it every few milliseconds.
pub struct Tab {
    session: Client,
    controls: Controls,
    weather: Weather,
    incoming: Delay<Arrival>,
    outgoing: Delay<Packet>,
    wire: Wire,
    itinerary: Itinerary,
    pause: Duration,
    /// Why the last connection could not be made, or broke.
    trouble: Option<String>,
    last_desync: Option<String>,
    orders: VecDeque<Order>,
    /// The frame in which the pointer was last passed on, and when.
    pointed: (u64, Duration),
    pictured: Option<u64>,
    unshown: u8,
    reported: Option<(Status, Duration)>,
}

impl Tab {
    /// It dials in its first update.
    pub fn new(program: &'static Program, login: Login, settings: ClientSettings) -> Tab {
        Tab {
            weather: Weather::calm(xxh3_64(login.name.as_bytes())),
            session: Client::new(program, login, settings),
            controls: Controls::new(program),
            incoming: Delay::default(),
            outgoing: Delay::default(),
            wire: Wire::Down(Duration::ZERO),
            itinerary: Itinerary::default(),
            pause: FIRST_PAUSE,
            trouble: None,
            last_desync: None,
            orders: VecDeque::new(),
            pointed: (0, Duration::ZERO),
            pictured: None,
            unshown: 0,
            reported: None,
        }
    }

    /// Says where its server is, so that it can follow a cluster's redirects on the same transport.
    pub fn aimed_at(self, address: &str) -> Tab {
        Tab { itinerary: Itinerary::new(address), ..self }
    }

    /// Reads a page's first message: its token, which may be empty, and on the next line its name.
    pub fn login(text: &str) -> Login {
        let (token, name) = text.split_once('\n').unwrap_or(("", text));
        Login { name: name.into(), token: (!token.is_empty()).then(|| token.into()) }
    }

    /// Takes one of the page's later messages. Nonsense is ignored.
    pub fn command(&mut self, line: &str, now: Duration) {
        match Command::parse(line) {
            Some(Command::Gesture(gesture)) => {
                self.controls.handle(gesture);
                if !matches!(gesture, Gesture::Pointer { .. }) {
                    self.submit(now);
                    self.pass_on(now);
                }
            }
            Some(Command::Weather { latency, loss }) => self.weather.set(latency, loss),
            Some(Command::Shown) => self.unshown = self.unshown.saturating_sub(1),
            Some(Command::Leave) => self.leave(now),
            None => {}
        }
    }

    /// Notes that dialling has succeeded.
    pub fn opened(&mut self, has_datagrams: bool, now: Duration) {
        self.wire = Wire::Up;
        self.orders.extend(self.itinerary.seek().map(Order::Send));
        self.session.connected(has_datagrams, now);
        self.pass_on(now);
    }

    /// Takes a message or a datagram from the server.
    pub fn receive(&mut self, bytes: Vec<u8>, now: Duration) {
        self.incoming.push(net::is_datagram(&bytes), Arrival::Bytes(bytes), &mut self.weather, now);
    }

    /// Notes that the connection has gone, or that dialling has failed for this cause.
    pub fn closed(&mut self, cause: &str, now: Duration) {
        match self.wire {
            Wire::Up => self.incoming.push(false, Arrival::End, &mut self.weather, now),
            Wire::Dialling(_) => self.back_off(cause.into(), now),
            Wire::Down(_) => {}
        }
    }

    /// Leaves the game at once, whatever the weather.
    pub fn leave(&mut self, now: Duration) {
        self.session.leave();
        self.pass_on(now);
    }

    /// Plays on to `now`.
    pub fn update(&mut self, now: Duration) {
        while let Some((time, arrival)) = self.incoming.pop(now) {
            match arrival {
                Arrival::Bytes(bytes) => match directions::read(&bytes) {
                    // It has one connection at a time, so the node need not wait for a second.
                    Some(Ok(ToNavigator::Ahead { .. })) => {
                        self.orders.push_back(Order::Send(directions::message(&ToNode::Prepared)))
                    }
                    Some(Ok(directions)) => self.itinerary.hear(&directions),
                    Some(Err(_)) | None => self.session.receive(&bytes, time),
                },
                Arrival::End => self.session.disconnected(),
            }
        }
        self.session.update(now);
        self.last_desync = self.session.desyncs().last().map(ToString::to_string).or(self.last_desync.take());
        if self.pointed.0 != self.session.frame() && now >= self.pointed.1 + POINTER_INTERVAL {
            self.submit(now);
        }
        self.pass_on(now);
        self.tend_wire(now);
        self.report(now);
        self.draw();
    }

    /// Where it stands with the server.
    pub fn status(&self) -> &Status {
        self.session.status()
    }

    /// Takes the next thing to do.
    pub fn poll(&mut self) -> Option<Order> {
        self.orders.pop_front()
    }

    fn submit(&mut self, now: Duration) {
        if *self.session.status() == Status::Playing {
            self.pointed = (self.session.frame(), now);
            for input in self.controls.take(self.session.controls()) {
                // It fails only with hundreds waiting, and by then the connection is as good as lost.
                let _ = self.session.submit(Ref::NULL, input);
            }
            self.session.flush(now);
        }
    }

    fn pass_on(&mut self, now: Duration) {
        while let Some(packet) = self.session.poll_packet() {
            if packet != Packet::Close {
                self.outgoing.push(matches!(packet, Packet::Datagram(_)), packet, &mut self.weather, now);
            }
        }
        let is_over =
            matches!(self.wire, Wire::Up) && matches!(self.session.status(), Status::Offline | Status::Closed(_));
        while let Some((_, packet)) = self.outgoing.pop(if is_over { Duration::MAX } else { now }) {
            self.orders.push_back(Order::Send(packet));
        }
        if is_over {
            self.orders.push_back(Order::Send(Packet::Close));
            self.back_off(self.session.last_goodbye().map(ToString::to_string).unwrap_or_default(), now);
        }
    }

    fn tend_wire(&mut self, now: Duration) {
        match (self.session.status(), &self.wire) {
            (Status::Playing, _) => {
                (self.pause, self.trouble) = (FIRST_PAUSE, None);
                self.itinerary.arrive();
            }
            (Status::Offline, &Wire::Down(until)) if until <= now => {
                self.wire = Wire::Dialling(now);
                let random = (self.weather.chance() * f64::from(u32::MAX)) as u64;
                self.orders.push_back(Order::Dial(self.itinerary.next_address(random).into()));
            }
            (_, &Wire::Dialling(since)) if now > since + LONGEST_DIAL => {
                self.orders.push_back(Order::Send(Packet::Close));
                self.back_off("the server does not answer".into(), now);
            }
            _ => {}
        }
    }

    fn back_off(&mut self, trouble: String, now: Duration) {
        (self.incoming, self.outgoing) = Default::default();
        if self.itinerary.is_urgent() {
            self.wire = Wire::Down(now);
            return;
        }
        // The random part keeps a server's clients from all coming back in one moment.
        self.wire = Wire::Down(now + self.pause.mul_f64(0.5 + self.weather.chance() / 2.0));
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        self.trouble = Some(trouble);
    }

    fn report(&mut self, now: Duration) {
        let status = self.session.status();
        if self.reported.as_ref().is_none_or(|(said, then)| said != status || now >= *then + REPORT_INTERVAL) {
            self.reported = Some((status.clone(), now));
            self.orders.push_back(Order::Report(report::json(self, now)));
        }
    }

    fn draw(&mut self) {
        if self.unshown < UNSHOWN_PICTURES
            && self.pictured != Some(self.session.frame())
            && let Some(scene) = draw_client(&self.session)
        {
            (self.pictured, self.unshown) = (Some(self.session.frame()), self.unshown + 1);
            self.orders.push_back(Order::Picture(scene.to_bytes()));
        }
    }
}
