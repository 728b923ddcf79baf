//! A world that clients can join.

mod builder;
mod bundles;
mod log;
mod pace;
mod service;
#[cfg(test)]
mod tests;

use std::fmt;
use std::marker::PhantomData;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use nsl_runtime::raw::{Command, Input, Simulation};
use nsl_runtime::{Frame, Message, Parcel, Ref, Script, Stopped, View, World};

pub use self::builder::ServerBuilder;
pub use self::log::SessionLog;
pub use self::service::{Halt, Service, Setup};
#[cfg(feature = "cluster")]
pub use self::service::{line_limits, session_settings};
use crate::monitor::Monitor;
use crate::{Error, Fingerprint};

/// A world of the program `S` that [clients](crate::Client) can join. Its sockets have a thread of their own.
///
/// ```
/// # use nsl_example::race::*;
/// let mut server = nsl_host::Server::builder(Race::builder().start()?).listen("127.0.0.1:0").start()?;
/// println!("listening on {}", server.addresses()[0]);
/// while server.view().frame() < 3 {
///     server.wait();
///     server.step()?.faults().for_each(|fault| eprintln!("{fault}"));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Dropping it says goodbye to the clients, and waits up to two seconds for that to reach them. It also writes a
/// last checkpoint to the data folder, if there is one.
pub struct Server<S> {
    service: Service,
    addresses: Vec<String>,
    fingerprint: Option<Fingerprint>,
    script: PhantomData<fn() -> S>,
}

impl<S: Script> Server<S> {
    /// Begins to set up a server for a world, new or loaded. A recording of that world is discarded.
    ///
    /// Players who are in it already have no session, so they leave in the next frame.
    pub fn builder(world: World<S>) -> ServerBuilder<S> {
        ServerBuilder::new(world)
    }

    /// Where it listens, in the order given and with the real ports.
    pub fn addresses(&self) -> &[String] {
        &self.addresses
    }

    /// What a client can [pin](crate::ClientBuilder::pin), if any address is encrypted.
    pub fn fingerprint(&self) -> Option<Fingerprint> {
        self.fingerprint
    }

    /// Where its [metrics](ServerBuilder::metrics) are, with the real port.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.service.monitor.as_ref().map(Monitor::address)
    }

    /// Sleeps until the next frame is due.
    pub fn wait(&self) {
        self.service.pace.wait();
    }

    /// How long it is until the next frame is due, for a host that cannot [wait](Server::wait). Zero means now.
    pub fn time_to_next_frame(&self) -> Duration {
        self.service.pace.time_left(Instant::now())
    }

    /// Runs the next frame with the joins, leaves and inputs that have arrived, and tells the clients of it.
    ///
    /// # Errors
    ///
    /// If the world has broken its limit on objects, or the frame cannot be written to the
    /// [data folder](ServerBuilder::data). No client learns of that frame, and the server cannot go on.
    pub fn step(&mut self) -> Result<Frame<'_, S>, Error> {
        self.service.step()?;
        self.service.publish();
        Ok(self.last_frame())
    }

    /// What came out of the last frame that has run.
    pub fn last_frame(&self) -> Frame<'_, S> {
        Frame::from_raw(self.world())
    }

    /// The objects and the players, as they are at the end of the last frame.
    pub fn view(&self) -> View<'_, S> {
        View::from_raw(self.world())
    }

    /// Puts a message into an object's mailbox for the next frame, as [`World::send`] does.
    pub fn send(&mut self, to: Ref, message: impl Message<S>) {
        self.service.sessions.queue(Input::Message { to, message: Parcel::new(message) });
    }

    /// Takes a player out of the world in the next frame, and tells its client why.
    pub fn kick(&mut self, who: &nsl_runtime::Client, reason: &str) {
        self.service.sessions.queue(Input::Command(who.clone(), Command::Kick(reason.into())));
    }

    /// A snapshot, as [`World::save`] makes.
    ///
    /// # Errors
    ///
    /// If the world has stopped.
    pub fn save(&self) -> Result<Vec<u8>, Stopped> {
        self.world().save()
    }

    /// The hash of the whole world, as [`World::hash`] gives.
    pub fn hash(&mut self) -> u64 {
        self.service.sessions.world_mut().hash()
    }

    fn world(&self) -> &Simulation {
        self.service.sessions.world()
    }
}

impl<S> fmt::Debug for Server<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Server").field("world", self.service.sessions.world()).field("at", &self.addresses).finish()
    }
}
