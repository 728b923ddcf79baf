//! Measures how long an append takes this node, whether or not it has a region.

use std::collections::VecDeque;
use std::time::Duration;

use crate::cluster::io::Io;
use crate::cluster::{Answer, Operation, Token};

const INTERVAL: Duration = Duration::from_secs(2);
const SAMPLES: usize = 5;

#[derive(Default)]
pub(super) struct Pulse {
    in_flight: Option<Token>,
    sent: Option<Duration>,
    samples: VecDeque<Duration>,
}

impl Pulse {
    pub fn update(&mut self, io: &mut Io) {
        if let Some(answer) = self.in_flight.and_then(|token| io.answers.remove(&token)) {
            self.in_flight = None;
            if self.samples.len() == SAMPLES || answer == Answer::Failed {
                self.samples.pop_front();
            }
            self.samples.extend(self.sent.filter(|_| answer != Answer::Failed).map(|sent| io.now - sent));
        }
        if self.in_flight.is_none() && self.sent.is_none_or(|sent| io.now >= sent + INTERVAL) {
            (self.in_flight, self.sent) = (Some(io.store(Operation::Probe)), Some(io.now));
        }
    }

    /// The median of the last few.
    pub fn latency(&self) -> Option<Duration> {
        let mut samples = Vec::from_iter(self.samples.iter().copied());
        samples.sort_unstable();
        samples.get(samples.len().checked_sub(1)? / 2).copied()
    }
}
