//! Carries the session logic's packets over TCP, QUIC and WebSocket.
//!
//! A [`Hub`] runs any number of connections on one thread of its own, and is all that servers and clients see. Its
//! owner collects what has arrived whenever it likes, and hands over the packets for all connections at once. So a
//! frame costs one wake-up between threads, and about one write and one read for each connection.

mod address;
mod browser;
mod certificate;
mod congestion;
mod dial;
mod gate;
mod hub;
mod line;
mod link;
mod listen;
mod quic;
#[cfg(test)]
mod tests;
mod throttle;
mod trust;

pub use address::Address;
#[cfg(feature = "cluster")]
pub use address::Transport;
pub use certificate::{CERTIFICATE_FILE, Certificate};
pub use dial::Target;
pub use gate::Gate;
pub use hub::{Arrival, Hub, News};
pub use line::LineLimits;
pub use listen::Listeners;
pub use trust::Fingerprint;

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but compiles far sooner than what does")]
pub fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
