//! What a server has to tell.

use nsl_std::Str;

use super::ConnectionId;
use crate::client::Client;
use crate::net::Goodbye;

/// Something for a log or a counter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Notice {
    /// A player is in the world, in a new session.
    Joined { connection: ConnectionId, who: Client },
    /// A player has come back to its session.
    Resumed { connection: ConnectionId, who: Client },
    /// A session is over.
    Left { who: Client },
    /// A player of an open world has left for the region `to`, and its session with it.
    Departed { who: Client, to: Str },
    /// A connection is over. `who` is `null` if it had not been admitted.
    Closed { connection: ConnectionId, who: Client, reason: Goodbye },
    /// A client found that its objects differ from the server's, and is being sent them again.
    Desync { connection: ConnectionId, who: Client },
}

/// How one session is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SessionStats<'a> {
    /// The player.
    pub name: &'a str,
    /// If not, it is in its grace period.
    pub connected: bool,
    /// How many frames it is yet to acknowledge.
    pub lag_frames: u64,
    /// How many ghosts it has.
    pub ghosts: usize,
}
