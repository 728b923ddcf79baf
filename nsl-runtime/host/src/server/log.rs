//! Logs and counts what happens to sessions.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use nsl_runtime::net::{ConnectionId, Notice, Packet, Reason};
use tracing::{debug, info, warn};

use crate::monitor::Totals;
use crate::transport::News;

const LOGGED_REFUSALS: u32 = 60;

#[derive(Default)]
pub struct SessionLog {
    pub totals: Totals,
    peers: HashMap<ConnectionId, SocketAddr>,
    refusals: LogRation,
}

/// Lets through [`LOGGED_REFUSALS`] records a minute.
#[derive(Default)]
struct LogRation {
    minute_began: Option<Instant>,
    count: u32,
}

impl LogRation {
    fn has_room(&mut self) -> bool {
        if self.minute_began.is_none_or(|began| began.elapsed() > Duration::from_secs(60)) {
            *self = LogRation { minute_began: Some(Instant::now()), count: 0 };
        }
        self.count = self.count.saturating_add(1);
        self.count <= LOGGED_REFUSALS
    }
}

impl SessionLog {
    pub fn connections(&self) -> usize {
        self.peers.len()
    }

    pub fn note_arrival(&mut self, connection: ConnectionId, news: &News) {
        match news {
            News::Opened { peer, .. } => _ = self.peers.insert(connection, *peer),
            News::Message { bytes, .. } => self.totals.bytes_in += bytes.len() as u64,
            News::Closed(_) | News::Failed(_) => {}
        }
    }

    pub fn note_packet(&mut self, packet: &Packet) {
        if let Packet::Message(bytes) | Packet::Datagram(bytes) = packet {
            self.totals.bytes_out += bytes.len() as u64;
        }
    }

    pub fn forget(&mut self, connection: ConnectionId) {
        self.peers.remove(&connection);
    }

    /// `cause` is the transport's, for a connection that it has lost.
    pub fn log(&mut self, notice: Notice, cause: Option<&str>) {
        let peer = |connection| self.peers.get(&connection).map(tracing::field::display);
        match notice {
            Notice::Joined { connection, who } => {
                self.totals.joins += 1;
                info!(player = who.name(), peer = peer(connection), "joined");
            }
            Notice::Resumed { connection, who } => {
                self.totals.resumes += 1;
                info!(player = who.name(), peer = peer(connection), "resumed");
            }
            Notice::Desync { connection, who } => {
                self.totals.desyncs += 1;
                warn!(player = who.name(), peer = peer(connection), "reported a desync");
            }
            Notice::Left { who } => info!(player = who.name(), "left"),
            Notice::Closed { connection, who, reason } => {
                self.totals.dismissals +=
                    u64::from(!matches!(reason.reason, Reason::Left | Reason::Lost | Reason::Shutdown | Reason::Moved));
                let (player, peer, text) = (who.name(), peer(connection), reason.to_string());
                // Anyone can be turned away without logging in, so that must not fill the log.
                let is_refusal = matches!(
                    reason.reason,
                    Reason::OtherProtocol | Reason::OtherProgram | Reason::Refused | Reason::NameTaken
                );
                match (player, reason.reason) {
                    _ if is_refusal && !self.refusals.has_room() => debug!(peer, reason = text, "disconnected"),
                    (None, Reason::Garbage | Reason::Flood | Reason::Silence | Reason::Lost)
                    | (_, Reason::Left | Reason::Shutdown | Reason::Moved) => {
                        debug!(player, peer, reason = text, cause, "disconnected")
                    }
                    _ => info!(player, peer, reason = text, cause, "disconnected"),
                }
            }
            _ => {}
        }
    }
}
