//! Keeps the newest world that `--watch` could build running, and ends it when `nslc` is told to end.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::error::{Error, Result};
use super::{restart, terminal};

const TICK: Duration = Duration::from_millis(25);

/// How long a world has to finish its frame and write its files.
const GRACE: Duration = Duration::from_secs(10);

/// A world to take the place of the last.
pub struct Successor {
    pub command: Command,
    /// A file of the last world's, which this one would overwrite.
    pub recording: Option<PathBuf>,
}

/// Runs `build` on a thread of its own, and acts on the outcomes that it sends.
pub fn supervise(
    outcomes: Receiver<Result<Option<Successor>>>,
    build: impl FnOnce() + Send + 'static,
) -> Result<ExitCode> {
    let signal = Arc::new(AtomicUsize::new(0));
    for number in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)
            .map_err(|cause| Error::Unusable(format!("cannot handle signals: {cause}")))?;
    }
    let builder = thread::spawn(build);
    let mut world: Option<World> = None;
    loop {
        let outcome = outcomes.recv_timeout(TICK);
        if let number @ 1.. = signal.load(Relaxed) {
            return Ok(ExitCode::from(128 + number as u8));
        }
        if is_output_closed() {
            return Ok(ExitCode::SUCCESS);
        }
        match outcome {
            Ok(Ok(None)) => terminal::note("no errors; watching for changes"),
            Ok(Ok(Some(successor))) => {
                // The old world goes first, since the new one may need its port and its files.
                drop(world.take());
                world = World::start(successor).inspect_err(|error| report(error, false)).ok();
            }
            Ok(Err(error)) => report(&error, world.is_some()),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(builder.join().expect_err("only a panic ends the builds"))
            }
        }
        if let Some(status) = world.as_mut().and_then(|World(child)| child.try_wait().ok()?) {
            world = None;
            let ending = if status.success() { "finished".to_owned() } else { format!("failed ({status})") };
            terminal::note(&format!("{ending}; watching for changes"));
        }
    }
}

fn report(error: &Error, is_running: bool) {
    error.message().inspect(|message| terminal::error(message));
    let state = if is_running { "the last good world keeps running" } else { "there are errors" };
    terminal::note(&format!("{state}; watching for changes"));
}

/// A world executable, which is ended when this is dropped.
struct World(Child);

impl World {
    fn start(Successor { mut command, recording }: Successor) -> Result<World> {
        recording.as_deref().map_or(Ok(()), restart::set_aside)?;
        command.spawn().map(World).map_err(Error::cannot("start", Path::new(command.get_program())))
    }

    fn is_running(&mut self) -> bool {
        matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // A world that has had Ctrl-C from the terminal takes this for part of the same request.
        if self.is_running() && ask_to_end(&self.0) {
            let asked = Instant::now();
            while self.is_running() && asked.elapsed() < GRACE {
                thread::sleep(TICK);
            }
        }
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[cfg(unix)]
fn ask_to_end(child: &Child) -> bool {
    use rustix::process::{Pid, Signal, kill_process};
    kill_process(Pid::from_child(child), Signal::TERM).is_ok()
}

#[cfg(not(unix))]
fn ask_to_end(_child: &Child) -> bool {
    false
}

#[cfg(unix)]
fn is_output_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let output = std::io::stdout();
    let mut watched = [PollFd::new(&output, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
fn is_output_closed() -> bool {
    false
}
