//! What a server allows.

use std::time::Duration;

use crate::net::{DATAGRAM_BYTES, NAME_BYTES, TOKEN_BYTES};

/// More than all that a message holds besides an input, a token and names.
const FRAMING_BYTES: usize = 128;

/// What a server allows its clients. None of it changes what a given list of inputs does to the world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerSettings {
    /// A client that is more frames behind than this is dropped, and may resume. 150 by default.
    pub lag_frames: u32,
    /// How long a player stays in the world after its connection is lost. 30 seconds by default.
    pub grace: Duration,
    /// How many players may be in their grace period at once. Past that, the newest of them leaves. 4,096 by default.
    pub away_players: usize,
    /// How long a connection may take to say hello. 5 seconds by default.
    pub handshake: Duration,
    /// How fast objects that enter a view are sent to one client. A million by default.
    pub bytes_per_second: u32,
    /// How fast one client's inputs are applied; a second's worth may come at once. 120 by default.
    pub inputs_per_second: u32,
    /// The size of one input. 1,024 by default.
    pub input_bytes: u32,
    /// Whether every client sees every ordinary object, whatever the script says.
    pub view_all: bool,
}

impl Default for ServerSettings {
    fn default() -> ServerSettings {
        ServerSettings {
            lag_frames: 150,
            grace: Duration::from_secs(30),
            away_players: 4096,
            handshake: Duration::from_secs(5),
            bytes_per_second: 1_000_000,
            inputs_per_second: 120,
            input_bytes: 1024,
            view_all: false,
        }
    }
}

impl ServerSettings {
    /// No honest client sends a longer message.
    pub fn max_message_bytes(&self) -> usize {
        (TOKEN_BYTES + 2 * NAME_BYTES).max(DATAGRAM_BYTES).max(self.input_bytes as usize).saturating_add(FRAMING_BYTES)
    }
}
