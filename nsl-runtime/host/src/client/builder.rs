//! Sets up a [`Client`].

use std::fmt;
use std::marker::PhantomData;
use std::thread::sleep;
use std::time::{Duration, Instant};

use nsl_runtime::Script;
use nsl_runtime::net::{self, ClientSettings, Login};

use super::{Caller, Client, line_limits};
use crate::transport::{Hub, Target};
use crate::{Error, Fingerprint};

/// How often [`ClientBuilder::connect`] looks for the server's answer.
const POLL: Duration = Duration::from_millis(2);

/// Sets up a [`Client`].
#[must_use]
pub struct ClientBuilder<S> {
    settings: ClientSettings,
    pin: Option<Fingerprint>,
    script: PhantomData<fn() -> S>,
}

impl<S: Script> ClientBuilder<S> {
    pub(super) fn new() -> Self {
        ClientBuilder { settings: ClientSettings::default(), pin: None, script: PhantomData }
    }

    /// Trusts the certificate with this fingerprint and no other, in place of the system's authorities.
    pub fn pin(self, fingerprint: Fingerprint) -> Self {
        ClientBuilder { pin: Some(fingerprint), ..self }
    }

    /// Delays the player's own inputs by some frames, which makes rollbacks that much shorter. 0 by default.
    pub fn local_lag(mut self, frames: u32) -> Self {
        self.settings.local_lag = frames;
        self
    }

    /// Sets how many frames it may run ahead of the last confirmed one. 32 by default.
    pub fn max_prediction(mut self, frames: u32) -> Self {
        self.settings.max_prediction = frames;
        self
    }

    /// Sets how many threads run objects; 0 means one for each core. 1 by default.
    pub fn threads(mut self, count: usize) -> Self {
        self.settings.threads = count;
        self
    }

    /// Reports [events](Client::events) only once they are confirmed.
    pub fn confirmed_events_only(mut self, only: bool) -> Self {
        self.settings.confirmed_events_only = only;
        self
    }

    /// Sets how long the server may be silent before a connection is given up. 5 seconds by default.
    pub fn timeout(mut self, silence: Duration) -> Self {
        self.settings.silence = silence;
        self
    }

    /// Joins the server at `HOST:PORT`, for plain TCP, or at a URL with `quic://`, `ws://` or `wss://`.
    ///
    /// It returns once the player is in the world. To keep drawing meanwhile, call it on another thread.
    ///
    /// # Errors
    ///
    /// If no server answers, if its certificate is not trusted, or if it turns the client away.
    pub fn connect(self, address: &str, login: Login) -> Result<Client<S>, Error> {
        let target = Target::new(address.parse()?, self.pin)?;
        let hub = Hub::start(line_limits(self.settings.silence), None)?;
        let session = net::Client::new(S::PROGRAM, login, self.settings);
        let caller = Caller::new(session, target.into(), Instant::now());
        let mut client = Client { caller, hub, events: Vec::new(), events_of_joining: Vec::new(), script: PhantomData };
        loop {
            let outcome = client.update(Instant::now());
            if client.caller.has_joined() {
                client.events_of_joining = std::mem::take(&mut client.events);
                return Ok(client);
            }
            outcome?;
            sleep(POLL);
        }
    }
}

impl<S> Clone for ClientBuilder<S> {
    fn clone(&self) -> Self {
        ClientBuilder { settings: self.settings.clone(), ..*self }
    }
}

impl<S> fmt::Debug for ClientBuilder<S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("ClientBuilder").field("settings", &self.settings).field("pin", &self.pin).finish()
    }
}
