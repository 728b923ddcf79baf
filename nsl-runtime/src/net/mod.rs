//! Replicates a world by computation: the logic of both ends of a session, with no sockets in it.
//!
//! Each end takes bytes and the time, and gives bytes. A connection is a reliable, ordered stream of messages, and may
//! carry datagrams too. The time is a `Duration` since any fixed moment.
//!
//! | module | job |
//! | --- | --- |
//! | `ghost` | the shared fields of an object, extrapolated, and the edits that correct them |
//! | `wire` | the bytes of messages |
//! | `replicate` | works out what each client cannot compute |
//! | `server` | logins, sessions, inputs and limits |
//! | `client` | confirms, rolls back and predicts |
//! | `navigator` | dials for a client, and follows a cluster's `directions` |

mod allowance;
mod client;
pub(crate) mod directions;
mod framing;
mod ghost;
mod goodbye;
mod navigator;
pub(crate) mod replicate;
mod server;
mod wire;

pub use client::{Audit, Client, ClientSettings, ClientStats, Desync, EventReport, Stage, Status, SubmitError};
pub use directions::NodeId;
pub use framing::{Deframer, frame};
pub use goodbye::{Goodbye, Reason};
pub use navigator::{Dialler, Navigator};
#[cfg(feature = "cluster")]
pub(crate) use server::Bearing;
pub use server::{Admission, Authenticator, ConnectionId, Notice, Server, ServerSettings, SessionStats};
pub use wire::{DATAGRAM_BYTES, INPUT_WINDOW, Login, NAME_BYTES, PROTOCOL_VERSION, TOKEN_BYTES};

/// What to do with a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Packet {
    /// Send this reliably, in order.
    Message(Vec<u8>),
    /// Send this if it is cheap to. It has at most [`DATAGRAM_BYTES`].
    Datagram(Vec<u8>),
    /// Send what is waiting, and close. The session logic has forgotten the connection.
    Close,
}

/// Whether what a server has sent came as a datagram.
pub(crate) fn is_datagram(bytes: &[u8]) -> bool {
    matches!(wire::ToClient::read(bytes), Ok(wire::ToClient::Repeats(_)))
}

/// Refuses a hello in another version of the protocol.
#[cfg(feature = "cluster")]
pub(crate) fn check_version(hello: &[u8]) -> Result<(), Goodbye> {
    match wire::ToServer::read(hello) {
        Ok(wire::ToServer::Stranger(version)) => Err(Goodbye::to_stranger(version)),
        _ => Ok(()),
    }
}

impl Packet {
    pub(crate) fn goodbye(goodbye: &Goodbye) -> Packet {
        Packet::Message(wire::ToClient::Goodbye(goodbye.clone()).to_bytes())
    }

    /// Whether it is a goodbye, or the close that follows one.
    #[cfg(feature = "cluster")]
    pub(crate) fn is_parting(&self) -> bool {
        match self {
            Packet::Message(bytes) => matches!(wire::ToClient::read(bytes), Ok(wire::ToClient::Goodbye(_))),
            Packet::Datagram(_) => false,
            Packet::Close => true,
        }
    }
}

/// The frames between two hashes. Both ends know them, so that a predicted frame can be hashed while it is there.
fn hash_interval(fps: u32) -> u64 {
    fps.max(8).into()
}

/// For how many frames a client remembers the status of an object that it does not have.
fn status_lifetime(fps: u32) -> u64 {
    2 * u64::from(fps)
}
