//! A running `bot`, whose players steer at a steady rate.

use std::f64::consts::TAU;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::Command;

use serde_json::{Value, json};

use crate::process::Process;
use crate::{FPS, Result};

pub struct Crowd<'a> {
    /// What the players' names begin with.
    pub name: &'a str,
    pub real: u32,
    pub light: u32,
    /// Between two inputs of one player.
    pub input_frames: u32,
    /// After this long, a player stays but sends no more inputs.
    pub input_seconds: u32,
}

impl Crowd<'_> {
    /// `command` is the executable with `bot`, an address and any options.
    pub fn start(&self, command: &mut Command) -> Result<Bots> {
        let folder = Process::folder()?;
        let mut script = BufWriter::new(File::create(folder.path().join("inputs.jsonl"))?);
        self.write_script(&mut script)?;
        script.flush()?;
        command.args(["--inputs", "inputs.jsonl", "--light", &self.light.to_string()]);
        Ok(Bots { process: Process::start(command, folder)?, count: (self.real + self.light) as usize })
    }

    fn write_script(&self, script: &mut impl Write) -> Result<()> {
        let mut random = fastrand::Rng::with_seed(1);
        let names = Vec::from_iter((0..self.real + self.light).map(|number| format!("{}-{number:05}", self.name)));
        for name in &names {
            writeln!(script, "{}", json!({"frame": 1, "client": name, "join": true}))?;
        }
        // A client takes a second to set its clock. Then the players take turns.
        for frame in FPS..FPS * (1 + self.input_seconds) {
            for name in names.iter().skip((frame % self.input_frames) as usize).step_by(self.input_frames as usize) {
                let fields = json!({"heading": (random.f64() * TAU * 1e3).floor() / 1e3});
                writeln!(script, "{}", json!({"frame": frame, "client": name, "input": "Steer", "fields": fields}))?;
            }
        }
        Ok(())
    }
}

pub struct Bots {
    pub process: Process,
    count: usize,
}

impl Bots {
    /// Makes them leave. Fails unless all of them played to the end on one connection, without a desync.
    pub fn stop(self) -> Result<Reports> {
        self.stop_after(0)
    }

    /// Likewise, for bots that have each changed their connection this often.
    pub fn stop_after(mut self, resumes: u64) -> Result<Reports> {
        self.process.check_running()?;
        self.process.terminate()?;
        let lines = self.process.printed("stdout")?;
        let reports = lines.lines().map(serde_json::from_str).collect::<serde_json::Result<Vec<Value>>>()?;
        let has_failed = |report: &&Value| {
            !report["error"].is_null()
                || report["desyncs"] != 0
                || report["resumes"] != resumes
                || report["bytes_in"] == 0
        };
        match reports.iter().find(has_failed) {
            Some(report) => Err(format!("a bot failed: {report}\n{}", self.process.last_words()).into()),
            None if reports.len() == self.count => Ok(Reports(reports)),
            None => Err(format!("some bots gave no report:\n{}", self.process.last_words()).into()),
        }
    }
}

pub struct Reports(Vec<Value>);

impl Reports {
    pub fn each(&self, field: &str) -> impl Iterator<Item = f64> {
        self.0.iter().map(move |report| report[field].as_f64().unwrap_or(f64::NAN))
    }

    pub fn total(&self, field: &str) -> f64 {
        self.each(field).sum()
    }
}
