//! Child processes, none of which outlasts the benchmark.

use std::fs;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tempfile::TempDir;

use crate::{Result, scratch};

const PATIENCE: Duration = Duration::from_secs(60);
const GLANCE: Duration = Duration::from_millis(50);

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes a signal fail the next [`pause`], so that everything is dropped in order.
pub fn watch_for_interrupts() -> Result<()> {
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&IS_INTERRUPTED))?;
    }
    Ok(())
}

pub fn pause(time: Duration) -> Result<()> {
    let end = Instant::now() + time;
    while !IS_INTERRUPTED.load(Relaxed) {
        let Some(left) = end.checked_duration_since(Instant::now()) else { return Ok(()) };
        thread::sleep(left.min(GLANCE));
    }
    Err("interrupted".into())
}

/// Asks until there is an answer, for a limited time.
pub fn wait_for<T>(what: &str, mut ask: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(answer) = ask()? {
            return Ok(answer);
        }
        pause(GLANCE)?;
    }
    Err(format!("waited {} s for {what}", PATIENCE.as_secs()).into())
}

/// What a command prints on standard output. It has to succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot start {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Dropping it kills it, and deletes its folder.
pub struct Process {
    child: Child,
    pub folder: TempDir,
}

impl Process {
    pub fn folder() -> Result<TempDir> {
        Ok(TempDir::with_prefix_in("process-", scratch()?)?)
    }

    /// It runs in the folder, where its output goes to the files `stdout` and `stderr`.
    pub fn start(command: &mut Command, folder: TempDir) -> Result<Process> {
        let file = |name| fs::File::create(folder.path().join(name));
        command.current_dir(&folder).stdin(Stdio::piped()).stdout(file("stdout")?).stderr(file("stderr")?);
        let child = command.spawn().map_err(|error| format!("cannot start {command:?}: {error}"))?;
        Ok(Process { child, folder })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn printed(&self, stream: &str) -> Result<String> {
        Ok(fs::read_to_string(self.folder.path().join(stream))?)
    }

    pub fn last_words(&self) -> String {
        let text = self.printed("stderr").unwrap_or_default();
        let lines = Vec::from_iter(text.lines());
        lines[lines.len().saturating_sub(20)..].join("\n")
    }

    pub fn check_running(&mut self) -> Result<()> {
        let Some(status) = self.child.try_wait()? else { return Ok(()) };
        Err(format!("a process ended early, with {status}:\n{}", self.last_words()).into())
    }

    pub fn terminate(&mut self) -> Result<ExitStatus> {
        if self.child.try_wait()?.is_none() {
            kill_process(Pid::from_child(&self.child), Signal::TERM)?;
        }
        wait_for("a process to end", || Ok(self.child.try_wait()?))
    }

    /// So far, on all its threads and in the kernel too.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let [user, system] = [14, 15].map(|field| self.statistic(field));
        Ok((user? + system?) / rustix::param::clock_ticks_per_second() as f64)
    }

    pub fn resident_bytes(&self) -> Result<f64> {
        Ok(self.statistic(24)? * rustix::param::page_size() as f64)
    }

    /// By its number in proc_pid_stat(5). The second is the name, which may have spaces.
    fn statistic(&self, field: usize) -> Result<f64> {
        let line = fs::read_to_string(format!("/proc/{}/stat", self.id()))?;
        let value = line.rsplit_once(") ").and_then(|(_, rest)| rest.split(' ').nth(field - 3));
        Ok(value.ok_or("a process's statistics are cut short")?.parse()?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
