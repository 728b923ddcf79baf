//! The files of a data folder, and how they are changed safely.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::error::{DataError, Result};
use crate::secrets::{self, DRAFT};
use crate::transport::CERTIFICATE_FILE;

/// Says what the folder is, its format and where its world began.
pub const ABOUT: &str = "about";
pub const TICKET_SECRET: &str = "ticket-secret";
/// Only where a folder cannot itself be locked.
const LOCK: &str = "lock";
/// What systems put into a volume or a folder unasked.
const HARMLESS: [&str; 4] = [LOCK, "lost+found", ".DS_Store", ".snapshot"];

const CHECKPOINT: &str = "checkpoint-";
const LOG: &str = "log-";
const FRESH: &str = ".new";

/// Enough for the last frame, so that names sort by frame.
const DIGITS: usize = 13;

/// A file with the inputs of the frames after `after`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Log {
    pub after: u64,
    /// Until the log before it and its own first bytes are known to be on the disk.
    pub is_fresh: bool,
}

/// What a folder holds, in order of frame.
#[derive(Debug, Default)]
pub struct Contents {
    pub checkpoints: Vec<u64>,
    pub logs: Vec<Log>,
    /// Left by a crash.
    pub temporaries: Vec<PathBuf>,
    pub foreign: Vec<String>,
}

/// A folder that no other server has open.
#[derive(Debug)]
pub struct Folder {
    pub path: PathBuf,
    /// The system releases it however the process ends.
    lock: File,
}

impl Folder {
    /// Makes the folder if there is none.
    pub fn lock(path: &Path) -> Result<Folder> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => DataError::refused(path, "it is not a folder"),
            _ => DataError::refused(path, error),
        })?;
        let lock = if cfg!(unix) { File::open(path) } else { secrets::create(&path.join(LOCK)) };
        let lock = lock.map_err(|error| DataError::refused(path, error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Folder { path: path.into(), lock }),
            Err(TryLockError::WouldBlock) => Err(DataError::refused(path, "it is in use by another server")),
            Err(TryLockError::Error(error)) => Err(DataError::cannot("lock", path)(error)),
        }
    }

    pub fn checkpoint(&self, frame: u64) -> PathBuf {
        self.path.join(format!("{CHECKPOINT}{frame:0DIGITS$}"))
    }

    pub fn log(&self, Log { after, is_fresh }: Log) -> PathBuf {
        self.path.join(format!("{LOG}{after:0DIGITS$}{}", if is_fresh { FRESH } else { "" }))
    }

    pub fn contents(&self) -> Result<Contents> {
        let entries = fs::read_dir(&self.path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut found = Contents::default();
        for entry in entries.map_err(DataError::cannot("read", &self.path))? {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_fixed = |name: &str| [ABOUT, TICKET_SECRET, CERTIFICATE_FILE].contains(&name);
            if let Some(frame) = frame_in(&name, CHECKPOINT) {
                found.checkpoints.push(frame);
            } else if let Some(after) = frame_in(name.strip_suffix(FRESH).unwrap_or(&name), LOG) {
                found.logs.push(Log { after, is_fresh: name.ends_with(FRESH) });
            } else if let Some((to, DRAFT)) = name.rsplit_once('.')
                && (is_fixed(to) || frame_in(to, CHECKPOINT).is_some())
            {
                found.temporaries.push(entry.path());
            } else if !is_fixed(&name) && !HARMLESS.contains(&name.as_str()) {
                found.foreign.push(name);
            }
        }
        found.checkpoints.sort_unstable();
        found.logs.sort_unstable();
        found.foreign.sort_unstable();
        Ok(found)
    }

    /// The bytes of a file with a fixed name, if it is there.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(DataError::cannot("read", &path)),
        }
    }

    /// Puts a file in place all at once, and waits until it is on the disk.
    pub fn replace(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        secrets::replace(path, bytes).map_err(DataError::cannot("write", path))?;
        self.sync()
    }

    /// Writes a checkpoint, and only then removes what leads up to it.
    pub fn put_checkpoint(&self, frame: u64, snapshot: &[u8]) -> Result<()> {
        self.replace(&self.checkpoint(frame), snapshot)?;
        let Contents { checkpoints, logs, .. } = self.contents()?;
        let checkpoints = checkpoints.into_iter().filter(|&older| older < frame).map(|older| self.checkpoint(older));
        let logs = logs.into_iter().filter(|log| log.after < frame).map(|log| self.log(log));
        checkpoints.chain(logs).try_for_each(|path| remove(&path))
    }

    pub fn create_log(&self, after: u64) -> Result<File> {
        let path = self.log(Log { after, is_fresh: true });
        secrets::create(&path).map_err(DataError::cannot("write", &path))
    }

    /// Takes away a log's mark of being fresh.
    pub fn settle_log(&self, after: u64) -> Result<()> {
        let [fresh, settled] = [true, false].map(|is_fresh| self.log(Log { after, is_fresh }));
        fs::rename(&fresh, settled).map_err(DataError::cannot("rename", &fresh))?;
        self.sync()
    }

    /// Makes the names in the folder last.
    pub fn sync(&self) -> Result<()> {
        self.lock.sync_all().map_err(DataError::cannot("write to", &self.path))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is being started shares the descriptor.
        let _ = self.lock.unlock();
    }
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(DataError::cannot("remove", path)),
    }
}

fn frame_in(name: &str, prefix: &str) -> Option<u64> {
    let digits = name.strip_prefix(prefix)?;
    (digits.len() == DIGITS && digits.bytes().all(|digit| digit.is_ascii_digit())).then(|| digits.parse().ok())?
}
