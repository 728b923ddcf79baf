//! The latency and the loss that a player adds, to feel a worse line.

use std::collections::VecDeque;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

/// A stream notices a loss when a few later packets have got through, and takes a round trip more to mend it.
const NOTICING: Duration = Duration::from_millis(100);

pub(super) struct Weather {
    /// Half of it is added each way.
    latency: Duration,
    loss: f64,
    dice: u64,
}

impl Weather {
    pub fn calm(seed: u64) -> Weather {
        Weather { latency: Duration::ZERO, loss: 0.0, dice: seed }
    }

    pub fn set(&mut self, latency: Duration, loss: f64) {
        (self.latency, self.loss) = (latency, loss);
    }

    /// From 0 up to 1.
    fn chance(&mut self) -> f64 {
        self.dice = self.dice.wrapping_add(1);
        (xxh3_64(&self.dice.to_le_bytes()) >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// One direction of a connection. A lost datagram is gone, and a lost message is late and holds up those behind it.
pub(super) struct Delay<T> {
    /// In the order in which they are due.
    waiting: VecDeque<(Duration, T)>,
    last_message_due: Duration,
}

impl<T> Default for Delay<T> {
    fn default() -> Self {
        Delay { waiting: VecDeque::new(), last_message_due: Duration::ZERO }
    }
}

impl<T> Delay<T> {
    pub fn push(&mut self, is_datagram: bool, item: T, weather: &mut Weather, now: Duration) {
        let (mut due, is_lost) = (now + weather.latency / 2, weather.chance() < weather.loss);
        if !is_datagram {
            let mending = if is_lost { NOTICING + weather.latency } else { Duration::ZERO };
            due = self.last_message_due.max(due + mending);
            self.last_message_due = due;
        } else if is_lost {
            return;
        }
        self.waiting.insert(self.waiting.partition_point(|&(other, _)| other <= due), (due, item));
    }

    /// Also gives the time at which it arrived.
    pub fn pop(&mut self, now: Duration) -> Option<(Duration, T)> {
        self.waiting.pop_front_if(|(due, _)| *due <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number and the delay in milliseconds of each that arrives, of a thousand that are sent 10 ms apart.
    fn arrivals(is_datagram: bool, loss: f64) -> Vec<(u64, u64)> {
        let (mut weather, mut delay) = (Weather::calm(1), Delay::default());
        weather.set(Duration::from_millis(200), loss);
        (0..1000).for_each(|number| delay.push(is_datagram, number, &mut weather, Duration::from_millis(10 * number)));
        assert!(delay.pop(Duration::from_millis(99)).is_none());
        let all = std::iter::from_fn(|| delay.pop(Duration::MAX));
        all.map(|(time, number)| (number, time.as_millis() as u64 - 10 * number)).collect()
    }

    #[test]
    fn a_stream_is_late_but_whole_and_in_order() {
        assert!(arrivals(false, 0.0).iter().all(|&(_, delay)| delay == 100));
        let (numbers, delays): (Vec<_>, Vec<_>) = arrivals(false, 0.02).into_iter().unzip();
        assert!(numbers.into_iter().eq(0..1000));
        assert_eq!((delays.iter().min(), delays.iter().max()), (Some(&100), Some(&400)));
    }

    #[test]
    fn datagrams_are_lost_but_hold_up_nothing() {
        let arrivals = arrivals(true, 0.1);
        assert!((870..930).contains(&arrivals.len()) && arrivals.iter().all(|&(_, delay)| delay == 100));
    }
}
