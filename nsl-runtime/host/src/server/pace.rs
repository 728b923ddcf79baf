//! When a server's frames are due.

use std::thread;
use std::time::{Duration, Instant};

/// A server that is later than this lets the time go. Racing to catch up would leave its clients behind.
const MOST_LATENESS: Duration = Duration::from_millis(250);

pub struct Pace {
    frame_time: Duration,
    due: Instant,
}

impl Pace {
    pub fn new(fps: u32, now: Instant) -> Pace {
        let frame_time = Duration::from_secs(1) / fps;
        Pace { frame_time, due: now + frame_time }
    }

    pub fn time_left(&self, now: Instant) -> Duration {
        self.due.saturating_duration_since(now)
    }

    pub fn wait(&self) {
        thread::sleep(self.time_left(Instant::now()));
    }

    /// Notes that a frame begins. One that is early does not put off the next by more than a frame.
    pub fn advance(&mut self, now: Instant) {
        let is_on_time = self.due <= now && now <= self.due + MOST_LATENESS;
        self.due = if is_on_time { self.due } else { now } + self.frame_time;
    }
}

#[test]
fn a_short_delay_is_made_up_for_and_a_long_one_is_not() {
    let start = Instant::now();
    let mut pace = Pace::new(10, start);
    let waits = [100, 230, 450, 451, 5000, 5001].map(|milliseconds| {
        let now = start + Duration::from_millis(milliseconds);
        pace.advance(now);
        pace.time_left(now).as_millis()
    });
    assert_eq!(waits, [100, 70, 0, 49, 100, 100]);
}
