//! A busy server sends each client several frames in one write, since a write costs far more than its bytes.

use std::collections::HashMap;
use std::time::Duration;

use nsl_runtime::net::{ConnectionId, Packet};

/// With fewer clients, writes are not what makes a server busy.
const FEWEST_CLIENTS: usize = 64;
/// Bundles grow by a frame after a second in which frames took more than this share of their time, and shrink after
/// one below the other.
const BUSY: f64 = 0.75;
const CALM: f64 = 0.4;
/// Bundles leave at least this often.
const LEAST_A_SECOND: u32 = 10;

pub struct Bundles {
    fps: u32,
    /// How many frames are in a bundle, now and at most.
    frames: u32,
    most_frames: u32,
    frames_so_far: u64,
    /// In this second.
    work: Duration,
    held: HashMap<ConnectionId, Vec<Packet>>,
}

impl Bundles {
    pub fn new(fps: u32, lag_frames: u32) -> Bundles {
        let most_frames = (fps / LEAST_A_SECOND).min(lag_frames / 8).max(1);
        Bundles { fps, frames: 1, most_frames, frames_so_far: 0, work: Duration::ZERO, held: HashMap::new() }
    }

    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Notes how long a frame took.
    pub fn end_frame(&mut self, work: Duration, clients: usize) {
        self.work += work;
        self.frames_so_far += 1;
        if self.frames_so_far.is_multiple_of(self.fps.into()) {
            self.frames = match std::mem::take(&mut self.work).as_secs_f64() {
                _ if clients < FEWEST_CLIENTS => 1,
                BUSY.. => (self.frames + 1).min(self.most_frames),
                ..CALM => (self.frames - 1).max(1),
                _ => self.frames,
            };
        }
    }

    /// Takes a frame's packets, and sends those whose turn it is. The connections take turns.
    pub fn pass(
        &mut self,
        packets: impl Iterator<Item = (ConnectionId, Packet)>,
        mut send: impl FnMut(ConnectionId, Packet),
    ) {
        if self.frames == 1 && self.held.is_empty() {
            return packets.for_each(|(connection, packet)| send(connection, packet));
        }
        for (connection, packet) in packets {
            let held = self.held.entry(connection).or_insert_with(|| Vec::with_capacity(self.frames as usize));
            // A datagram repeats those before it.
            if matches!(packet, Packet::Datagram(_)) {
                held.retain(|earlier| !matches!(earlier, Packet::Datagram(_)));
            }
            held.push(packet);
        }
        let has_turn = |id: &ConnectionId| id.0.wrapping_add(self.frames_so_far).is_multiple_of(self.frames.into());
        let due = self.held.extract_if(|id, held| has_turn(id) || matches!(held.last(), Some(Packet::Close)));
        due.for_each(|(connection, held)| held.into_iter().for_each(|packet| send(connection, packet)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a second at 30 frames. Gives the writes to six clients, each with the frames that it carried.
    fn second(bundles: &mut Bundles, frame_ms: u64, clients: usize) -> Vec<(u64, Vec<u8>)> {
        let mut writes = Vec::new();
        for _ in 0..30 {
            let (frame, mut sent) = (bundles.frames_so_far as u8, HashMap::<_, Vec<u8>>::new());
            bundles.pass((0..6).map(|id| (ConnectionId(id), Packet::Message(vec![frame]))), |id, packet| {
                let Packet::Message(bytes) = packet else { unreachable!() };
                sent.entry(id.0).or_default().extend(bytes);
            });
            writes.extend(sent);
            bundles.end_frame(Duration::from_millis(frame_ms), clients);
        }
        writes
    }

    #[test]
    fn only_a_busy_server_with_many_clients_writes_less_often_and_nothing_is_lost() {
        let mut bundles = Bundles::new(30, 150);
        let loads = [(40, 63), (30, 64), (30, 64), (30, 64), (20, 64), (5, 64), (5, 64), (5, 64)];
        let seconds = loads.map(|(frame_ms, clients)| second(&mut bundles, frame_ms, clients));
        assert_eq!(seconds.each_ref().map(Vec::len), [180, 180, 90, 60, 60, 60, 90, 180]);
        for client in 0..6 {
            let frames = seconds.iter().flatten().filter(|(id, _)| *id == client).flat_map(|(_, frames)| frames);
            assert!(frames.copied().eq(0..240));
        }
    }

    #[test]
    fn a_close_waits_for_no_turn_and_only_the_last_datagram_goes() {
        let mut bundles = Bundles::new(30, 150);
        second(&mut bundles, 40, 100);
        let (mut sent, id) = (Vec::new(), ConnectionId(7));
        bundles.pass([Packet::Message(vec![1]), Packet::Datagram(vec![1])].map(|it| (id, it)).into_iter(), |_, _| ());
        let last = [Packet::Datagram(vec![2]), Packet::Close].map(|packet| (id, packet));
        bundles.pass(last.into_iter(), |to, packet| sent.extend((to == id).then_some(packet)));
        assert_eq!(sent, [Packet::Message(vec![1]), Packet::Datagram(vec![2]), Packet::Close]);
    }
}
