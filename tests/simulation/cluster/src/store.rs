//! The logs as they truly are, and where and when each decides.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use fastrand::Rng;
use nsl_runtime::cluster::{Answer, Log, Operation};

use crate::{Quorum, Setup, ms};

/// Writing a record to the disks of one site.
const SYNC: Duration = ms(2);
/// How long a log takes no operation while its leadership is handed over.
const ELECTION: Duration = ms(300);

/// A broken promise, to show that the simulation can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    /// Every append lands, whatever its condition.
    IgnoresConditions,
    /// One append of frames in a hundred is answered and not kept.
    ForgetsAppends,
}

#[derive(Default)]
struct Stream {
    records: VecDeque<(u64, Vec<u8>)>,
    last: u64,
    leader: usize,
    leaderless_until: Duration,
}

pub struct Store {
    streams: BTreeMap<Log, Stream>,
    setup: Setup,
    random: Rng,
    /// The share of reads that is out of date.
    pub(crate) stale: f64,
    /// The records of frames that the judge is yet to see, by region.
    pub(crate) landed: Vec<(u32, Vec<u8>)>,
}

fn log_of(operation: &Operation) -> Option<Log> {
    match *operation {
        Operation::Append { log, .. } | Operation::Read { log, .. } | Operation::Trim { log, .. } => Some(log),
        Operation::Attract(region) => Some(Log::Frames(region)),
        Operation::Create(_) => Some(Log::Registry),
        Operation::Probe => None,
    }
}

impl Store {
    pub(crate) fn new(setup: &Setup, random: Rng) -> Store {
        let streams = BTreeMap::from([(Log::Registry, Stream::default())]);
        Store { streams, setup: setup.clone(), random, stale: setup.troubles.stale, landed: Vec::new() }
    }

    /// The bytes that a log holds.
    pub fn size(&self, log: Log) -> usize {
        self.streams.get(&log).map_or(0, |stream| stream.records.iter().map(|(_, record)| record.len()).sum())
    }

    /// Puts the leader of every log at one site.
    pub fn lead_from(&mut self, site: usize) {
        self.streams.values_mut().for_each(|stream| stream.leader = site);
    }

    /// The logs that are led at a site, or all of them, take no operation until then, and go on under another leader.
    pub(crate) fn lose_leaders(&mut self, site: Option<usize>, until: Duration) {
        for stream in self.streams.values_mut().filter(|stream| site.is_none_or(|site| site == stream.leader)) {
            stream.leaderless_until = stream.leaderless_until.max(until);
            stream.leader = (stream.leader + 1) % self.setup.round_trips.len();
        }
    }

    pub(crate) fn lose_tail(&mut self, log: Log) {
        let stream = self.streams.get_mut(&log).expect("the log exists");
        stream.records.truncate(stream.records.len() / 2);
        stream.last = stream.records.back().map_or(0, |&(sequence, _)| sequence);
    }

    /// How long an operation from a site takes until it is decided, and its answer from then on.
    pub(crate) fn distances(&self, site: usize, operation: &Operation) -> (Duration, Duration) {
        let (leader, quorum) = match self.setup.quorum {
            Quorum::Within(leader) => (leader, ms(self.setup.round_trips[leader][leader])),
            Quorum::Spanning => {
                let leader = log_of(operation).and_then(|log| self.streams.get(&log)).map_or(site, |it| it.leader);
                let mut round_trips = self.setup.round_trips[leader].clone();
                round_trips.sort_unstable();
                (leader, ms(round_trips[round_trips.len() / 2]))
            }
        };
        let way = self.setup.one_way(site, leader);
        (if let Operation::Read { .. } = operation { way } else { way + quorum + SYNC }, way)
    }

    pub(crate) fn ready_at(&self, operation: &Operation) -> Duration {
        log_of(operation).and_then(|log| self.streams.get(&log)).map_or(Duration::ZERO, |it| it.leaderless_until)
    }

    pub(crate) fn carry_out(&mut self, site: usize, operation: Operation, now: Duration) -> Answer {
        let (random, stale, defect) = (&mut self.random, self.stale, self.setup.defect);
        let stream = match log_of(&operation).map(|log| self.streams.get_mut(&log)) {
            Some(Some(stream)) => stream,
            Some(None) => return Answer::Failed,
            None => return Answer::Done,
        };
        match operation {
            Operation::Create(region) => {
                for log in [Log::Frames(region), Log::Checkpoints(region)] {
                    self.streams.entry(log).or_insert(Stream { leader: site, ..Stream::default() });
                }
            }
            Operation::Append { after: Some(after), .. }
                if after != stream.last && defect != Some(Defect::IgnoresConditions) =>
            {
                return Answer::Refused;
            }
            Operation::Append { log, record, .. } => {
                stream.last += random.u64(1..=2);
                if let Log::Frames(region) = log {
                    if defect == Some(Defect::ForgetsAppends) && random.u8(..100) == 0 {
                        return Answer::Appended(stream.last);
                    }
                    self.landed.push((region, record.clone()));
                }
                stream.records.push_back((stream.last, record));
                return Answer::Appended(stream.last);
            }
            Operation::Read { after, .. } => {
                let (first, mut end) = (stream.records.partition_point(|it| it.0 <= after), stream.records.len());
                if random.f64() < stale {
                    let missing = if random.bool() { random.usize(..4) } else { random.usize(..=end) };
                    end = end.saturating_sub(missing).max(first);
                }
                let most = if random.f64() < stale { random.usize(1..20) } else { 256 };
                let records = stream.records.range(first..end).take(most).cloned().collect();
                return Answer::Records { records, is_end: end - first <= most };
            }
            Operation::Trim { before, .. } => stream.records.retain(|&(sequence, _)| sequence >= before),
            Operation::Attract(_) if self.setup.quorum == Quorum::Spanning && stream.leader != site => {
                (stream.leader, stream.leaderless_until) = (site, stream.leaderless_until.max(now + ELECTION));
            }
            Operation::Attract(_) | Operation::Probe => {}
        }
        Answer::Done
    }
}
