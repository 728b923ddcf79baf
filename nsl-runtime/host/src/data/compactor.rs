//! The thread that makes checkpoints. It writes a copy of the live world, or else runs finished logs on the last
//! checkpoint, so that the live world never pauses for long.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;
use std::thread;
use std::time::Instant;

use nsl_runtime::raw::Options;
use tracing::{debug, warn};

use super::Shared;
use super::error::{DataError, Result};
use super::layout::Contents;
use super::recovery::recover;

/// With this many logs waiting, spare time is not enough, and checkpoints compete with frames.
const BACKLOG: u64 = 4;

/// A checkpoint to make.
pub struct Job {
    pub frame: u64,
    /// How many logs have been finished up to that frame.
    pub number: u64,
    /// Gives the bytes of the live world, if that was quick to copy or the files could not be brought forward last time.
    pub snapshot: Option<Box<dyn FnOnce() -> Vec<u8> + Send>>,
}

pub fn run(shared: &Shared, threads: usize, jobs: &Receiver<Job>) {
    let mut done = 0;
    while let Ok(first) = jobs.recv() {
        // The newest covers those before it, unless it needs their files.
        let newer = |old: Job, new: Job| if old.snapshot.is_some() && new.snapshot.is_none() { old } else { new };
        let mut job = jobs.try_iter().fold(first, newer);
        let began = Instant::now();
        let is_behind = || shared.finished_logs.load(Relaxed) - done >= BACKLOG;
        let mut made = Ok(job.snapshot.take().map(|save| save()));
        if matches!(made, Ok(None)) && !is_behind() {
            made = in_spare_time(|| bring_forward(shared, job.frame, 1, &|| !is_behind()));
        }
        if matches!(made, Ok(None)) {
            made = bring_forward(shared, job.frame, threads, &|| true);
        }
        let written = match made {
            Ok(Some(snapshot)) => shared.folder.put_checkpoint(job.frame, &snapshot),
            Ok(None) => return,
            Err(error) => {
                shared.needs_snapshot.store(true, Relaxed);
                Err(error)
            }
        };
        done = job.number;
        if let Err(error) = written {
            shared.failed_checkpoints.fetch_add(1, Relaxed);
            let cause = error.0.lines().next().unwrap_or_default();
            warn!(frame = job.frame, cause, "a checkpoint failed; the next will be tried as usual");
        } else {
            shared.checkpoint_frame.store(job.frame, Relaxed);
            debug!(frame = job.frame, milliseconds = began.elapsed().as_millis() as u64, "wrote a checkpoint");
        }
    }
}

/// The snapshot of `frame`, unless it was given up.
fn bring_forward(
    shared: &Shared,
    frame: u64,
    threads: usize,
    goes_on: &(dyn Fn() -> bool + Sync),
) -> Result<Option<Vec<u8>>> {
    let goes_on = || goes_on() && !shared.is_closing.load(Relaxed);
    if !goes_on() {
        return Ok(None);
    }
    let mut options = Options::default();
    options.threads = threads;
    let Contents { checkpoints, mut logs, .. } = shared.folder.contents()?;
    let last = *checkpoints.last().ok_or_else(|| DataError::refused(&shared.folder.path, "its checkpoint is gone"))?;
    logs.retain(|log| log.after < frame);
    let world = recover(&shared.folder, shared.program, options, last, &logs, &goes_on)?;
    if world.frame() == frame {
        world.save().map(Some).map_err(DataError::cannot("save to", &shared.folder.path))
    } else if goes_on() {
        Err(DataError::refused(&shared.folder.path, format!("its logs end in frame {}", world.frame())))
    } else {
        Ok(None)
    }
}

/// A thread cannot take its priority back, so this takes one of its own.
fn in_spare_time<T: Send>(work: impl FnOnce() -> Result<Option<T>> + Send) -> Result<Option<T>> {
    thread::scope(|scope| {
        let lowered = thread::Builder::new().name("nsl-spare".into()).spawn_scoped(scope, || {
            // Elsewhere, this would lower the whole process.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(15);
            work()
        });
        lowered.map_or(Ok(None), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
