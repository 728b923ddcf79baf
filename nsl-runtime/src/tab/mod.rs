//! One player's tab in a browser, without the page and the socket.
//!
//! `play` runs a [`Tab`] natively for each page, and under `serve --web` the page runs it as a WebAssembly [`module`].
//! Either way the page gives it lines of text, and gets pictures and reports.

mod command;
mod lines;
pub mod module;
mod report;
mod weather;

use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use self::command::Command;
use self::lines::{Arrival, Lines};
use crate::id::Ref;
use crate::net::{Client, ClientSettings, ConnectionId, Login, Navigator, Packet, Status};
use crate::program::Program;
use crate::scene::{Controls, Gesture, draw_client};

const REPORT_INTERVAL: Duration = Duration::from_millis(250);
/// So that the pointer takes at most half of the inputs that a server allows by default.
const POINTER_INTERVAL: Duration = Duration::from_millis(17);
/// How many pictures a page may have that it has not yet shown. A hidden one costs no drawing.
const UNSHOWN_PICTURES: u8 = 2;

/// What a tab wants done.
#[derive(Debug)]
pub enum Order {
    /// Connect to this address. Tell the tab when that has opened, and when it has closed or failed.
    Dial(ConnectionId, String),
    /// Do this with a connection, unless it has closed.
    Send(ConnectionId, Packet),
    /// Give the page the bytes of a scene.
    Picture(Vec<u8>),
    /// Give the page this JSON.
    Report(String),
}

/// A client with its controls, which dials until it is turned away. Update it every few milliseconds.
pub struct Tab {
    session: Client,
    controls: Controls,
    navigator: Navigator,
    lines: Lines,
    /// Why the last connection could not be made, or broke. Following a redirect is no trouble.
    trouble: Option<String>,
    last_desync: Option<String>,
    /// The frame in which the pointer was last passed on, and when.
    pointed: (u64, Duration),
    pictured: Option<u64>,
    unshown: u8,
    reported: Option<(Status, Duration)>,
}

impl Tab {
    /// It dials in its first update.
    pub fn new(program: &'static Program, address: &str, login: Login, settings: ClientSettings) -> Tab {
        let seed = xxh3_64(login.name.as_bytes()) ^ xxh3_64(login.token.as_deref().unwrap_or_default().as_bytes());
        Tab {
            session: Client::new(program, login, settings),
            controls: Controls::new(program),
            navigator: Navigator::new(address, seed),
            lines: Lines::new(seed),
            trouble: None,
            last_desync: None,
            pointed: (0, Duration::ZERO),
            pictured: None,
            unshown: 0,
            reported: None,
        }
    }

    /// Reads a page's first message: its token, which may be empty, and on the next line its name.
    pub fn login(text: &str) -> Login {
        let (token, name) = text.split_once('\n').unwrap_or(("", text));
        Login { name: name.into(), token: (!token.is_empty()).then(|| token.into()) }
    }

    /// Takes one of the page's later messages. Nonsense is ignored.
    pub fn command(&mut self, line: &str, now: Duration) {
        self.lines.now = now;
        match Command::parse(line) {
            Some(Command::Gesture(gesture)) if *self.status() != Status::Playing => self.controls.defer(gesture),
            Some(Command::Gesture(gesture)) => {
                self.controls.handle(gesture);
                if !matches!(gesture, Gesture::Pointer { .. }) {
                    self.submit(now);
                    self.pass_on();
                }
            }
            Some(Command::Weather { latency, loss }) => self.lines.weather.set(latency, loss),
            Some(Command::Shown) => self.unshown = self.unshown.saturating_sub(1),
            Some(Command::Leave) => self.leave(now),
            None => {}
        }
    }

    /// Notes that dialling has succeeded.
    pub fn opened(&mut self, connection: ConnectionId, has_datagrams: bool, now: Duration) {
        self.lines.now = now;
        self.navigator.opened(&mut self.session, &mut self.lines, connection, has_datagrams, now);
        self.pass_on();
    }

    /// Takes a message or a datagram from the server.
    pub fn receive(&mut self, connection: ConnectionId, bytes: Vec<u8>, now: Duration) {
        self.lines.take(connection, Arrival::Bytes(bytes), now);
    }

    /// Notes that a connection has gone, or that dialling has failed for this cause.
    pub fn closed(&mut self, connection: ConnectionId, failure: Option<String>, now: Duration) {
        self.lines.take(connection, Arrival::End(failure), now);
    }

    /// Leaves the game at once, whatever the weather.
    pub fn leave(&mut self, now: Duration) {
        self.lines.now = now;
        self.session.leave();
        self.pass_on();
    }

    /// Plays on to `now`.
    pub fn update(&mut self, now: Duration) {
        let losses = self.navigator.losses();
        let failure = self.take_arrivals(now);
        self.session.update(now);
        self.last_desync = self.session.desyncs().last().map(ToString::to_string).or(self.last_desync.take());
        if self.pointed.0 != self.session.frame() && now >= self.pointed.1 + POINTER_INTERVAL {
            self.submit(now);
        }
        self.navigator.update(&mut self.session, &mut self.lines, now);
        self.pass_on();
        if *self.session.status() == Status::Playing {
            self.trouble = None;
        } else if self.navigator.losses() > losses {
            self.trouble = failure.or_else(|| self.session.last_goodbye().map(ToString::to_string));
        }
        self.report(now);
        self.draw();
    }

    /// Where it stands with the server.
    pub fn status(&self) -> &Status {
        self.session.status()
    }

    /// Takes the next thing to do.
    pub fn poll(&mut self) -> Option<Order> {
        self.lines.orders.pop_front()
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

    /// Gives the cause, if the session's connection could not be made.
    fn take_arrivals(&mut self, now: Duration) -> Option<String> {
        let Tab { session, navigator, lines, .. } = self;
        let mut failure = None;
        lines.now = now;
        while let Some((time, (connection, arrival))) = lines.next_arrival() {
            match arrival {
                Arrival::Bytes(bytes) => navigator.receive(session, lines, connection, &bytes, time),
                Arrival::End(cause) => {
                    failure = cause.filter(|_| navigator.connection() == Some(connection)).or(failure);
                    navigator.closed(session, lines, connection, time);
                }
            }
        }
        failure
    }

    fn pass_on(&mut self) {
        self.navigator.flush(&mut self.session, &mut self.lines);
        self.lines.release(matches!(self.session.status(), Status::Closed(_)));
    }

    fn report(&mut self, now: Duration) {
        let status = self.session.status();
        if self.reported.as_ref().is_none_or(|(said, then)| said != status || now >= *then + REPORT_INTERVAL) {
            self.reported = Some((status.clone(), now));
            self.lines.orders.push_back(Order::Report(report::json(self, now)));
        }
    }

    fn draw(&mut self) {
        if self.unshown < UNSHOWN_PICTURES
            && self.pictured != Some(self.session.frame())
            && let Some(scene) = draw_client(&self.session)
        {
            (self.pictured, self.unshown) = (Some(self.session.frame()), self.unshown + 1);
            self.lines.orders.push_back(Order::Picture(scene.to_bytes()));
        }
    }
}
