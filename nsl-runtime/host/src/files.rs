//! Writes files so that a crash leaves the old one or the new one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use std::process;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A path that a file can be written to.
#[derive(Debug)]
pub struct Destination {
    /// As the user gave it.
    pub path: PathBuf,
    /// The file to replace, with links followed. A device or a pipe has none, and is written to directly.
    file: Option<PathBuf>,
}

impl Destination {
    /// Finds out now, without touching what is there, whether writing would fail later.
    pub fn check(path: &Path) -> io::Result<Destination> {
        let exists = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder")),
            Ok(found) if !found.is_file() => return Ok(Destination { path: path.into(), file: None }),
            Ok(_) => true,
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            Err(error) => return Err(error),
        };
        if exists {
            OpenOptions::new().append(true).open(path)?;
        }
        let file = resolve(path)?;
        Temporary::beside(&file)?;
        Ok(Destination { path: path.into(), file: Some(file) })
    }

    /// Whether writing here replaces the file at `other`.
    pub fn replaces(&self, other: &Path) -> bool {
        self.file.is_some() && self.file == resolve(other).ok()
    }

    /// Whether the file would be directly in this folder.
    #[cfg(feature = "net")]
    pub fn is_in(&self, folder: &Path) -> bool {
        folder.canonicalize().is_ok_and(|folder| self.file.as_ref().and_then(|file| file.parent()) == Some(&folder))
    }

    /// Puts a file with these bytes in place, all at once, and keeps it open for more.
    pub fn write(&self, bytes: &[u8]) -> io::Result<File> {
        let Some(target) = &self.file else {
            let mut device = OpenOptions::new().write(true).open(&self.path)?;
            return device.write_all(bytes).map(|()| device);
        };
        let (temporary, mut file) = Temporary::beside(target)?;
        if let Ok(old) = fs::metadata(target) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&temporary.0, target)?;
        // This makes the new name last. Not every system can do it, and the file is whole either way.
        let _ = target.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
        Ok(file)
    }

    /// Makes what was appended to a [written](Destination::write) file last.
    pub fn sync(&self, file: &File) -> io::Result<()> {
        if self.file.is_some() { file.sync_all() } else { Ok(()) }
    }
}

/// The one whole path of a file that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = path.with_file_name("").join(target);
    }
    let names_folder = path.as_os_str().to_string_lossy().ends_with(path::is_separator);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !names_folder => match folder.canonicalize() {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(io::Error::other("its folder does not exist")),
            folder => Ok(folder?.join(name)),
        },
        _ => Err(io::Error::new(ErrorKind::IsADirectory, "it names a folder")),
    }
}

/// A file that is removed when this is dropped, unless it was renamed.
struct Temporary(PathBuf);

impl Temporary {
    fn beside(target: &Path) -> io::Result<(Temporary, File)> {
        let mut attempt = 0;
        loop {
            let path = target.with_file_name(format!(".nsl-{}-{attempt}.tmp", process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
                created => return created.map(|file| (Temporary(path), file)),
            }
        }
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
