//! What a bot has done, over all its sessions.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use nsl_runtime::net::ClientStats;
use serde_json::{Value, json};

use crate::stats::FrameTimes;

#[derive(Default)]
pub struct Measures {
    pub last_confirmed_frame: u64,
    /// One for each session. The last may still change.
    sessions: Vec<ClientStats>,
    /// When each input that is not yet confirmed was submitted. They are confirmed in order.
    waiting: VecDeque<Instant>,
    confirmation_times: FrameTimes,
    /// When a frame was last confirmed in this session, and the longest time between two.
    last_confirmed: Option<Instant>,
    longest_wait: Duration,
}

impl Measures {
    pub fn begin_session(&mut self) {
        self.sessions.push(ClientStats::default());
        self.last_confirmed = None;
        self.waiting.clear();
    }

    pub fn submitted(&mut self, now: Instant) {
        self.waiting.push_back(now);
    }

    pub fn has_inputs_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The server has lost these inputs, with the session that they were for.
    pub fn forget_inputs(&mut self) {
        self.waiting.clear();
    }

    pub fn update(&mut self, stats: ClientStats, now: Instant) {
        let before = std::mem::replace(self.sessions.last_mut().expect("a session has begun"), stats);
        if stats.confirmed_frames > before.confirmed_frames {
            self.longest_wait = self.longest_wait.max(now - self.last_confirmed.replace(now).unwrap_or(now));
        }
        let confirmed = self.waiting.len().min((stats.inputs_confirmed - before.inputs_confirmed) as usize);
        self.waiting.drain(..confirmed).for_each(|submitted| self.confirmation_times.add(now - submitted));
    }

    pub fn confirmed_frames(&self) -> u64 {
        self.total(|stats| stats.confirmed_frames)
    }

    pub fn fields(&self) -> Vec<(&'static str, Value)> {
        let (rollbacks, resimulated) = (self.total(|it| it.rollbacks), self.total(|it| it.resimulated_frames));
        let rounded = |number: f64| (number * 1e3).round() / 1e3;
        let percentile = |percent| json!(self.confirmation_times.percentile_milliseconds(percent).map(rounded));
        vec![
            ("confirmed_frames", json!(self.confirmed_frames())),
            ("last_confirmed_frame", json!(self.last_confirmed_frame)),
            ("rollbacks", json!(rollbacks)),
            ("resimulated_frames", json!(resimulated)),
            ("mean_rollback", json!(rounded(resimulated as f64 / rollbacks.max(1) as f64))),
            ("deepest_rollback", json!(self.sessions.iter().map(|it| it.deepest_rollback).max().unwrap_or(0))),
            ("desyncs", json!(self.total(|it| it.desyncs))),
            ("bytes_in", json!(self.total(|it| it.bytes_in))),
            ("bytes_out", json!(self.total(|it| it.bytes_out))),
            ("resumes", json!(self.total(|it| it.resumes))),
            ("inputs_confirmed", json!(self.total(|it| it.inputs_confirmed))),
            ("confirm_p50_ms", percentile(50)),
            ("confirm_p90_ms", percentile(90)),
            ("confirm_p99_ms", percentile(99)),
            ("confirm_max_ms", percentile(100)),
            ("longest_wait_ms", json!(rounded(self.longest_wait.as_secs_f64() * 1e3))),
        ]
    }

    fn total(&self, count: fn(&ClientStats) -> u64) -> u64 {
        self.sessions.iter().map(count).sum()
    }
}

#[test]
fn each_input_is_timed_from_its_own_submission_and_sessions_add_up() {
    let (mut measures, start) = (Measures::default(), Instant::now());
    let at = |milliseconds| start + Duration::from_millis(milliseconds);
    for (submitted, confirmed, deepest) in [([0, 10, 15], 30, 7), ([100, 101, 102], 105, 2)] {
        measures.begin_session();
        submitted.into_iter().for_each(|time| measures.submitted(at(time)));
        let mut stats = ClientStats::default();
        (stats.inputs_confirmed, stats.rollbacks, stats.resimulated_frames) = (2, 2, deepest + 1);
        (stats.deepest_rollback, stats.confirmed_frames) = (deepest, 1);
        measures.update(stats, at(confirmed));
        assert!(measures.has_inputs_waiting());
        for (frames, time) in [(1, 1), (3, deepest)] {
            stats.confirmed_frames = frames;
            measures.update(stats, at(confirmed + time));
        }
    }
    let fields = std::collections::BTreeMap::from_iter(measures.fields());
    let number = |name| fields[name].as_f64().unwrap();
    assert_eq!(
        ["inputs_confirmed", "mean_rollback", "deepest_rollback", "longest_wait_ms"].map(number),
        [4.0, 2.75, 7.0, 7.0]
    );
    assert_eq!(["confirm_p50_ms", "confirm_p99_ms"].map(|name| number(name).round()), [5.0, 30.0]);
}
