//! A client's way to a server.

use std::fmt::Display;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use quinn::{ConnectionError, TransportErrorCode};
use rustls::pki_types::ServerName;
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsConnector;

use super::address::Transport;
use super::hub::Board;
use super::link::{Duplex, Link, web_socket_config};
use super::{Address, Fingerprint, quic, trust};
use crate::error::{Error, ErrorKind};

/// The head start of each of a name's addresses over the next.
const STAGGER: Duration = Duration::from_millis(250);

/// A server, and how to recognise it.
pub struct Target {
    pub address: Address,
    is_pinned: bool,
    security: Security,
}

#[derive(Clone)]
enum Security {
    None,
    Tls(TlsConnector),
    Quic(quinn::ClientConfig),
}

impl Target {
    pub fn new(address: Address, pin: Option<Fingerprint>) -> Result<Target, Error> {
        let security = match address.transport {
            Transport::Quic => Security::Quic(quic::client_config(trust::client_config(pin)?)),
            Transport::SecureWebSocket => Security::Tls(Arc::new(trust::client_config(pin)?).into()),
            _ if pin.is_none() => Security::None,
            _ => {
                let message =
                    format!("{address} is not encrypted, so it has no certificate to pin; use quic:// or wss://");
                return Err(Error::new(ErrorKind::Usage, message));
            }
        };
        Ok(Target { address, is_pinned: pin.is_some(), security })
    }

    /// Another node of the same cluster, which is trusted in the same way. It keeps to itself if that has another transport.
    pub fn beside(self: &Arc<Target>, address: &str) -> Arc<Target> {
        let address = address.parse::<Address>().ok();
        match address.filter(|address| address.transport == self.address.transport && *address != self.address) {
            Some(address) => Target { address, is_pinned: self.is_pinned, security: self.security.clone() }.into(),
            None => Arc::clone(self),
        }
    }

    pub(super) async fn dial(&self, board: &Board) -> Result<(Link, SocketAddr), Error> {
        let limit = board.limits.handshake;
        timeout(limit, self.race(board)).await.unwrap_or_else(|_| Err(self.silent_for(limit)))
    }

    pub fn unreachable(&self, cause: impl Display) -> Error {
        Error::new(ErrorKind::Unreachable, format!("cannot connect to {}: {cause}", self.address))
    }

    pub fn silent_for(&self, time: Duration) -> Error {
        self.unreachable(format!("no server answered within {} s", time.as_secs_f32()))
    }

    /// Takes the first of the host's addresses that answers.
    async fn race(&self, board: &Board) -> Result<(Link, SocketAddr), Error> {
        let places = lookup_host((self.address.host.as_str(), self.address.port)).await;
        let attempt = async |(place, rank)| {
            sleep(STAGGER * rank).await;
            self.shake_hands(place, board).await.map(|link| (link, place))
        };
        let mut attempts: FuturesUnordered<_> =
            places.map_err(|cause| self.unreachable(cause))?.zip(0..).map(attempt).collect();
        let mut failure = self.unreachable("the name has no address");
        while let Some(outcome) = attempts.next().await {
            match outcome.map_err(|cause| self.explain(&cause)) {
                Err(error) if error.kind() == ErrorKind::Unreachable => failure = error,
                outcome => return outcome,
            }
        }
        Err(failure)
    }

    async fn shake_hands(&self, mut place: SocketAddr, board: &Board) -> io::Result<Link> {
        // A server may print such an address, which quinn refuses and only some systems take for their own.
        if place.ip().is_unspecified() {
            place.set_ip(if place.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        let (host, limits) = (&self.address.host, &board.limits);
        if let Security::Quic(config) = &self.security {
            let connecting = board.quic.for_reaching(place.ip())?.connect_with(config.clone(), place, host);
            let connection = connecting.map_err(io::Error::other)?.await?;
            let stream = connection.open_bi().await?;
            return Ok(Link::quic(connection, stream, limits));
        }
        let stream = TcpStream::connect(place).await?;
        // With no server on a port of this machine, a socket that is given that port can connect to itself.
        if stream.local_addr()? == place {
            return Err(io::ErrorKind::ConnectionRefused.into());
        }
        stream.set_nodelay(true)?;
        let stream: Box<dyn Duplex> = match &self.security {
            _ if self.address.transport == Transport::Tcp => return Ok(Link::tcp(stream, limits)),
            Security::Tls(tls) => {
                Box::new(tls.connect(ServerName::try_from(host.clone()).map_err(io::Error::other)?, stream).await?)
            }
            _ => Box::new(stream),
        };
        let url = self.address.to_string();
        let upgraded = tokio_tungstenite::client_async_with_config(url, stream, web_socket_config(limits)).await;
        upgraded.map(|(socket, _)| Link::web_socket(socket)).map_err(io::Error::other)
    }

    fn explain(&self, cause: &io::Error) -> Error {
        let inner = cause.get_ref();
        match (inner.and_then(|inner| inner.downcast_ref()), inner.and_then(|inner| inner.downcast_ref())) {
            (Some(error @ rustls::Error::InvalidCertificate(_)), _) => self.untrusted(error),
            // quinn passes on only the text of what rustls found.
            (_, Some(ConnectionError::TransportError(error))) if error.reason.contains("certificate") => {
                self.untrusted(&error.reason)
            }
            (_, Some(ConnectionError::ConnectionClosed(close)))
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                self.unreachable("the server takes no more connections")
            }
            _ if cause.kind() == io::ErrorKind::ConnectionRefused => {
                self.unreachable("no server is listening there (connection refused)")
            }
            (None, None) if inner.is_none() && cause.kind() != io::ErrorKind::ConnectionReset => {
                self.unreachable(cause)
            }
            _ => self.hung_up(cause),
        }
    }

    /// For a connection that ended before the server had greeted it.
    pub fn hung_up(&self, cause: impl Display) -> Error {
        self.unreachable(format!("{cause}\nThe server may be full, or have another transport at this port."))
    }

    fn untrusted(&self, cause: impl Display) -> Error {
        let reason = if self.is_pinned {
            "its certificate does not have the pinned fingerprint".to_owned()
        } else {
            format!("{cause}\nIf the server generated its certificate, pin the fingerprint that it printed.")
        };
        Error::new(ErrorKind::Certificate, format!("the server at {} is not trusted: {reason}", self.address))
    }
}
