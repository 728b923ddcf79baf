//! A player's end of a networked game.

mod builder;
mod caller;

use std::fmt;
use std::marker::PhantomData;
use std::time::Instant;

use nsl_runtime::net::{ClientStats, Desync, EventReport, Login, Stage, SubmitError};
use nsl_runtime::raw::Simulation;
use nsl_runtime::{Event, Input, Parcel, Ref, Script, View};

pub use self::builder::ClientBuilder;
pub use self::caller::{Caller, line_limits};
use crate::Error;
use crate::transport::Hub;

/// A player's part of a [server](crate::Server)'s world. It runs ahead of the server, and is put right by it.
///
/// Its socket has a thread of its own, so no call but `connect` waits. After a lost connection it resumes by itself.
///
/// ```
/// # use nsl_example::race::*;
/// # let mut server = nsl_host::Server::builder(Race::builder().start()?).listen("127.0.0.1:0").start()?;
/// # let address = server.addresses()[0].clone();
/// # std::thread::spawn(move || while { server.wait(); server.step().is_ok() } {});
/// use nsl_host::{Client, Login};
/// use std::time::{Duration, Instant};
///
/// let mut client = Client::<Race>::connect(&address, Login::guest("ann"))?;
/// client.submit(Dash { metres: 5, ..Default::default() })?;
/// while !client.view().all::<Runner>().any(|runner| runner.distance() == 5) {
///     std::thread::sleep(Duration::from_millis(10));
///     client.update(Instant::now())?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Dropping it leaves the game, and waits up to two seconds for the server to hear of that.
pub struct Client<S> {
    caller: Caller,
    hub: Hub,
    events: Vec<EventReport>,
    /// The first update reports these.
    events_of_joining: Vec<EventReport>,
    script: PhantomData<fn() -> S>,
}

/// Where a [`Client`] stands with its server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It is in the game.
    Playing,
    /// It has no connection, for this reason, and keeps trying. Its view stands still, and its inputs wait.
    Reconnecting(Error),
    /// It is out for good.
    Closed(Error),
}

/// News of one event.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventNews<'a, E> {
    /// The event.
    pub event: &'a E,
    /// How sure it is.
    pub stage: Stage,
    /// The object that emitted it, or `null` if that is a server object.
    pub by: Ref,
    /// Its frame, as far as is known.
    pub frame: u64,
}

impl<E> Clone for EventNews<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for EventNews<'_, E> {}

impl<S: Script> Client<S> {
    /// [Joins a server](ClientBuilder::connect) with the default settings.
    ///
    /// # Errors
    ///
    /// If no server answers, if its certificate is not trusted, or if it turns the client away.
    pub fn connect(address: &str, login: Login) -> Result<Client<S>, Error> {
        Client::builder().connect(address, login)
    }

    /// Begins to set up a client.
    pub fn builder() -> ClientBuilder<S> {
        ClientBuilder::new()
    }

    /// Takes in what has arrived, rolls back once if a guess was wrong, and predicts up to `now`.
    ///
    /// Call it for each picture that is drawn, and at least once a frame.
    ///
    /// # Errors
    ///
    /// If the client is out for good, as after a kick. The view and this update's events can still be read.
    pub fn update(&mut self, now: Instant) -> Result<(), Error> {
        self.hub.receive().0.into_iter().for_each(|arrival| self.caller.take(arrival));
        self.caller.update(&mut self.hub, now);
        self.hub.flush();
        self.events = std::mem::take(&mut self.events_of_joining);
        self.events.extend_from_slice(self.caller.session.events());
        self.caller.failure().map_or(Ok(()), Err)
    }

    /// The objects that the player sees, as predicted, and already [blended](View::blended) for the last update.
    pub fn view(&self) -> View<'_, S> {
        View::from_raw(self.world()).blended(self.caller.session.blend())
    }

    /// What the last update had to say of the events of one type.
    ///
    /// Each event comes once as predicted and once more as confirmed or cancelled, however often its frame is run.
    pub fn events<E: Event<S>>(&self) -> impl Iterator<Item = EventNews<'_, E>> {
        self.events.iter().filter_map(|&EventReport { ref event, stage, by, frame, .. }| {
            Some(EventNews { event: event.get()?, stage, by, frame })
        })
    }

    /// Gives an input to each controlled object whose class receives it.
    ///
    /// It shows here in the next frame, after the local lag. The server applies a session's inputs in order and
    /// exactly once, across lost connections too.
    ///
    /// # Errors
    ///
    /// If the input is too large, too many are waiting for the server, or the client is out for good.
    pub fn submit(&mut self, input: impl Input<S>) -> Result<(), SubmitError> {
        self.send(Ref::NULL, Parcel::new(input))
    }

    /// Like [`submit`](Client::submit), for one object. The input is dropped unless the player controls it.
    ///
    /// # Errors
    ///
    /// As for `submit`.
    pub fn submit_to(&mut self, to: Ref, input: impl Input<S>) -> Result<(), SubmitError> {
        if to.is_null() { Ok(()) } else { self.send(to, Parcel::new(input)) }
    }

    /// The player, under the name that the server gave it.
    pub fn player(&self) -> nsl_runtime::Client {
        self.caller.session.name().map(nsl_runtime::Client::named).unwrap_or_default()
    }

    /// The objects that the player controls, in object order.
    pub fn controls(&self) -> &[Ref] {
        self.caller.session.controls()
    }

    /// Where it stands with the server.
    pub fn status(&self) -> Status {
        match (self.caller.failure(), self.caller.trouble()) {
            (Some(failure), _) => Status::Closed(failure),
            (None, Some(trouble)) => Status::Reconnecting(trouble.clone()),
            (None, _) => Status::Playing,
        }
    }

    /// The last frame that the server has confirmed. The view is of a later one, or the same.
    pub fn confirmed_frame(&self) -> u64 {
        self.caller.session.confirmed_frame()
    }

    /// The value of `FPS`.
    pub fn fps(&self) -> u32 {
        self.world().fps()
    }

    /// What it has done so far.
    pub fn stats(&self) -> ClientStats {
        self.caller.session.stats()
    }

    /// The desyncs that the last update repaired. Each displays with its object and field.
    pub fn desyncs(&self) -> &[Desync] {
        self.caller.session.desyncs()
    }

    fn send(&mut self, to: Ref, input: Parcel) -> Result<(), SubmitError> {
        self.caller.session.submit(to, input)?;
        self.caller.flush(&mut self.hub, Instant::now());
        self.hub.flush();
        Ok(())
    }

    fn world(&self) -> &Simulation {
        self.caller.session.world().expect("a client is handed out once it has joined")
    }
}

impl<S> Drop for Client<S> {
    fn drop(&mut self) {
        self.caller.leave(&mut self.hub);
    }
}

impl<S> fmt::Debug for Client<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.caller.session.fmt(out)
    }
}
