//! What happens to sessions, counted.

/// Counts since the start. The bytes are those of messages and datagrams, without the transports' own.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub bytes_in: u64,
    pub bytes_out: u64,
    pub joins: u64,
    pub resumes: u64,
    pub desyncs: u64,
    /// Connections that the server ended, other than by shutting down.
    pub dismissals: u64,
}
