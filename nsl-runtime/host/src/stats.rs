//! The measurements of `--stats`.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Times are rounded down to this many binary digits, so that an endless run needs bounded memory.
const SIGNIFICANT_BITS: u32 = 11;

/// How long the frames took, or anything else that happens often.
#[derive(Default)]
pub struct FrameTimes {
    /// By nanoseconds.
    counts: BTreeMap<u64, u64>,
}

impl FrameTimes {
    /// Runs a frame, and notes its time if there is somewhere to note it.
    pub fn measure<T>(times: Option<&mut FrameTimes>, frame: impl FnOnce() -> T) -> T {
        let Some(times) = times else { return frame() };
        let start = Instant::now();
        let outcome = frame();
        times.add(start.elapsed());
        outcome
    }

    pub fn add(&mut self, time: Duration) {
        let nanoseconds = u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
        let dropped_bits = (u64::BITS - nanoseconds.leading_zeros()).saturating_sub(SIGNIFICANT_BITS);
        *self.counts.entry(nanoseconds >> dropped_bits << dropped_bits).or_default() += 1;
    }

    /// 0 if no frame ran.
    pub fn median_milliseconds(&self) -> f64 {
        self.percentile_milliseconds(50).unwrap_or(0.0)
    }

    /// The least time that this share of all times does not exceed.
    pub fn percentile_milliseconds(&self, percent: u64) -> Option<f64> {
        let rank = (self.counts.values().sum::<u64>() * percent).div_ceil(100);
        let mut seen = 0;
        let found = self.counts.iter().find(|&(_, count)| {
            seen += count;
            seen >= rank
        });
        found.map(|(&nanoseconds, _)| nanoseconds as f64 / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(nanoseconds: impl IntoIterator<Item = u64>) -> FrameTimes {
        let mut times = FrameTimes::default();
        nanoseconds.into_iter().for_each(|time| times.add(Duration::from_nanos(time)));
        times
    }

    #[test]
    fn the_median_ignores_outliers() {
        assert_eq!(times([]).median_milliseconds(), 0.0);
        assert_eq!(times([9_000_000_000, 1, 2_000, 2_000, 3]).median_milliseconds(), 0.002);
    }

    #[test]
    fn many_times_take_little_room_and_stay_accurate() {
        let times = times((1..=200_000).map(|step| step * 100));
        assert!(times.counts.len() < 10_000);
        assert!((times.median_milliseconds() - 10.0).abs() < 0.01);
    }
}
