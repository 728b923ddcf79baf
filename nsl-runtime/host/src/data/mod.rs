//! A server's data folder: a checkpoint, and logs of the inputs since.
//!
//! The frame thread appends to a log ([`Journal`]), a second thread makes that last (`syncer`), and a third makes
//! the next checkpoint (`compactor`). docs/formats.md describes the files.

mod compactor;
mod error;
mod journal;
mod layout;
mod recovery;
mod syncer;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use nsl_runtime::Program;
use nsl_runtime::raw::{Options, Simulation};
use tracing::info;

pub use self::error::DataError;
use self::error::Result;
pub use self::journal::Journal;
use self::layout::{ABOUT, Contents, Folder, TICKET_SECRET};
use crate::secrets::random_bytes;

pub const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);

const HEADING: &str = "NSL data folder, format ";
const FORMAT_VERSION: u32 = 1;

/// A folder that is locked and holds nothing foreign. Nothing in it changes before [`DataFolder::keep`].
#[derive(Debug)]
pub struct DataFolder {
    folder: Folder,
    contents: Contents,
    /// The line of `about` that says where the world began.
    origin: Option<String>,
    secret: [u8; 16],
}

impl DataFolder {
    pub fn open(path: &Path) -> Result<DataFolder> {
        let folder = Folder::lock(path)?;
        // A newer format may have other files, so its version is looked at first.
        let origin = folder.read(ABOUT)?.map(|about| origin_in(&about)).transpose();
        let origin = origin.map_err(|cause| DataError::refused(path, cause))?;
        let contents = folder.contents()?;
        if let Some(name) = contents.foreign.first() {
            let cause = format!("it holds {name:?}, which no server wrote; give the world a folder of its own");
            return Err(DataError::refused(path, cause));
        } else if contents.checkpoints.is_empty() && !contents.logs.is_empty() {
            return Err(DataError::refused(path, "it has a log, but the checkpoint is missing"));
        }
        let secret = match folder.read(TICKET_SECRET)? {
            Some(bytes) => bytes.try_into().map_err(|_| {
                DataError::refused(path, format!("`{TICKET_SECRET}` is damaged; remove it, and players log in anew"))
            })?,
            None => random_bytes(),
        };
        Ok(DataFolder { folder, contents, origin, secret })
    }

    pub fn path(&self) -> &Path {
        &self.folder.path
    }

    /// Signs the tickets with which clients resume.
    pub fn ticket_secret(&self) -> [u8; 16] {
        self.secret
    }

    /// The world in the folder as of its last logged frame, if there is one.
    pub fn recover(&self, program: &'static Program, options: Options) -> Result<Option<Simulation>> {
        let Some(&checkpoint) = self.contents.checkpoints.last() else { return Ok(None) };
        let began = Instant::now();
        let world = recovery::recover(&self.folder, program, options, checkpoint, &self.contents.logs, &|| true)?;
        let milliseconds = began.elapsed().as_millis() as u64;
        info!(folder = %self.path().display(), frame = world.frame(), checkpoint, milliseconds, "restored the world");
        Ok(Some(world))
    }

    /// Whether the folder's world began as this one.
    pub fn began_as(&self, world: &mut Simulation) -> bool {
        self.origin == Some(origin_of(world))
    }

    /// Starts to keep `world`, which is the [recovered](DataFolder::recover) one if there was any.
    pub fn keep(self, world: &mut Simulation, checkpoint_interval: Duration) -> Result<Journal> {
        let DataFolder { folder, contents, origin, secret } = self;
        contents.temporaries.iter().try_for_each(|path| layout::remove(path))?;
        if origin.is_none() || contents.checkpoints.is_empty() {
            let about = format!("{HEADING}{FORMAT_VERSION}\n{}\n", origin_of(world));
            folder.replace(&folder.path.join(ABOUT), about.as_bytes())?;
        }
        // Each time, so that a copy with looser permissions does not keep them.
        folder.replace(&folder.path.join(TICKET_SECRET), &secret)?;
        // These gave no frame, and must not be taken to follow the frames that come now.
        for &log in contents.logs.iter().filter(|log| log.after >= world.frame()) {
            layout::remove(&folder.log(log))?;
        }
        let snapshot = world.save().map_err(DataError::cannot("save to", &folder.path))?;
        folder.put_checkpoint(world.frame(), &snapshot)?;
        Journal::begin(folder, world, checkpoint_interval)
    }
}

fn origin_of(world: &mut Simulation) -> String {
    format!("began with frame {} hash {:016x}", world.frame(), world.hash())
}

fn origin_in(about: &[u8]) -> std::result::Result<String, String> {
    let mut lines = str::from_utf8(about).unwrap_or_default().lines();
    match lines.next().and_then(|line| line.strip_prefix(HEADING)?.parse().ok()) {
        Some(FORMAT_VERSION) => Ok(lines.next().unwrap_or_default().into()),
        Some(newer @ FORMAT_VERSION..) => {
            Err(format!("it has a newer format (version {newer}, not {FORMAT_VERSION}); upgrade nslc"))
        }
        _ => Err(format!("its file `{ABOUT}` is damaged, or no server wrote it")),
    }
}

/// What the three threads have in common.
struct Shared {
    folder: Folder,
    program: &'static Program,
    finished_logs: AtomicU64,
    checkpoint_frame: AtomicU64,
    failed_checkpoints: AtomicU64,
    /// Set when the files no longer lead to the live world, so that only a snapshot of it can save it.
    needs_snapshot: AtomicBool,
    is_closing: AtomicBool,
    /// The first failure to log.
    failure: OnceLock<DataError>,
}

impl Shared {
    fn new(folder: Folder, world: &Simulation) -> Shared {
        Shared {
            folder,
            program: world.program(),
            finished_logs: 0.into(),
            checkpoint_frame: world.frame().into(),
            failed_checkpoints: 0.into(),
            needs_snapshot: false.into(),
            is_closing: false.into(),
            failure: OnceLock::new(),
        }
    }

    fn fail(&self, error: DataError) -> DataError {
        self.failure.get_or_init(|| error).clone()
    }

    fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}
