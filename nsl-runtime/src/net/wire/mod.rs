//! The bytes of messages. docs/protocol.md describes them.

mod bits;
mod codebook;
mod floats;
mod message;
mod names;
mod pack;
mod unpack;
mod update;

pub(super) use codebook::Codebook;
pub use message::Login;
pub(super) use message::{Hello, Report, StampedInput, Ticket, ToClient, ToServer, Welcome, entering, entry};
pub(super) use update::{Pace, Update};

/// It changes whenever the bytes of a message, or their meaning, do.
pub const PROTOCOL_VERSION: u64 = 1;
/// The most in a datagram. It fits the smallest packet that QUIC allows.
pub const DATAGRAM_BYTES: usize = 1100;
/// How many of a client's inputs may be waiting to be applied.
pub const INPUT_WINDOW: usize = 256;
/// The longest name of a player.
pub const NAME_BYTES: usize = 64;
/// The longest token in a login.
pub const TOKEN_BYTES: usize = 4096;
