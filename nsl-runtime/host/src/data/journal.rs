//! What the frame thread does for the data folder: one write for each frame.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use nsl_runtime::persist::LogWriter;
use nsl_runtime::raw::{Input, Simulation};

use super::Shared;
use super::compactor::{self, Job};
use super::error::{DataError, Result};
use super::layout::{Folder, Log, remove};
use super::syncer::{self, OpenLog, Turn};

/// A log is finished early once it is this large.
const LOG_BYTES: usize = 64 << 20;
/// A fifth of what one core can copy, so that a checkpoint's copy takes at most about that much of its frame.
const COPIED_OBJECTS_PER_SECOND: usize = 3_000_000;

/// Keeps a running world in its folder. Dropping it loses nothing; [`Journal::close`] makes the next start quicker.
pub struct Journal {
    pub(super) shared: Arc<Shared>,
    writer: LogWriter,
    log: OpenLog,
    log_bytes: usize,
    logged_frame: u64,
    frames_per_log: u64,
    /// A world with more objects is not copied for a checkpoint, but run again from the last one.
    pub(super) most_copied: usize,
    turns: Option<Sender<Turn>>,
    threads: Vec<JoinHandle<()>>,
}

impl Journal {
    /// The folder has the checkpoint of the world's last frame, and no log.
    pub(super) fn begin(folder: Folder, world: &Simulation, interval: Duration) -> Result<Journal> {
        let shared = Arc::new(Shared::new(folder, world));
        let (writer, log) = open_log(&shared.folder, world)?;
        log.sync(&shared)?;
        shared.folder.settle_log(log.after)?;

        let ((turns, next_turns), (jobs, next_jobs)) = (mpsc::channel(), mpsc::channel());
        let (first_log, threads) = (log.clone(), world.threads());
        let syncer = spawn("nsl-sync", &shared, move |shared| {
            if let Err(error) = syncer::run(shared, first_log, &next_turns, &jobs) {
                shared.fail(error);
            }
        })?;
        let compactor = spawn("nsl-checkpoint", &shared, move |shared| compactor::run(shared, threads, &next_jobs))?;
        let frames_per_log = ((interval.as_secs_f64() * f64::from(world.fps())) as u64).max(1);
        let (turns, threads) = (Some(turns), vec![syncer, compactor]);
        let most_copied = COPIED_OBJECTS_PER_SECOND / world.fps() as usize;
        Ok(Journal {
            shared,
            writer,
            log,
            log_bytes: 0,
            logged_frame: world.frame(),
            frames_per_log,
            most_copied,
            turns,
            threads,
        })
    }

    /// Logs the frame that has just run. After an error, nobody may be told of that frame or of any later one.
    pub fn append(&mut self, world: &Simulation, inputs: &[Input]) -> Result<()> {
        // More bytes after a failed write would turn a torn log into a damaged one.
        self.shared.check()?;
        self.writer.record(world, inputs);
        let bytes = self.writer.take_bytes();
        self.log_bytes += bytes.len();
        let mut written = write(&self.shared.folder, &self.log, &bytes).map(|()| self.logged_frame = world.frame());
        if world.frame() - self.log.after >= self.frames_per_log || self.log_bytes >= LOG_BYTES {
            written = written.and_then(|()| self.turn(world));
        }
        written.map_err(|error| self.shared.fail(error))
    }

    /// Whether frames can still be logged.
    pub fn check(&self) -> Result<()> {
        self.shared.check()
    }

    /// Whether the world's last frame is in the log.
    pub fn has_logged(&self, world: &Simulation) -> bool {
        world.frame() == self.logged_frame
    }

    /// Leaves one checkpoint and no log, if the last frame is whole and logged.
    pub fn close(mut self, world: &Simulation) -> Result<()> {
        self.stop_threads();
        self.shared.check()?;
        let Some(Ok(snapshot)) = self.has_logged(world).then(|| world.save()) else { return Ok(()) };
        let folder = &self.shared.folder;
        folder.put_checkpoint(world.frame(), &snapshot).map_err(|DataError(message)| {
            DataError(format!("{message}\nNothing is lost: the log has every frame up to {}.", world.frame()))
        })?;
        folder.contents()?.logs.into_iter().try_for_each(|log| remove(&folder.log(log)))
    }

    pub fn checkpoint_frame(&self) -> u64 {
        self.shared.checkpoint_frame.load(Relaxed)
    }

    pub fn failed_checkpoints(&self) -> u64 {
        self.shared.failed_checkpoints.load(Relaxed)
    }

    /// Goes on in a new log, and asks for a checkpoint of this frame.
    fn turn(&mut self, world: &Simulation) -> Result<()> {
        let Ok((writer, next)) = open_log(&self.shared.folder, world) else {
            // As when connections have taken every descriptor. The old log will do until the next frame.
            return remove(&self.shared.folder.log(Log { after: world.frame(), is_fresh: true }));
        };
        let end = std::mem::replace(&mut self.writer, writer).finish(world);
        write(&self.shared.folder, &std::mem::replace(&mut self.log, next.clone()), &end)?;
        self.log_bytes = 0;
        let most = if self.shared.needs_snapshot.swap(false, Relaxed) { usize::MAX } else { self.most_copied };
        let snapshot = world.save_later(most).ok().flatten().map(|save| Box::new(save) as _);
        let job = Job { frame: world.frame(), number: self.shared.finished_logs.fetch_add(1, Relaxed) + 1, snapshot };
        // A syncer that has ended has left its error for the next frame.
        let _ = self.turns.as_ref().map(|turns| turns.send(Turn { next, job }));
        Ok(())
    }

    fn stop_threads(&mut self) {
        self.shared.is_closing.store(true, Relaxed);
        self.turns = None;
        for thread in self.threads.drain(..) {
            // A panic there has been reported, and has left the files usable.
            let _ = thread.join();
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.stop_threads();
    }
}

fn open_log(folder: &Folder, world: &Simulation) -> Result<(LogWriter, OpenLog)> {
    let mut writer = LogWriter::after(world);
    let log = OpenLog { after: world.frame(), file: Arc::new(folder.create_log(world.frame())?) };
    write(folder, &log, &writer.take_bytes())?;
    Ok((writer, log))
}

fn write(folder: &Folder, log: &OpenLog, bytes: &[u8]) -> Result<()> {
    let failed = |error| DataError::cannot("write", &folder.log(Log { after: log.after, is_fresh: false }))(error);
    (&*log.file).write_all(bytes).map_err(failed)
}

fn spawn(name: &str, shared: &Arc<Shared>, work: impl FnOnce(&Shared) + Send + 'static) -> Result<JoinHandle<()>> {
    let own = Arc::clone(shared);
    let thread = thread::Builder::new().name(name.into()).spawn(move || work(&own));
    thread.map_err(DataError::cannot("start a thread for", &shared.folder.path))
}
