//! QUIC's settings and sockets. A connection has one stream, which the client opens, and datagrams.

use std::cell::RefCell;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::{ClientConfig, Endpoint, EndpointConfig, ServerConfig, TokioRuntime, TransportConfig, VarInt};
use socket2::SockRef;
use tokio::time::timeout;

use super::Certificate;
use super::congestion::CubicWithFloor;

const PROTOCOL: &[u8] = b"nsl";
/// The session logic has shorter time-outs of its own.
const IDLE_MILLISECONDS: u32 = 30_000;
/// The most that a server holds unread for one client's stream, and again for its datagrams.
const SERVER_WINDOW_BYTES: u32 = 64 << 10;
/// More would hide a client that does not read from the limit on its send queue.
const SEND_WINDOW_BYTES: u64 = 1 << 20;
/// A datagram repeats those before it, so old ones are better dropped than sent late.
const DATAGRAM_QUEUE_BYTES: usize = 4 << 10;
/// All clients answer a frame at about the same time, on one socket. The system may grant less.
const SOCKET_BUFFER_BYTES: usize = 4 << 20;
/// Handshakes that wait for their turn.
const BACKLOG: usize = 4096;
/// Time for the last packets to leave.
const CLOSING: Duration = Duration::from_millis(50);

fn transport() -> TransportConfig {
    let mut transport = TransportConfig::default();
    transport
        .max_concurrent_bidi_streams(0u32.into())
        .max_concurrent_uni_streams(0u32.into())
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_MILLISECONDS).into()))
        .initial_rtt(Duration::from_millis(100))
        .congestion_controller_factory(Arc::new(CubicWithFloor))
        .send_window(SEND_WINDOW_BYTES)
        .datagram_send_buffer_size(DATAGRAM_QUEUE_BYTES);
    transport
}

pub fn server_config(certificate: &Certificate) -> ServerConfig {
    let mut tls = certificate.server_config();
    tls.alpn_protocols = vec![PROTOCOL.into()];
    let mut transport = transport();
    transport
        .receive_window(SERVER_WINDOW_BYTES.into())
        .stream_receive_window(SERVER_WINDOW_BYTES.into())
        .datagram_receive_buffer_size(Some(SERVER_WINDOW_BYTES as usize));
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).expect("ring suits QUIC")));
    config.transport_config(transport.into()).max_incoming(BACKLOG).incoming_buffer_size(SERVER_WINDOW_BYTES.into());
    config
}

pub fn client_config(mut tls: rustls::ClientConfig) -> ClientConfig {
    tls.alpn_protocols = vec![PROTOCOL.into()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).expect("ring suits QUIC")));
    config.transport_config(transport().into());
    config
}

/// A hub's UDP sockets.
#[derive(Default)]
pub struct Endpoints(RefCell<Vec<Endpoint>>);

impl Endpoints {
    pub fn add(&self, socket: UdpSocket, server: Option<ServerConfig>) -> io::Result<Endpoint> {
        let _ = SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER_BYTES);
        let _ = SockRef::from(&socket).set_send_buffer_size(SOCKET_BUFFER_BYTES);
        let endpoint = Endpoint::new(EndpointConfig::default(), server, socket, Arc::new(TokioRuntime))?;
        self.0.borrow_mut().push(endpoint.clone());
        Ok(endpoint)
    }

    /// The one that all connections to such a server share.
    pub fn for_reaching(&self, server: IpAddr) -> io::Result<Endpoint> {
        let local = match server {
            IpAddr::V4(_) if server.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) if server.is_loopback() => Ipv6Addr::LOCALHOST.into(),
            IpAddr::V4(_) => IpAddr::from(Ipv4Addr::UNSPECIFIED),
            IpAddr::V6(_) => IpAddr::from(Ipv6Addr::UNSPECIFIED),
        };
        let found = self.0.borrow().iter().find(|it| it.local_addr().is_ok_and(|at| at.ip() == local)).cloned();
        found.map_or_else(|| self.add(UdpSocket::bind(SocketAddr::new(local, 0))?, None), Ok)
    }

    pub async fn close(&self) {
        let endpoints = self.0.take();
        endpoints.iter().for_each(|endpoint| endpoint.close(0u32.into(), b""));
        let _ = timeout(CLOSING, join_all(endpoints.iter().map(Endpoint::wait_idle))).await;
    }
}
