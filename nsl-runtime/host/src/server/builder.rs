//! Sets up a [`Server`].

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Duration;

use nsl_runtime::net::Authenticator;
use nsl_runtime::raw::{Options, Simulation};
use nsl_runtime::{Limits, Script, World};

use super::{Server, Service, Setup};
use crate::data::{CHECKPOINT_INTERVAL, DataError, DataFolder};
use crate::monitor::Monitor;
use crate::transport::{Address, Gate, Listeners};
use crate::{Certificate, DEFAULT_ADDRESS, Error, ErrorKind, Logins, ServerLimits, descriptors};

/// Sets up a [`Server`].
#[must_use]
pub struct ServerBuilder<S> {
    world: World<S>,
    addresses: Vec<String>,
    certificate: Option<Certificate>,
    authenticator: Option<Box<dyn Authenticator>>,
    limits: ServerLimits,
    view_all: bool,
    data: Option<PathBuf>,
    checkpoint_interval: Duration,
    metrics: Option<String>,
}

impl<S: Script> ServerBuilder<S> {
    pub(super) fn new(world: World<S>) -> Self {
        let limits = ServerLimits::default();
        ServerBuilder {
            world,
            addresses: Vec::new(),
            certificate: None,
            authenticator: None,
            limits,
            view_all: false,
            data: None,
            checkpoint_interval: CHECKPOINT_INTERVAL,
            metrics: None,
        }
    }

    /// Adds an address: `HOST:PORT` for plain TCP, or a URL with `quic://`, `ws://` or `wss://`.
    ///
    /// With the port 0 the system chooses one. With no address the server listens on `127.0.0.1:7777`.
    pub fn listen(mut self, address: impl Into<String>) -> Self {
        self.addresses.push(address.into());
        self
    }

    /// Sets the certificate for `quic://` and `wss://`. By default one is generated, which clients have to pin.
    pub fn certificate(self, certificate: Certificate) -> Self {
        ServerBuilder { certificate: Some(certificate), ..self }
    }

    /// Decides who gets in: [`Logins`], a closure or a type of your own.
    ///
    /// Without one the server admits guests, and listens on loopback only.
    pub fn authenticator(self, authenticator: impl Authenticator + 'static) -> Self {
        ServerBuilder { authenticator: Some(Box::new(authenticator)), ..self }
    }

    /// Sets what clients are allowed.
    pub fn limits(self, limits: ServerLimits) -> Self {
        ServerBuilder { limits, ..self }
    }

    /// Lets every client see all but server objects, whatever the script says.
    pub fn view_all(self, view_all: bool) -> Self {
        ServerBuilder { view_all, ..self }
    }

    /// Keeps the world in a folder, so that a crash loses no frame that a client saw confirmed.
    ///
    /// If the folder has a world already, the server goes on with that one and its seed, and the given world is
    /// dropped with the messages that were sent to it. A generated certificate is kept in the folder too.
    pub fn data(self, folder: impl Into<PathBuf>) -> Self {
        ServerBuilder { data: Some(folder.into()), ..self }
    }

    /// Sets how much of the data folder's log is gathered into each checkpoint. It is 30 seconds by default.
    pub fn checkpoint_interval(self, checkpoint_interval: Duration) -> Self {
        ServerBuilder { checkpoint_interval, ..self }
    }

    /// Serves `/metrics` and `/health` over HTTP, at `HOST:PORT` or at a port on loopback.
    pub fn metrics(self, address: impl Into<String>) -> Self {
        ServerBuilder { metrics: Some(address.into()), ..self }
    }

    /// Opens the sockets. Clients are let in as the server [steps](Server::step).
    ///
    /// # Errors
    ///
    /// If an address is malformed or cannot be listened on, or is not on loopback and there is no authenticator.
    /// If the data folder cannot be used, or its world has other params or limits than were set for the given one.
    pub fn start(mut self) -> Result<Server<S>, Error> {
        if self.addresses.is_empty() {
            self.addresses.push(DEFAULT_ADDRESS.into());
        }
        let addresses = self.addresses.iter().map(|text| text.parse()).collect::<Result<Vec<Address>, _>>()?;
        if let (None, Some(address)) = (&self.authenticator, addresses.iter().find(|it| !it.is_loopback())) {
            let advice = "give the server an authenticator, such as `Logins::guests()` to admit anyone";
            return Err(Error::new(ErrorKind::Usage, format!("{address} is not on loopback; {advice}")));
        }
        self.limits.connections = descriptors::make_room_for(self.limits.connections);
        let (mut world, mut inputs) = self.world.into_raw();
        let mut is_restored = false;
        let folder = self.data.as_deref().map(DataFolder::open).transpose()?;
        if let Some(folder) = &folder
            && let Some(restored) = restore(folder, &world)?
        {
            // A server that ended before its first frame has not delivered them.
            if restored.frame() != world.frame() || !folder.began_as(&mut world) {
                inputs.clear();
            }
            (world, is_restored) = (restored, true);
        }
        let monitor = self.metrics.as_deref().map(Monitor::start).transpose()?;
        let keeper = folder.as_ref().filter(|_| self.certificate.is_none()).map(DataFolder::path);
        let listeners = Listeners::bind(&addresses, self.certificate, Gate::new(&self.limits))?;
        let listeners = listeners.with_kept_certificate(|| keeper.map(Certificate::kept_in).transpose())?;
        let addresses = listeners.addresses().iter().map(Address::to_string).collect();
        let fingerprint = listeners.certificate().map(Certificate::fingerprint);
        let setup = Setup {
            listeners,
            authenticator: self.authenticator.unwrap_or_else(|| Box::new(Logins::guests())),
            limits: self.limits,
            view_all: self.view_all,
            folder,
            checkpoint_interval: self.checkpoint_interval,
            monitor,
        };
        let mut service = Service::start(world, setup)?;
        service.clear_players(|_| is_restored);
        inputs.into_iter().for_each(|input| service.sessions.queue(input));
        Ok(Server { service, addresses, fingerprint, script: PhantomData })
    }
}

/// The folder's world, if it has one, to be run as `given` would have been.
fn restore(folder: &DataFolder, given: &Simulation) -> Result<Option<Simulation>, DataError> {
    let mut options = Options::default();
    // A server never rewinds, and `lerp` needs one frame.
    (options.threads, options.history) = (given.threads(), 1);
    let Some(world) = folder.recover(given.program(), options)? else { return Ok(None) };
    let (wanted, kept) = (given.settings(), world.settings());
    if let Some((name, value)) = wanted.params.iter().find(|&(name, value)| kept.params.get(name) != Some(value)) {
        return Err(DataError::refused(folder.path(), format!("its world was not started with {name} set to {value}")));
    } else if wanted.limits != Limits::default() && wanted.limits != kept.limits {
        return Err(DataError::refused(folder.path(), format!("its world was started with {:?}", kept.limits)));
    }
    Ok(Some(world))
}

impl<S> fmt::Debug for ServerBuilder<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ServerBuilder").field("world", &self.world).field("addresses", &self.addresses).finish()
    }
}
