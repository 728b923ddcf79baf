//! The compiler's only way to files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

/// Supplies files: from the disk, from an editor's buffers or from memory.
pub trait Loader {
    /// The one name of the file at `path`, however it was reached, as `std::fs::canonicalize` gives it.
    /// Imports are looked up beside this name.
    fn identify(&self, path: &Path) -> io::Result<PathBuf>;

    /// The contents of a file that `identify` named. The loader need not read on after the first byte past
    /// [`FILE_BYTES`](crate::limits::FILE_BYTES), and should not, because a device may have no end.
    fn read(&self, identity: &Path) -> io::Result<Vec<u8>>;
}

/// Files held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl MemoryLoader {
    #[must_use]
    pub fn with(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> MemoryLoader {
        self.files.insert(without_dots(path.as_ref()), contents.into());
        self
    }
}

impl Loader for MemoryLoader {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Some(without_dots(path)).filter(|path| self.files.contains_key(path)).ok_or(io::ErrorKind::NotFound.into())
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        self.files.get(identity).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// `path` without `.`, and with each `..` that follows a name cancelled against it.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}
