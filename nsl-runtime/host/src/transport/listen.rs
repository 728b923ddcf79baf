//! A server's sockets, and the handshakes of those who come.

use std::io;
use std::net::{self, SocketAddr, ToSocketAddrs};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinSet, spawn_local};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_rustls::TlsAcceptor;

use super::address::Transport;
use super::gate::Pass;
use super::hub::Board;
use super::link::{Duplex, Link, web_socket_config};
use super::throttle::Throttled;
use super::{Address, Certificate, Gate, LineLimits, browser, quic};
use crate::error::{Error, ErrorKind};
use crate::http::Routes;

/// After a restart, every client comes back at once.
const BACKLOG: i32 = 4096;
/// After a failure to accept, as when no file descriptor is left.
const PAUSE: Duration = Duration::from_millis(50);

/// Sockets that are bound, and wait for a hub to accept from them.
pub struct Listeners {
    sockets: Vec<(Address, Bound)>,
    certificate: Option<Certificate>,
    gate: Arc<Gate>,
    /// What every address on TCP gives to a browser.
    pub site: Option<Routes>,
}

enum Bound {
    Tcp(net::TcpListener),
    Udp(net::UdpSocket),
}

#[derive(Clone)]
enum Upgrade {
    None,
    WebSocket(Option<TlsAcceptor>),
}

impl Listeners {
    /// A certificate is generated if an address needs one and none is given.
    pub fn bind(addresses: &[Address], certificate: Option<Certificate>, gate: Gate) -> Result<Listeners, Error> {
        let is_encrypted = addresses.iter().any(Address::is_encrypted);
        let certificate = is_encrypted.then(|| certificate.unwrap_or_else(Certificate::generate));
        let mut listeners = Listeners { sockets: Vec::new(), certificate, gate: gate.into(), site: None };
        for address in addresses {
            let failed = |cause| Error::new(ErrorKind::System, format!("cannot listen on {address}: {cause}"));
            let (socket, place) = bind(address).map_err(failed)?;
            listeners.sockets.push((address.at(place), socket));
        }
        Ok(listeners)
    }

    /// Exchanges a generated certificate for one that outlasts a restart, if `kept` has that. It is asked only now, so
    /// that a server which cannot listen writes nothing.
    pub fn with_kept_certificate<E>(
        mut self,
        kept: impl FnOnce() -> Result<Option<Certificate>, E>,
    ) -> Result<Listeners, E> {
        if self.certificate.is_some() {
            self.certificate = kept()?.or(self.certificate);
        }
        Ok(self)
    }

    /// With their real ports.
    pub fn addresses(&self) -> Vec<Address> {
        self.sockets.iter().map(|(address, _)| address.clone()).collect()
    }

    /// The URLs of its site.
    pub fn pages(&self) -> Vec<String> {
        self.sockets.iter().filter(|_| self.site.is_some()).filter_map(|(address, _)| address.page()).collect()
    }

    /// The one in use, if any address is encrypted.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }

    /// Accepts connections until the result is dropped.
    pub(super) fn accept(self, board: &Rc<Board>) -> io::Result<JoinSet<()>> {
        let mut tasks = JoinSet::new();
        for (address, socket) in self.sockets {
            let (board, gate) = (Rc::clone(board), Arc::clone(&self.gate));
            let certificate = self.certificate.as_ref().filter(|_| address.is_encrypted());
            match socket {
                Bound::Udp(socket) => {
                    let endpoint = board.quic.add(socket, certificate.map(quic::server_config))?;
                    tasks.spawn_local(accept_quic(endpoint, gate, board))
                }
                Bound::Tcp(socket) => {
                    let tls = certificate.map(|certificate| Arc::new(certificate.server_config()).into());
                    let upgrade =
                        if address.transport == Transport::Tcp { Upgrade::None } else { Upgrade::WebSocket(tls) };
                    tasks.spawn_local(accept_tcp(
                        TcpListener::from_std(socket)?,
                        upgrade,
                        self.site.clone(),
                        gate,
                        board,
                    ))
                }
            };
        }
        Ok(tasks)
    }
}

/// Of a name's addresses it takes the first for IPv4, which every client can reach, or else the first.
fn bind(address: &Address) -> io::Result<(Bound, SocketAddr)> {
    let places = (address.host.as_str(), address.port).to_socket_addrs()?;
    let place = places.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| io::Error::other("the name has no address"))?;
    if address.transport == Transport::Quic {
        let socket = net::UdpSocket::bind(place)?;
        return socket.local_addr().map(|place| (Bound::Udp(socket), place));
    }
    let socket = Socket::new(Domain::for_address(place), Type::STREAM, None)?;
    // So that a restart need not wait for old connections to expire. On Windows it would let others take the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&place.into())?;
    socket.listen(BACKLOG)?;
    let socket = net::TcpListener::from(socket);
    socket.local_addr().map(|place| (Bound::Tcp(socket), place))
}

async fn accept_tcp(listener: TcpListener, upgrade: Upgrade, site: Option<Routes>, gate: Arc<Gate>, board: Rc<Board>) {
    let mut failures = 0u64;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                if let Some(pass) = gate.admit(peer.ip(), Instant::now()) {
                    welcome(&board, pass, peer, shake_hands(stream, upgrade.clone(), site.clone(), board.limits));
                }
            }
            // The peer gave up, and the next need not wait for that.
            Err(cause) if cause.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(cause) => {
                failures += 1;
                if failures.is_power_of_two() {
                    tracing::warn!(%cause, failures, "cannot accept a connection");
                }
                sleep(PAUSE).await;
            }
        }
    }
}

/// Gives no link to a browser that came for a file.
async fn shake_hands(
    stream: TcpStream,
    upgrade: Upgrade,
    site: Option<Routes>,
    limits: LineLimits,
) -> io::Result<Option<Link>> {
    let deadline = Instant::now() + limits.handshake;
    stream.set_nodelay(true)?;
    let tls = match upgrade {
        Upgrade::WebSocket(tls) => tls,
        Upgrade::None if site.is_some() && timeout_at(deadline, browser::speaks_http(&stream)).await?? => None,
        Upgrade::None => return Ok(Some(Link::tcp(stream, &limits))),
    };
    let stream = Throttled::new(stream, limits.read_bytes_per_second);
    let stream: Box<dyn Duplex> = match tls {
        Some(tls) => Box::new(timeout_at(deadline, tls.accept(stream)).await??),
        None => Box::new(stream),
    };
    if let Some(site) = site {
        return browser::serve(stream, site, limits).await;
    }
    let socket = timeout_at(deadline, tokio_tungstenite::accept_async_with_config(stream, web_socket_config(&limits)));
    socket.await?.map(|socket| Some(Link::web_socket(socket))).map_err(io::Error::other)
}

async fn accept_quic(endpoint: quinn::Endpoint, gate: Arc<Gate>, board: Rc<Board>) {
    while let Some(incoming) = endpoint.accept().await {
        let (peer, limits) = (incoming.remote_address(), board.limits);
        if !incoming.remote_address_validated() {
            // This costs a round trip, and keeps a forged address from taking up a place.
            let _ = incoming.retry();
        } else if let Some(pass) = gate.admit(peer.ip(), Instant::now()) {
            let handshake = async move {
                let connection = incoming.await?;
                // Only now, since a hello that waits behind a lost handshake packet makes the line seem very slow.
                connection.set_max_concurrent_bi_streams(1u32.into());
                let stream = connection.accept_bi().await?;
                Ok(Some(Link::quic(connection, stream, &limits)))
            };
            welcome(&board, pass, peer, async move { timeout(limits.handshake, handshake).await? });
        } else {
            incoming.refuse();
        }
    }
}

fn welcome(
    board: &Rc<Board>,
    pass: Pass,
    peer: SocketAddr,
    handshake: impl Future<Output = io::Result<Option<Link>>> + 'static,
) {
    // Boxed, so that its buffers are freed once it is over.
    let (board, handshake) = (Rc::clone(board), Box::pin(handshake));
    spawn_local(async move {
        match handshake.await {
            Ok(Some(link)) => board.carry(board.new_id(), link, peer).await,
            Ok(None) => {}
            Err(cause) => tracing::debug!(%peer, cause = cause.to_string(), "a handshake failed"),
        }
        drop(pass);
    });
}
