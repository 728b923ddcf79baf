//! The thread that makes the log last, so that frames never wait for the disk.

use std::fs::File;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::Shared;
use super::compactor::Job;
use super::error::{DataError, Result};
use super::layout::Log;

/// About how much a power cut can lose.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// A log that is being written.
#[derive(Clone)]
pub struct OpenLog {
    pub after: u64,
    pub file: Arc<File>,
}

impl OpenLog {
    pub fn sync(&self, shared: &Shared) -> Result<()> {
        let path = shared.folder.log(Log { after: self.after, is_fresh: false });
        self.file.sync_data().map_err(DataError::cannot("write", &path))
    }
}

/// Frames go to `next` from now on, and the log before it can become a checkpoint.
pub struct Turn {
    pub next: OpenLog,
    pub job: Job,
}

/// Works until `turns` is closed, and leaves all that was written on the disk.
pub fn run(shared: &Shared, mut log: OpenLog, turns: &Receiver<Turn>, jobs: &Sender<Job>) -> Result<()> {
    let mut began = Instant::now();
    loop {
        let turn = turns.recv_timeout(SYNC_INTERVAL.saturating_sub(began.elapsed()));
        began = Instant::now();
        log.sync(shared)?;
        match turn {
            Ok(Turn { next, job }) => {
                next.sync(shared)?;
                shared.folder.settle_log(next.after)?;
                log = next;
                // The compactor is gone only once the folder is being closed.
                let _ = jobs.send(job);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}
