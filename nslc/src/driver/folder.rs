//! Writes into a folder of the user's without destroying anything of theirs.
//!
//! A ledger in the folder has the hash of each file that nslc wrote. A file is replaced or removed only while it
//! still has that hash.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use super::error::{Error, Result};

const LEDGER: &str = ".nslc-files";
const LEDGER_HEADING: &str = "# The files that nslc wrote here, and may replace while they have these hashes.\n";

pub struct File<'a> {
    /// Relative to the folder, with forward slashes.
    pub path: &'a str,
    pub contents: &'a [u8],
    pub is_executable: bool,
}

/// A folder that no other nslc is writing to.
pub struct Folder {
    path: PathBuf,
    _lock: Option<fs::File>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Folder> {
        fs::create_dir_all(path).map_err(Error::cannot("make the folder", path))?;
        // Not every system can lock a folder. Without the lock, each file is still replaced in one step.
        let lock = fs::File::open(path).and_then(|folder| folder.lock().map(|()| folder)).ok();
        Ok(Folder { path: path.to_owned(), _lock: lock })
    }

    /// Works out how to make `files` all that nslc has in a part of the folder, or refuses. Changes nothing.
    ///
    /// The part is a subfolder, or empty for the folder itself. Each part has a ledger of its own.
    pub fn plan<'a>(&'a self, part: &str, files: &'a [File<'a>]) -> Result<Plan<'a>> {
        let part = Path::new(part);
        let before = self.ledger(&part.join(LEDGER))?;
        let after: Ledger = files.iter().map(|file| (file.path.to_owned(), xxh3_128(file.contents))).collect();
        let is_ours = |path: &str, contents: &[u8]| before.contains(&(path.to_owned(), xxh3_128(contents)));

        let mut changed = Vec::new();
        for file in files {
            let path = part.join(file.path);
            match self.read(&path)? {
                Some(contents) if contents == file.contents => {}
                Some(contents) if !is_ours(file.path, &contents) => {
                    let was_ours = before.iter().any(|(path, _)| path == file.path);
                    let reason = if was_ours { "was edited after nslc wrote it" } else { "was not written by nslc" };
                    return Err(self.refusal(&path, reason));
                }
                _ => changed.push(file),
            }
        }

        let mut stale = BTreeSet::new();
        for (path, _) in before.iter().filter(|(path, _)| files.iter().all(|file| file.path != path)) {
            if matches!(self.read(&part.join(path)), Ok(Some(contents)) if is_ours(path, &contents)) {
                stale.insert(path.clone());
            }
        }
        Ok(Plan { folder: self.path.join(part), before, after, changed, stale })
    }

    fn ledger(&self, path: &Path) -> Result<Ledger> {
        let Some(contents) = self.read(path)? else { return Ok(Ledger::new()) };
        parse_ledger(&contents).ok_or_else(|| self.refusal(path, "is not a list of files that nslc wrote"))
    }

    /// The contents of a plain file, if it is there. A link on the way could lead out of the folder.
    fn read(&self, relative: &Path) -> Result<Option<Vec<u8>>> {
        let mut way = PathBuf::new();
        for component in relative.components() {
            way.push(component);
            let path = self.path.join(&way);
            let kind = match fs::symlink_metadata(&path) {
                Ok(metadata) => metadata.file_type(),
                Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
                Err(cause) => return Err(Error::cannot("read", &path)(cause)),
            };
            match (way == relative, kind) {
                (_, kind) if kind.is_symlink() => return Err(self.refusal(&way, "is a symbolic link")),
                (true, kind) if !kind.is_file() => return Err(self.refusal(&way, "is not a plain file")),
                (false, kind) if !kind.is_dir() => return Err(self.refusal(&way, "is not a folder")),
                _ => {}
            }
        }
        let path = self.path.join(relative);
        fs::read(&path).map(Some).map_err(Error::cannot("read", &path))
    }

    fn refusal(&self, relative: &Path, reason: &str) -> Error {
        let path = self.path.join(relative);
        Error::Unusable(format!(
            "will not overwrite `{}`, which {reason}\nNothing was written. Move it away, or choose another folder.",
            path.display()
        ))
    }
}

/// Paths and hashes. A path has two hashes while it is being replaced.
type Ledger = BTreeSet<(String, u128)>;

fn parse_ledger(contents: &[u8]) -> Option<Ledger> {
    let mut lines = str::from_utf8(contents).ok()?.lines();
    lines.next().filter(|&heading| heading == LEDGER_HEADING.trim_end())?;
    let entry = |line: &str| {
        let (hash, path) = line.split_once(' ')?;
        let stays_inside = Path::new(path).components().all(|component| matches!(component, Component::Normal(_)));
        Some((path.to_owned(), u128::from_str_radix(hash, 16).ok()?)).filter(|_| stays_inside)
    };
    lines.map(entry).collect()
}

#[must_use]
pub struct Plan<'a> {
    folder: PathBuf,
    before: Ledger,
    after: Ledger,
    changed: Vec<&'a File<'a>>,
    stale: BTreeSet<String>,
}

impl Plan<'_> {
    pub fn carry_out(self) -> Result<()> {
        // With both versions in the ledger, an interruption leaves no file that looks like the user's.
        let during = &self.before | &self.after;
        if during != self.before {
            self.write_ledger(&during)?;
        }
        for file in &self.changed {
            self.write(file)?;
        }
        for path in self.stale.iter().map(|path| self.folder.join(path)) {
            fs::remove_file(&path).map_err(Error::cannot("remove", &path))?;
        }
        if during != self.after { self.write_ledger(&self.after) } else { Ok(()) }
    }

    fn write_ledger(&self, ledger: &Ledger) -> Result<()> {
        let lines: String = ledger.iter().map(|(path, hash)| format!("{hash:032x} {path}\n")).collect();
        self.write(&File {
            path: LEDGER,
            contents: (LEDGER_HEADING.to_owned() + &lines).as_bytes(),
            is_executable: false,
        })
    }

    fn write(&self, file: &File) -> Result<()> {
        file.write_into(&self.folder).map_err(Error::cannot("write", &self.folder.join(file.path)))
    }
}

impl<'a> File<'a> {
    pub fn text(path: &'a str, text: &'a str) -> File<'a> {
        File { path, contents: text.as_bytes(), is_executable: false }
    }

    /// Replaces the file in one step, whatever is there. That works on a running executable too.
    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        let path = folder.join(self.path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)?;
        let mut options = fs::File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if self.is_executable { 0o777 } else { 0o666 });
        let mut draft = tempfile::Builder::new().prefix(".nslc-").make_in(parent, |path| options.open(path))?;
        draft.write_all(self.contents)?;
        Ok(draft.into_temp_path().persist(path)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
        let files: Vec<File> = files.iter().map(|(path, text)| File::text(path, text)).collect();
        Folder::open(folder)?.plan("", &files)?.carry_out()
    }

    #[test]
    fn a_file_that_is_no_longer_wanted_goes_unless_it_was_edited() {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &[("kept", "1"), ("old", "2"), ("edited", "3")]).unwrap();
        fs::write(folder.path().join("edited"), "mine").unwrap();
        write(folder.path(), &[("kept", "1")]).unwrap();
        assert_eq!(["kept", "old", "edited"].map(|name| folder.path().join(name).exists()), [true, false, true]);
    }

    #[test]
    fn writing_goes_on_after_an_interruption() {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &[("a", "1"), ("b/c", "1")]).unwrap();
        {
            let files = [File::text("a", "2"), File::text("b/c", "2")];
            let open = Folder::open(folder.path()).unwrap();
            let plan = open.plan("", &files).unwrap();
            fs::rename(folder.path().join("b"), folder.path().join("aside")).unwrap();
            fs::write(folder.path().join("b"), "in the way").unwrap();
            plan.carry_out().unwrap_err();
        }
        fs::remove_file(folder.path().join("b")).unwrap();
        fs::rename(folder.path().join("aside"), folder.path().join("b")).unwrap();
        let contents = || ["a", "b/c"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
        assert_eq!(contents(), ["2", "1"]);

        write(folder.path(), &[("a", "3"), ("b/c", "3")]).unwrap();
        assert_eq!(contents(), ["3", "3"]);
    }

    #[test]
    fn a_ledger_names_nothing_outside_its_folder() {
        let ledger = |path: &str| parse_ledger(format!("{LEDGER_HEADING}1f {path}\n").as_bytes());
        assert_eq!(ledger("src/a b.rs"), Some(Ledger::from([("src/a b.rs".to_owned(), 0x1f)])));
        assert_eq!(ledger("../a.rs"), None);
        assert_eq!(ledger("/a.rs"), None);
    }
}
