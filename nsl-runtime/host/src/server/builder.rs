//! Sets up a [`Server`].

use std::fmt;
use std::marker::PhantomData;

use nsl_runtime::net::Authenticator;
use nsl_runtime::{Script, World};

use super::{Server, Service, Setup};
use crate::transport::{Address, Gate, Listeners, random_bytes};
use crate::{Certificate, DEFAULT_ADDRESS, Error, ErrorKind, Logins, ServerLimits};

/// Sets up a [`Server`].
#[must_use]
pub struct ServerBuilder<S> {
    world: World<S>,
    addresses: Vec<String>,
    certificate: Option<Certificate>,
    authenticator: Option<Box<dyn Authenticator>>,
    limits: ServerLimits,
    view_all: bool,
}

impl<S: Script> ServerBuilder<S> {
    pub(super) fn new(world: World<S>) -> Self {
        let limits = ServerLimits::default();
        ServerBuilder { world, addresses: Vec::new(), certificate: None, authenticator: None, limits, view_all: false }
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

    /// Opens the sockets. Clients are let in as the server [steps](Server::step).
    ///
    /// # Errors
    ///
    /// If an address is malformed or cannot be listened on, or is not on loopback and there is no authenticator.
    pub fn start(mut self) -> Result<Server<S>, Error> {
        if self.addresses.is_empty() {
            self.addresses.push(DEFAULT_ADDRESS.into());
        }
        let addresses = self.addresses.iter().map(|text| text.parse()).collect::<Result<Vec<Address>, _>>()?;
        let listeners = Listeners::bind(&addresses, self.certificate, Gate::new(&self.limits))?;
        if let (None, Some(address)) = (&self.authenticator, listeners.public_address()) {
            let advice = "give the server an authenticator, such as `Logins::guests()` to admit anyone";
            return Err(Error::new(ErrorKind::Usage, format!("{address} is not on loopback; {advice}")));
        }
        let addresses = listeners.addresses().iter().map(Address::to_string).collect();
        let fingerprint = listeners.certificate().map(Certificate::fingerprint);
        let setup = Setup {
            listeners,
            authenticator: self.authenticator.unwrap_or_else(|| Box::new(Logins::guests())),
            limits: self.limits,
            view_all: self.view_all,
            ticket_secret: random_bytes(),
        };
        let (world, inputs) = self.world.into_raw();
        let mut service = Service::start(world, setup)?;
        inputs.into_iter().for_each(|input| service.sessions.queue(input));
        Ok(Server { service, addresses, fingerprint, script: PhantomData })
    }
}

impl<S> fmt::Debug for ServerBuilder<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ServerBuilder").field("world", &self.world).field("addresses", &self.addresses).finish()
    }
}
