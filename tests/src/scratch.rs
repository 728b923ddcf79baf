//! Folders that last as long as one test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// An empty folder outside the workspace, removed when dropped.
#[derive(Debug)]
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::with_prefix("nsl-test-").expect("a temporary folder can be made"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Writes a file, and the folders above it, and gives its whole path.
    #[track_caller]
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().expect("a file lies in a folder")).expect("the folder can be made");
        fs::write(&path, contents).expect("the file can be written");
        path
    }

    /// Copies all that is in a folder into one of its own.
    pub fn copy(&self, from: &Path, folder: &str) {
        for entry in fs::read_dir(from).expect("the folder is there") {
            let path = entry.expect("the folder can be read").path();
            let name = format!("{folder}/{}", path.file_name().unwrap_or_default().display());
            if path.is_dir() {
                self.copy(&path, &name);
            } else {
                self.write(&name, fs::read(&path).expect("the file can be read"));
            }
        }
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        match fs::read_to_string(self.path().join(name)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {name}: {error}"),
        }
    }

    /// [`nslc`](crate::nslc), working in this folder.
    pub fn nslc(&self) -> Command {
        let mut command = crate::nslc();
        command.current_dir(self.path());
        command
    }

    /// Likewise, on a terminal whose text becomes the standard output. A shell splits the arguments.
    #[cfg(target_os = "linux")]
    pub fn nslc_in_terminal(&self, arguments: &str) -> Command {
        let mut terminal = Command::new("script");
        terminal.args(["-qec", &format!("\"$NSLC\" {arguments}"), "/dev/null"]);
        terminal.env("NSLC", self.nslc().get_program()).current_dir(self.path());
        terminal
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}
