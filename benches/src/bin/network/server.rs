//! A running `serve`, and what it tells of itself.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::Result;
use crate::process::{Process, wait_for};

const POINTS_A_CELL: f64 = 2.0;
const DATA_FOLDER: &str = "data";

pub struct Server {
    pub process: Process,
    /// In the order of `listen`.
    pub addresses: Vec<String>,
    pub fingerprint: Option<String>,
    metrics: SocketAddr,
}

impl Server {
    pub fn start(executable: &Path, points: u32, listen: &[&str], options: &[&str]) -> Result<Server> {
        let grid = (f64::from(points) / POINTS_A_CELL).sqrt().round();
        let mut command = Command::new(executable);
        command.args(["serve", "--seed", "1", "--guests", "--metrics", "0", "--data", DATA_FOLDER]).args(options);
        command.args(["--set", &format!("POINTS={points}"), "--set", &format!("GRID={grid}")]);
        command.args(listen.iter().flat_map(|address| ["--listen", address]));
        let mut process = Process::start(&mut command, Process::folder()?)?;
        // The line about the metrics is the last of the start.
        let (log, metrics) = wait_for("the server to listen", || {
            process.check_running()?;
            let log = process.printed("stderr")?;
            let line = log.split_inclusive('\n').find(|line| line.contains("/metrics") && line.ends_with('\n'));
            let address = line.and_then(|line| line.split_once("address=")?.1.split_whitespace().next()?.parse().ok());
            Ok(address.map(|address| (log, address)))
        })?;
        let announced = |word| log.lines().filter_map(move |line| line.strip_prefix(word)).map(String::from);
        let (addresses, fingerprint) = (announced("listening ").collect(), announced("fingerprint ").next());
        Ok(Server { process, addresses, fingerprint, metrics })
    }

    pub fn metrics(&mut self) -> Result<Metrics> {
        self.process.check_running()?;
        let (mut stream, mut text) = (TcpStream::connect(self.metrics)?, String::new());
        stream.set_read_timeout(Some(Duration::from_secs(10)))?;
        stream.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n")?;
        stream.read_to_string(&mut text)?;
        Ok(Metrics { text, time: Instant::now() })
    }

    pub fn folder_bytes(&self) -> Result<f64> {
        // A file may be deleted while the others are counted.
        let files = fs::read_dir(self.process.folder.path().join(DATA_FOLDER))?;
        Ok(files.filter_map(|file| file.ok()?.metadata().ok()).map(|file| file.len() as f64).sum())
    }

    /// Fails if anything went wrong that would flatter the figures.
    pub fn stop(mut self) -> Result<()> {
        let metrics = self.metrics()?;
        let status = self.process.terminate()?;
        for name in ["faults", "desyncs", "failed_checkpoints"] {
            let count = metrics.get(&format!("{name}_total"))?;
            if count > 0.0 {
                return Err(format!("the server counted {count} {name}:\n{}", self.process.last_words()).into());
            }
        }
        if !status.success() {
            return Err(format!("the server ended with {status}:\n{}", self.process.last_words()).into());
        }
        Ok(())
    }
}

pub struct Metrics {
    text: String,
    pub time: Instant,
}

impl Metrics {
    /// The sum over all labels.
    pub fn get(&self, name: &str) -> Result<f64> {
        let rests = self.text.lines().filter_map(|line| line.strip_prefix("nsl_")?.strip_prefix(name));
        let values = rests.filter(|rest| rest.starts_with([' ', '{']));
        let values = values.filter_map(|rest| rest.rsplit(' ').next()?.parse::<f64>().ok());
        Ok(values.reduce(|sum, value| sum + value).ok_or_else(|| format!("the server has no metric nsl_{name}"))?)
    }

    pub fn growth(&self, name: &str, earlier: &Metrics) -> Result<f64> {
        Ok(self.get(name)? - earlier.get(name)?)
    }

    pub fn rate(&self, name: &str, earlier: &Metrics) -> Result<f64> {
        Ok(self.growth(name, earlier)? / (self.time - earlier.time).as_secs_f64())
    }
}
