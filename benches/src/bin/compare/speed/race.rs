//! Runs contestants in turn, round after round, and checks that they agree on the result.

use std::collections::BTreeMap;
use std::process::Command;

use nsl_twins::timing::median;

use crate::{Result, last_line, succeed};

/// A slow contestant runs in one round of so many.
pub const SLOW_EVERY: u32 = 4;

/// Ends its standard output with the result, and its standard error with a line of JSON.
pub struct Contestant {
    pub command: Command,
    is_slow: bool,
    is_exact: bool,
    samples: BTreeMap<String, Vec<f64>>,
}

/// Each number in a contestant's lines of JSON, round by round.
pub struct Figures(BTreeMap<String, Vec<f64>>);

/// Milliseconds over the rounds. The fastest counts, since other work on the machine only ever adds time.
#[derive(Clone, Copy)]
pub struct Time {
    pub fastest: f64,
    pub median: f64,
}

impl Figures {
    fn samples(&self, name: &str) -> &[f64] {
        self.0.get(name).unwrap_or_else(|| panic!("a contestant did not print `{name}`"))
    }

    pub fn least(&self, name: &str) -> f64 {
        self.samples(name).iter().copied().fold(f64::INFINITY, f64::min)
    }

    pub fn time(&self, name: &str) -> Time {
        Time { fastest: self.least(name), median: median(self.samples(name).to_vec()) }
    }

    pub fn frame_ms(&self) -> Time {
        self.time("median_frame_ms")
    }
}

impl Contestant {
    pub fn new(command: Command) -> Contestant {
        Contestant { command, is_slow: false, is_exact: true, samples: BTreeMap::new() }
    }

    pub fn slow(self, is_slow: bool) -> Contestant {
        Contestant { is_slow, ..self }
    }

    /// For one that computes in doubles. Its swarm takes another course, with about as many hits.
    pub fn inexact(self) -> Contestant {
        Contestant { is_exact: false, ..self }
    }

    fn run(&mut self, result: &mut Option<String>) -> Result<()> {
        let output = succeed(&mut self.command)?;
        let line = last_line(&output.stdout);
        let wanted = result.get_or_insert_with(|| line.clone());
        let agrees = if self.is_exact { !line.is_empty() && line == *wanted } else { have_similar_hits(&line, wanted) };
        if !agrees {
            return Err(format!("{:?} printed `{line}`, but the first contestant `{wanted}`", self.command).into());
        }
        let figures: BTreeMap<String, f64> = serde_json::from_str(&last_line(&output.stderr))
            .map_err(|error| format!("{:?} did not end with its figures: {error}", self.command))?;
        for (name, value) in figures {
            self.samples.entry(name).or_default().push(value);
        }
        Ok(())
    }
}

fn have_similar_hits(a: &str, b: &str) -> bool {
    let hits = |line: &str| line.strip_prefix("hits ")?.split(' ').next()?.parse::<f64>().ok();
    hits(a).zip(hits(b)).is_some_and(|(a, b)| (a - b).abs() <= b / 10.0)
}

pub fn race<const N: usize>(mut contestants: [Contestant; N], rounds: u32) -> Result<[Figures; N]> {
    let mut result = None;
    for round in 0..rounds {
        for contestant in contestants.iter_mut().filter(|contestant| !contestant.is_slow || round % SLOW_EVERY == 0) {
            contestant.run(&mut result)?;
        }
    }
    Ok(contestants.map(|it| Figures(it.samples)))
}
