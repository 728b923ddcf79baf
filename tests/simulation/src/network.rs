//! A connection: a reliable stream and unreliable datagrams, each way.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use nsl_runtime::net::{DATAGRAM_BYTES, Packet};

use crate::ms;

/// A longer message has several chances of being lost.
const SEGMENT_BYTES: usize = 1200;

/// What the network does between one client and the server.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    /// One way.
    pub latency: Duration,
    /// The most that is added to it at random. It reorders datagrams.
    pub jitter: Duration,
    /// The share of packets that is lost. The stream sends them again, and all behind them waits.
    pub loss: f64,
    /// The share of datagrams that comes twice.
    pub duplicates: f64,
    pub has_datagrams: bool,
}

impl Weather {
    /// A stream with this round trip, and nothing else wrong.
    pub fn round_trip(milliseconds: u64) -> Weather {
        Weather { latency: ms(milliseconds) / 2, ..Weather::default() }
    }

    fn delay(&self, random: &mut Rng) -> Duration {
        self.latency + self.jitter.mul_f64(random.f64())
    }

    fn delay_until_received(&self, random: &mut Rng) -> Duration {
        let losses = std::iter::repeat_with(|| random.f64()).take_while(|&draw| draw < self.loss).count();
        self.delay(random) + (2 * self.latency + ms(20)) * losses as u32
    }
}

/// One direction.
#[derive(Default)]
pub(crate) struct Pipe {
    /// By time of arrival, and then in order of sending.
    in_flight: BTreeMap<(Duration, u64), Packet>,
    sent: u64,
    last_on_stream: Duration,
    stalled_until: Duration,
    is_cut: bool,
}

impl Pipe {
    pub fn send(&mut self, packet: Packet, now: Duration, weather: &Weather, random: &mut Rng) {
        let segments = match &packet {
            _ if self.is_cut => return,
            Packet::Datagram(bytes) => {
                assert!(bytes.len() <= DATAGRAM_BYTES, "a datagram of {} bytes", bytes.len());
                for _ in 0..1 + usize::from(random.f64() < weather.duplicates) {
                    if random.f64() >= weather.loss {
                        self.add(now + weather.delay(random), packet.clone());
                    }
                }
                return;
            }
            Packet::Message(bytes) => bytes.len() / SEGMENT_BYTES + 1,
            Packet::Close => 1,
        };
        let delay = (0..segments).map(|_| weather.delay_until_received(random)).max().unwrap_or_default();
        self.last_on_stream = self.last_on_stream.max(now + delay);
        self.add(self.last_on_stream, packet);
    }

    /// The next packet that has arrived by `now`, and when it did.
    pub fn receive(&mut self, now: Duration) -> Option<(Duration, Packet)> {
        let first = self.in_flight.first_entry()?;
        let arrival = first.key().0.max(self.stalled_until);
        (arrival <= now).then(|| (arrival, first.remove()))
    }

    pub fn stall_until(&mut self, time: Duration) {
        self.stalled_until = self.stalled_until.max(time);
    }

    /// Loses all that is in flight or yet to be sent. The far end finds out at this time, if ever.
    pub fn cut(&mut self, noticed_at: Option<Duration>) {
        (self.in_flight, self.is_cut) = (BTreeMap::new(), true);
        noticed_at.into_iter().for_each(|time| self.add(time, Packet::Close));
    }

    fn add(&mut self, arrival: Duration, packet: Packet) {
        self.sent += 1;
        self.in_flight.insert((arrival, self.sent), packet);
    }
}

#[derive(Default)]
pub(crate) struct Connection {
    /// The client's place on the stage.
    pub peer: usize,
    pub to_server: Pipe,
    pub to_client: Pipe,
}
