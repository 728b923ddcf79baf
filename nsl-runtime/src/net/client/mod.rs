//! The client's end of a session.

mod clock;
mod desync;
mod events;
mod game;
mod line;
mod mirror;
mod outbox;
mod settings;
#[cfg(test)]
mod tests;
mod timeline;

use std::fmt;
use std::time::Duration;

pub use self::desync::Desync;
pub use self::events::{EventReport, Stage};
use self::game::{Books, Game};
use self::line::Line;
use self::outbox::Outbox;
pub use self::outbox::SubmitError;
pub use self::settings::{Audit, ClientSettings, ClientStats, Status};
use super::directions::DIRECTIONS;
use super::wire::{Hello, Ticket, ToServer, Welcome};
use super::{Goodbye, Login, NAME_BYTES, Packet, Reason, TOKEN_BYTES};
use crate::id::{LAST_FRAME, Ref};
use crate::program::Program;
use crate::record::Parcel;
use crate::schema::RecordKind;
use crate::simulation::Simulation;
use crate::step::with_deep_stack;

/// How much longer than the server's grace period a client waits for a name that may be its own.
const NAME_PATIENCE: Duration = Duration::from_secs(30);

/// One player's part of a world, which runs ahead of the server and is put right by it.
///
/// While its [`status`](Client::status) is `Offline`, make it a connection. Pass on what arrives, call
/// [`update`](Client::update) at least once a frame, and then send its packets.
pub struct Client {
    program: &'static Program,
    login: Login,
    settings: ClientSettings,
    status: Status,
    last_goodbye: Option<Goodbye>,
    line: Line,
    game: Option<Game>,
    /// Whether the game began on the present line.
    is_game_current: bool,
    /// From a welcome whose connection broke before the game began.
    unused_ticket: Option<Ticket>,
    books: Books,
    /// The latest time that it has been told.
    now: Duration,
    /// A hello whose answer was lost may have taken its name. The server will have given that up by this time.
    name_may_be_own_until: Duration,
    /// Whether it has lost a session or the answer to a hello, and has not yet been refused its name.
    may_be_in_the_world: bool,
}

impl Client {
    /// A client that is yet to connect.
    pub fn new(program: &'static Program, login: Login, settings: ClientSettings) -> Client {
        Client {
            program,
            login,
            settings,
            status: Status::Offline,
            last_goodbye: None,
            line: Line::default(),
            game: None,
            is_game_current: false,
            unused_ticket: None,
            books: Books::default(),
            now: Duration::ZERO,
            name_may_be_own_until: Duration::ZERO,
            may_be_in_the_world: false,
        }
    }

    /// Notes that a new connection is up, and says hello on it. If it has had a session, it asks to resume that.
    pub fn connected(&mut self, has_datagrams: bool, now: Duration) {
        if let Some(welcome) = self.line.welcome.take() {
            self.unused_ticket = Some(welcome.ticket);
        }
        (self.line, self.is_game_current) = (Line::open(has_datagrams, now), false);
        if let Status::Closed(_) = self.status {
            return self.line.packets.push_back(Packet::Close);
        }
        if self.login.token.as_ref().is_some_and(|token| token.len() > TOKEN_BYTES)
            || self.login.name.len() > NAME_BYTES
        {
            self.status = Status::Greeting;
            let limits = format!("a name has at most {NAME_BYTES} bytes, and a token {TOKEN_BYTES}");
            return self.hang_up(Reason::Refused.because(limits));
        }
        let hello = self.hello();
        self.line.send(&hello, &mut self.books.stats);
        self.status = Status::Greeting;
    }

    pub(super) fn hello(&self) -> ToServer {
        let newest = self.line.welcome.as_ref().map(|welcome| &welcome.ticket).or(self.unused_ticket.as_ref());
        let ticket = newest.or(self.game.as_ref().map(|game| &game.ticket)).cloned();
        ToServer::Hello(Hello { fingerprint: self.program.fingerprint(), login: self.login.clone(), ticket })
    }

    /// Takes a message or a datagram. It takes effect in the next [`update`](Client::update).
    pub fn receive(&mut self, bytes: &[u8], now: Duration) {
        // A node's directions are for the navigator, if there is one.
        if self.is_connected() && bytes.first() != Some(&DIRECTIONS) {
            match self.line.receive(bytes, now, &mut self.books.stats) {
                Ok(None) => {}
                Ok(Some(goodbye)) => self.hang_up(goodbye),
                Err(error) => self.hang_up(Reason::Garbage.because(error)),
            }
        }
    }

    /// Notes that the connection has gone.
    pub fn disconnected(&mut self) {
        if self.is_connected() {
            self.hang_up(Reason::Lost.into());
        }
        self.line.packets.clear();
    }

    /// Ends the session, after the inputs that have been submitted for the next frames.
    pub fn leave(&mut self) {
        self.flush(self.now);
        if self.is_connected() {
            self.line.send(&ToServer::Leave, &mut self.books.stats);
        }
        self.hang_up(Reason::Left.into());
    }

    /// Gives an input to the controlled object `to`, or with `null` to each whose class receives it. It is applied
    /// here in the next frame, after the local lag, and exactly once on the server.
    pub fn submit(&mut self, to: Ref, input: Parcel) -> Result<(), SubmitError> {
        self.submit_at(0, to, input)
    }

    /// Likewise, but no earlier than in this frame.
    pub fn submit_at(&mut self, frame: u64, to: Ref, input: Parcel) -> Result<(), SubmitError> {
        let is_closed = matches!(self.status, Status::Closed(_));
        let game = self.game.as_mut().filter(|_| !is_closed).ok_or(SubmitError::NoSession)?;
        let record = self.program.schema().record(input.number());
        record.filter(|record| record.kind == RecordKind::Input).ok_or(SubmitError::NotAnInput)?;
        let frame = frame.min(LAST_FRAME).max(game.next_input_frame(&self.settings));
        self.books.outbox.push(frame, to, input, game.input_bytes)
    }

    /// Confirms what has arrived, rolls back at most once, predicts as far as the clock says, and reports.
    pub fn update(&mut self, now: Duration) {
        self.books.ledger.reports.clear();
        self.books.desyncs.clear();
        self.now = self.now.max(now);
        if self.line.has_update()
            && let Some(welcome) = self.line.welcome.take()
        {
            self.begin(*welcome);
        }
        let depth = self.game.as_ref().map_or(0, |game| game.timeline.world().store().stack_depth());
        with_deep_stack(depth, || self.play());
        if self.is_connected() && self.now.saturating_sub(self.line.last_heard) > self.settings.silence {
            self.hang_up(Reason::Silence.into());
        }
        self.flush(now);
    }

    /// Sends what has been submitted since the last update, without waiting for the next.
    pub fn flush(&mut self, now: Duration) {
        if let Some(game) = self.game.as_mut().filter(|_| self.status == Status::Playing) {
            game.report(&mut self.line, now, &self.settings, &mut self.books);
        }
    }

    /// Takes the next thing to do with the connection.
    pub fn poll_packet(&mut self) -> Option<Packet> {
        self.line.packets.pop_front()
    }

    /// Where it stands with the server.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// Why its last connection ended.
    pub fn last_goodbye(&self) -> Option<&Goodbye> {
        self.last_goodbye.as_ref()
    }

    /// Its objects in the frame that is to be shown, once it has joined. A light client's world stays empty.
    pub fn world(&self) -> Option<&Simulation> {
        self.game.as_ref().map(|game| game.timeline.world())
    }

    /// The last frame that the server has confirmed.
    pub fn confirmed_frame(&self) -> u64 {
        self.game.as_ref().map_or(0, |game| game.confirmed)
    }

    /// The frame that is to be shown.
    pub fn frame(&self) -> u64 {
        self.game.as_ref().map_or(0, |game| game.shown)
    }

    /// How far to blend from the frame before that one, for drawing.
    pub fn blend(&self) -> f32 {
        self.game.as_ref().map_or(1.0, |game| game.clock.fraction())
    }

    /// The player's name in the world, once it has joined.
    pub fn name(&self) -> Option<&str> {
        self.game.as_ref().map(|game| game.ticket.name.as_str())
    }

    /// The frame in which its session began.
    pub fn joined_frame(&self) -> Option<u64> {
        self.game.as_ref().map(|game| game.ticket.since)
    }

    /// The objects that it may send inputs to, in object order.
    pub fn controls(&self) -> &[Ref] {
        self.game.as_ref().map_or(&[], |game| &game.timeline.controls)
    }

    /// What the last update had to say of events.
    pub fn events(&self) -> &[EventReport] {
        &self.books.ledger.reports
    }

    /// The desyncs that were repaired in the last update.
    pub fn desyncs(&self) -> &[Desync] {
        &self.books.desyncs
    }

    /// What it has done so far.
    pub fn stats(&self) -> ClientStats {
        self.books.stats
    }

    /// With [`ClientSettings::audit`], takes the frames that were confirmed since the last call.
    pub fn take_audits(&mut self) -> Vec<Audit> {
        std::mem::take(&mut self.books.audits)
    }

    fn is_connected(&self) -> bool {
        matches!(self.status, Status::Greeting | Status::Playing)
    }

    fn begin(&mut self, welcome: Welcome) {
        let (books, applied) = (&mut self.books, welcome.inputs);
        let mut game = match Game::new(self.program, welcome, &self.settings, &self.line) {
            Ok(game) => game,
            Err(error) => return self.hang_up(Reason::Garbage.because(error)),
        };
        if let Some(old) = self.game.as_ref().filter(|old| old.ticket == game.ticket) {
            books.stats.resumes += 1;
            books.stats.inputs_confirmed += books.outbox.resume(applied);
            // The host never sees time go back, unless the server itself has.
            if game.confirmed >= old.confirmed {
                game.shown = game.shown.max(old.shown);
            } else {
                books.outbox.bring_forward(old.next_input_frame(&self.settings), game.confirmed + 1);
                books.ledger.cancel_all();
            }
        } else {
            books.outbox = Outbox::starting_at(applied);
            books.ledger.cancel_all();
        }
        (self.game, self.is_game_current, self.unused_ticket) = (Some(game), true, None);
        if self.status == Status::Greeting {
            self.status = Status::Playing;
        }
    }

    fn play(&mut self) {
        let Some(game) = &mut self.game else { return };
        let confirmed = match self.is_game_current {
            true => game.confirm(&mut self.line, &self.settings, &mut self.books),
            false => Ok(()),
        };
        game.predict(self.now, &self.settings, &mut self.books);
        if let Err(error) = confirmed {
            self.hang_up(Reason::Garbage.because(error));
        }
        if let Status::Closed(_) = self.status {
            self.books.ledger.cancel_all();
        } else if let Some(game) = self.game.as_ref().filter(|_| !self.settings.confirmed_events_only) {
            game.reconcile_events(&mut self.books);
        }
    }

    fn hang_up(&mut self, goodbye: Goodbye) {
        if self.is_connected() {
            self.line.packets.push_back(Packet::Close);
        }
        if goodbye.reason == Reason::Garbage {
            self.line.discard();
        }
        // A server may have stored the join and then died, or have restarted without its secret. Either way it keeps the
        // player for its grace period, and no ticket fits.
        let is_unanswered = self.status == Status::Greeting
            && matches!(goodbye.reason, Reason::Lost | Reason::Silence | Reason::Shutdown);
        if is_unanswered || self.is_game_current && !goodbye.reason.is_final() {
            self.may_be_in_the_world = true;
        } else if goodbye.reason == Reason::NameTaken && std::mem::take(&mut self.may_be_in_the_world) {
            self.name_may_be_own_until = self.now.saturating_add(goodbye.grace).saturating_add(NAME_PATIENCE);
        }
        let is_own_name = goodbye.reason == Reason::NameTaken && self.now < self.name_may_be_own_until;
        if !matches!(self.status, Status::Closed(_)) {
            let is_final = goodbye.reason.is_final() && !is_own_name;
            self.status = if is_final { Status::Closed(goodbye.clone()) } else { Status::Offline };
            self.last_goodbye = Some(goodbye);
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Client({}, {:?}, frame {})", self.program.name(), self.status, self.frame())
    }
}
