//! Which frame a client should be showing.
//!
//! The server reports how late the client's messages are on a clock that is never steered. So the aim does not
//! depend on the corrections made since a report was sent, and they cannot build up into a swing.

use std::collections::VecDeque;
use std::time::Duration;

/// About a second and a half's worth.
const REPORTS: usize = 6;
/// How early an input is meant to arrive, in frames.
const MARGIN_FRAMES: f64 = 0.5;
/// An error is worked off at this share of it a second, but no faster than `MOST_SLEW` allows.
const GAIN: f64 = 2.0;
/// The clock runs at most this much faster or slower than time.
const MOST_SLEW: f64 = 0.25;
/// A longer time between two updates is a stall, and no reason to run further ahead.
const LONGEST_STRIDE: Duration = Duration::from_millis(100);

pub(super) struct Clock {
    fps: f64,
    /// When the hello was sent.
    origin: Duration,
    latenesses_ms: VecDeque<i64>,
    /// In frames since that of the welcome, and when it was last moved.
    position: Option<(f64, Duration)>,
    /// The time between the last two moves.
    stride: Duration,
}

impl Clock {
    pub fn new(fps: u32, origin: Duration) -> Clock {
        Clock { fps: fps.into(), origin, latenesses_ms: VecDeque::new(), position: None, stride: Duration::ZERO }
    }

    /// The time that a report claims. An input is for the frame after the one shown, which may be a whole update old
    /// by the time that the input is sent, so every report makes itself that much older.
    pub fn unsteered_ms(&self, now: Duration) -> u64 {
        now.saturating_sub(self.origin + self.stride).as_millis() as u64
    }

    pub fn hear(&mut self, lateness_ms: i64) {
        if self.latenesses_ms.len() == REPORTS {
            self.latenesses_ms.pop_front();
        }
        self.latenesses_ms.push_back(lateness_ms);
    }

    /// Moves on to `now`, and gives the frame. It never goes back, and stays within `least..=most`.
    pub fn advance(&mut self, now: Duration, local_lag: u32, least: u64, most: u64) -> u64 {
        let aim = self.lateness_ms().map_or(0.0, |lateness| {
            let seconds = now.saturating_sub(self.origin).as_secs_f64() + lateness as f64 / 1000.0;
            seconds * self.fps + MARGIN_FRAMES - f64::from(local_lag)
        });
        let position = self.position.map_or(aim, |(position, then)| {
            let seconds = now.saturating_sub(then).as_secs_f64();
            let (unsteered, slew) = (position + seconds * self.fps, seconds * self.fps * MOST_SLEW);
            unsteered + ((aim - unsteered) * (seconds * GAIN).min(1.0)).clamp(-slew, slew)
        });
        let position = position.min(most as f64 + 1.0 - f64::from(f32::EPSILON)).max(least as f64);
        if let Some((_, then)) = self.position.replace((position, now)) {
            self.stride = now.saturating_sub(then).min(LONGEST_STRIDE);
        }
        (position as u64).clamp(least, most)
    }

    /// The way up, by the last report, and the way down of the update for `frame`. The clocks' offsets cancel out.
    pub fn round_trip_ms(&self, frame: u64, arrived: Duration) -> u64 {
        let up =
            self.latenesses_ms.back().map_or(0.0, |&lateness| lateness as f64 / 1000.0) - self.stride.as_secs_f64();
        let down = arrived.saturating_sub(self.origin).as_secs_f64() - frame as f64 / self.fps;
        ((up + down) * 1000.0) as u64
    }

    /// How far it is into its frame.
    pub fn fraction(&self) -> f32 {
        self.position.map_or(1.0, |(position, _)| position.fract() as f32)
    }

    /// The second worst of late, so that a single stall does not push the client ahead.
    fn lateness_ms(&self) -> Option<i64> {
        let mut worst_first = Vec::from_iter(self.latenesses_ms.iter().copied());
        worst_first.sort_unstable_by(|a, b| b.cmp(a));
        worst_first.get(usize::from(worst_first.len() > 2)).copied()
    }
}
