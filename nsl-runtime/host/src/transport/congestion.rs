//! How much a QUIC connection may have in flight.
//!
//! Cubic takes every loss for congestion. On a line that just loses packets, it shrinks the window until one packet
//! fits, and then the datagrams that should make up for a loss wait for acknowledgements. A game sends little and at a
//! fixed rate, so the window stays at least as large as a new connection's. Above that, Cubic decides.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::RttEstimator;

pub struct CubicWithFloor;

impl ControllerFactory for CubicWithFloor {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

struct Floored(Box<dyn Controller>);

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(self.initial_window())
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn on_sent(&mut self, now: Instant, bytes: u64, last_packet: u64) {
        self.0.on_sent(now, bytes, last_packet);
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_end_acks(&mut self, now: Instant, in_flight: u64, app_limited: bool, largest_acked: Option<u64>) {
        self.0.on_end_acks(now, in_flight, app_limited, largest_acked);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.0.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Floored(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

/// quinn sends datagrams before the stream, which would fall ever further behind if they filled the window. So they
/// get a quarter of it.
#[derive(Default)]
pub struct DatagramShare {
    /// When those that were sent will have been earned.
    settled: Option<Instant>,
}

impl DatagramShare {
    pub fn admits(&mut self, bytes: usize, window: u64, round_trip: Duration, now: Instant) -> bool {
        let settled = self.settled.map_or(now, |settled| settled.max(now));
        let has_room = settled <= now + round_trip;
        if has_room {
            self.settled = Some(settled + round_trip.mul_f64(4.0 * bytes as f64 / window as f64));
        }
        has_room
    }
}

#[test]
fn datagrams_get_a_quarter_of_the_window() {
    let bytes_in_fifty_round_trips = |size| {
        let (mut share, start) = (DatagramShare::default(), Instant::now());
        let times = (0..1000).map(|frame| start + Duration::from_millis(10 * frame));
        times.filter(|&now| share.admits(size, 12_000, Duration::from_millis(200), now)).count() * size
    };
    assert_eq!(bytes_in_fifty_round_trips(100), 100_000);
    assert!((150_000..=154_000).contains(&bytes_in_fifty_round_trips(1000)));
}

#[test]
fn losses_shrink_a_window_to_the_initial_one_and_no_further() {
    let start = Instant::now();
    let mut controllers =
        [Arc::new(CubicConfig::default()).build(start, 1200), Arc::new(CubicWithFloor).build(start, 1200)];
    for second in 1..=20 {
        let now = start + Duration::from_secs(second);
        controllers.iter_mut().for_each(|controller| controller.on_congestion_event(now, now, false, 1200));
    }
    assert_eq!(controllers.map(|controller| controller.window()), [2400, 12_000]);
}
