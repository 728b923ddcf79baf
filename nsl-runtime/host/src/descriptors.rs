//! The system's limit on open files, which counts sockets too.

/// Kept for what is not a connection: the listeners, and the files of a save.
const RESERVE: u64 = 64;

/// Raises the limit as far as need be and is allowed, and gives how many of these connections then fit.
pub fn make_room_for(connections: usize) -> usize {
    let wanted = (connections as u64).saturating_add(RESERVE);
    let limit = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted);
    if limit >= wanted { connections } else { connections.min((limit - RESERVE.min(limit / 2)) as usize) }
}
