//! What a server allows its clients.

use std::time::Duration;

use nsl_runtime::net::ServerSettings;

/// What a server allows its clients. One that breaks a limit is slowed or dropped, and no other is affected.
///
/// ```
/// let mut limits = nsl_host::ServerLimits::default();
/// limits.connections = 16;
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerLimits {
    /// Connections at once, on all transports, handshakes included. 4,096 by default.
    pub connections: usize,
    /// Connections at once from one IPv4 address or IPv6 /64. With `None` it is 64, and loopback has no limit.
    pub connections_per_address: Option<usize>,
    /// New connections from one such address, after a first burst of as many as it may have at once. With `None` it is
    /// 20, and loopback has no limit.
    pub connections_per_second: Option<u32>,
    /// The time for the transport's handshake, and again for the login. 5 seconds by default.
    pub handshake: Duration,
    /// The size of one input, which also sets the size of the largest message. 1,024 by default.
    pub input_bytes: u32,
    /// How fast one client's inputs are applied. 120 by default.
    pub inputs_per_second: u32,
    /// How fast one connection is read. 262,144 by default.
    pub read_bytes_per_second: u32,
    /// How fast objects that enter a view are sent to one client. A million by default.
    pub join_bytes_per_second: u32,
    /// How much may wait for a client that does not read. 4 MiB by default.
    pub send_queue_bytes: usize,
    /// A client that is more frames behind than this is dropped, and may resume. 150 by default.
    pub lag_frames: u32,
    /// How long a player stays in the world after its connection is lost. 30 seconds by default.
    pub grace: Duration,
}

impl ServerLimits {
    pub(crate) const CONNECTIONS_PER_ADDRESS: usize = 64;
    pub(crate) const CONNECTIONS_PER_SECOND: u32 = 20;
}

impl Default for ServerLimits {
    fn default() -> ServerLimits {
        let session = ServerSettings::default();
        ServerLimits {
            connections: 4096,
            connections_per_address: None,
            connections_per_second: None,
            handshake: session.handshake,
            input_bytes: session.input_bytes,
            inputs_per_second: session.inputs_per_second,
            read_bytes_per_second: 256 << 10,
            join_bytes_per_second: session.bytes_per_second,
            send_queue_bytes: 4 << 20,
            lag_frames: session.lag_frames,
            grace: session.grace,
        }
    }
}
