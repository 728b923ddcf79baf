//! How a client is set up, and what it tells of itself.

use std::time::Duration;

use crate::inspect::Object;
use crate::net::Goodbye;

/// How a client predicts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientSettings {
    /// Frames from submitting an input to its taking effect. Each one makes predictions a frame shorter. 0 by default.
    pub local_lag: u32,
    /// How many frames it may run ahead of the last confirmed one. 32 by default.
    pub max_prediction: u32,
    /// How many threads run objects; 0 means one for each core. 1 by default.
    pub threads: usize,
    /// Whether events are reported only once they are confirmed.
    pub confirmed_events_only: bool,
    /// It gives a connection up after hearing nothing for this long. 5 seconds by default.
    pub silence: Duration,
    /// Whether it runs no objects, and only acknowledges and submits. This is for load tests.
    pub light: bool,
    /// Whether it keeps an [`Audit`] of every confirmed frame. This is for tests.
    pub audit: bool,
}

impl Default for ClientSettings {
    fn default() -> ClientSettings {
        ClientSettings {
            local_lag: 0,
            max_prediction: 32,
            threads: 1,
            confirmed_events_only: false,
            silence: Duration::from_secs(5),
            light: false,
            audit: false,
        }
    }
}

/// Where a client stands with its server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// It needs a connection.
    Offline,
    /// It has said hello.
    Greeting,
    /// It is in the game.
    Playing,
    /// It is out for good.
    Closed(Goodbye),
}

/// What a client has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Frames that the server has confirmed to it.
    pub confirmed_frames: u64,
    /// Times that it undid its predictions.
    pub rollbacks: u64,
    /// The most frames that one of those undid.
    pub deepest_rollback: u64,
    /// Frames that it ran again.
    pub resimulated_frames: u64,
    /// Predicted frames in which some object held still.
    pub incomplete_frames: u64,
    /// Times that it found its objects unlike the server's.
    pub desyncs: u64,
    /// The bytes of messages, with their lengths, and of datagrams.
    pub bytes_in: u64,
    /// Likewise.
    pub bytes_out: u64,
    /// Its inputs that the server has applied.
    pub inputs_confirmed: u64,
    /// Times that it came back to its session.
    pub resumes: u64,
    /// How far it is ahead of the last confirmed frame now.
    pub lead_frames: u64,
    /// The latest measure of the time to the server and back, with the server's work on a frame.
    pub round_trip_ms: u64,
}

/// The objects that a client held at the end of a confirmed frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The region that it was in.
    pub region: nsl_std::Str,
    /// The frame.
    pub frame: u64,
    /// In object order.
    pub objects: Vec<Object>,
    /// The kinds of news that the frame brought, by which a test knows what it has reached.
    pub news: Vec<&'static str>,
}
