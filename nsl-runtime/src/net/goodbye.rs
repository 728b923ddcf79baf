//! Why a connection ended.

use std::fmt;
use std::time::Duration;

use super::PROTOCOL_VERSION;

/// Why a connection ended, as a player can be told.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Goodbye {
    /// The kind of cause.
    pub reason: Reason,
    /// The script's or the authenticator's own words, or what differs. It may be empty.
    pub detail: String,
    /// With a name that is in use, how long the server keeps a player who has no connection. Otherwise zero.
    pub(crate) grace: Duration,
}

/// The kinds of [`Goodbye`]. Their numbers are part of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// One that a later release knows.
    Other = 0,
    /// The two ends speak different versions of the protocol.
    OtherProtocol = 1,
    /// The two ends run different programs.
    OtherProgram = 2,
    /// The login was not accepted.
    Refused = 3,
    /// A guest asked for a name that is in use.
    NameTaken = 4,
    /// The script called `kick`.
    Kicked = 5,
    /// The same player has connected again.
    Replaced = 6,
    /// The client fell too far behind. It may resume.
    TooSlow = 7,
    /// The client sent more than it may.
    Flood = 8,
    /// One end sent bytes that the other cannot read.
    Garbage = 9,
    /// One end said nothing for too long. The client may try again.
    Silence = 10,
    /// The server is stopping. The client may resume when it is back.
    Shutdown = 11,
    /// The player left.
    Left = 12,
    /// The connection broke. The client may resume.
    Lost = 13,
    /// The player is in a region that this server does not have, or on its way. The client may resume there.
    Moved = 14,
}

impl Reason {
    pub(super) fn from_number(number: u64) -> Reason {
        use Reason::*;
        let known = [OtherProtocol, OtherProgram, Refused, NameTaken, Kicked, Replaced, TooSlow];
        let mut known = known.into_iter().chain([Flood, Garbage, Silence, Shutdown, Left, Lost, Moved]);
        known.find(|&reason| reason as u64 == number).unwrap_or(Other)
    }

    /// Whether connecting again would not help.
    pub fn is_final(self) -> bool {
        !matches!(self, Reason::TooSlow | Reason::Silence | Reason::Shutdown | Reason::Lost | Reason::Moved)
    }

    pub(crate) fn because(self, detail: impl ToString) -> Goodbye {
        Goodbye { reason: self, detail: detail.to_string(), grace: Duration::ZERO }
    }
}

impl Goodbye {
    /// The answer to a hello in another version of the protocol.
    pub(super) fn to_stranger(version: u64) -> Goodbye {
        Reason::OtherProtocol.because(format!("it has {PROTOCOL_VERSION}, and the client {version}"))
    }
}

impl From<Reason> for Goodbye {
    fn from(reason: Reason) -> Goodbye {
        reason.because("")
    }
}

impl fmt::Display for Goodbye {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self.reason {
            Reason::Other => "the server ended the connection",
            Reason::OtherProtocol => "the server speaks a different version of the protocol",
            Reason::OtherProgram => "the server runs a different program",
            Reason::Refused => "the server refused the login",
            Reason::NameTaken => "the name is in use",
            Reason::Kicked => "kicked from the game",
            Reason::Replaced => "the same player has connected from elsewhere",
            Reason::TooSlow => "the client fell too far behind the server",
            Reason::Flood => "the client sent more than the server allows",
            Reason::Garbage => "a message could not be read",
            Reason::Silence => "the other end said nothing for too long",
            Reason::Shutdown => "the server is shutting down",
            Reason::Left => "the player left",
            Reason::Lost => "the connection was lost",
            Reason::Moved => "the player has moved to another region",
        })?;
        // The other end chose these words, and they go to terminals and logs.
        let detail: String = self.detail.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
        if detail.is_empty() { Ok(()) } else { write!(out, ": {detail}") }
    }
}

impl std::error::Error for Goodbye {}
