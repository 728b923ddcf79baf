//! Why stored bytes do not load or play.

use std::fmt;

use super::FORMAT_VERSION;
use crate::codec::Malformed;
use crate::error::{StartError, Stopped};

/// The kinds of stored data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A world between two frames.
    Snapshot,
    /// A start and the frames since.
    Replay,
    /// The inputs that a server has applied since a snapshot.
    Log,
}

/// What tells one program from another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    /// Its name, which plays no part in whether data loads.
    pub name: String,
    /// The hash of its meaning.
    pub fingerprint: u128,
}

/// Why a snapshot or a replay cannot be used.
///
/// ```
/// # use nsl_example::*;
/// # let mut world = Arena::builder().start()?;
/// let snapshot = world.save()?;
/// let error = Arena::builder().load(&snapshot[..100]).unwrap_err();
/// assert_eq!(format!("cannot load the game: {error}"), "cannot load the game: it is cut short");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub enum LoadError {
    /// There are no bytes, where this was wanted.
    Empty(FileKind),
    /// The bytes are something else.
    #[non_exhaustive]
    WrongKind {
        /// What they should have been.
        wanted: FileKind,
        /// What they are, if that is known.
        found: Option<FileKind>,
    },
    /// The format has this version, which is newer than any that this release reads.
    NewerVersion(u32),
    /// A section of this kind, which a later release added, cannot be passed over.
    NewerSection(u8),
    /// The bytes end early.
    CutShort,
    /// A checksum fails, or the contents are impossible.
    Damaged(Malformed),
    /// Another program wrote them, or another version of this one.
    #[non_exhaustive]
    OtherProgram {
        /// The one that wrote them.
        stored: Identity,
        /// The one that was to read them.
        running: Identity,
    },
    /// The world that they describe does not start.
    Start(StartError),
}

/// Why a replay does not go on.
#[derive(Debug)]
#[non_exhaustive]
pub enum PlayError {
    /// The rest of it cannot be read. After [`LoadError::CutShort`], every whole frame has been played.
    Unreadable(LoadError),
    /// The world is not the one that was recorded.
    Diverged {
        /// The first frame that differs.
        frame: u64,
        /// Its hash in the recording, unless the world stopped there.
        recorded: Option<u64>,
        /// Its hash now, unless the world stopped there.
        computed: Option<u64>,
    },
    /// The world stopped, as the recorded one did.
    Stopped(Stopped),
}

impl From<Malformed> for LoadError {
    fn from(malformed: Malformed) -> LoadError {
        LoadError::Damaged(malformed)
    }
}

impl From<StartError> for LoadError {
    fn from(error: StartError) -> LoadError {
        match error {
            StartError::Malformed(malformed) => LoadError::Damaged(malformed),
            other => LoadError::Start(other),
        }
    }
}

impl From<LoadError> for PlayError {
    fn from(error: LoadError) -> PlayError {
        PlayError::Unreadable(error)
    }
}

impl From<Malformed> for PlayError {
    fn from(malformed: Malformed) -> PlayError {
        PlayError::Unreadable(malformed.into())
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            FileKind::Snapshot => "snapshot",
            FileKind::Replay => "replay",
            FileKind::Log => "log",
        })
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` (fingerprint {:032x})", self.name.escape_debug(), self.fingerprint)
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::Empty(wanted) => write!(out, "it is empty, not a {wanted}"),
            LoadError::WrongKind { wanted, found: Some(found) } => write!(out, "it is a {found}, not a {wanted}"),
            LoadError::WrongKind { wanted, found: None } => write!(out, "it is not a {wanted} of an NSL world"),
            LoadError::NewerVersion(version) => {
                write!(out, "it has a newer format (version {version}, not {FORMAT_VERSION}); upgrade nslc")
            }
            LoadError::NewerSection(kind) => {
                write!(out, "it has a newer format (a section of the unknown kind {kind}); upgrade nslc")
            }
            LoadError::CutShort => write!(out, "it is cut short"),
            LoadError::Damaged(malformed) => write!(out, "it is damaged: {malformed}"),
            LoadError::OtherProgram { stored, running } => {
                write!(out, "it is from a different program, {stored}; this is {running}")
            }
            LoadError::Start(error) => error.fmt(out),
        }
    }
}

impl fmt::Display for PlayError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PlayError::Unreadable(error) => error.fmt(out),
            PlayError::Diverged { frame, recorded, computed } => {
                let [recorded, computed] = [recorded, computed]
                    .map(|hash| hash.map_or_else(|| "a stopped world".into(), |hash| format!("hash {hash:016x}")));
                write!(out, "frame {frame} differs from the recording: it gave {recorded} then, and {computed} now")
            }
            PlayError::Stopped(stopped) => stopped.fmt(out),
        }
    }
}

impl std::error::Error for LoadError {}
impl std::error::Error for PlayError {}
