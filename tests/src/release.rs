//! The files that releases have pinned, which `tests/releases/README.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Run, Scratch, nslc, target_dir, workspace_dir};

/// One folder of `tests/releases`.
#[derive(Debug)]
pub struct Release(PathBuf);

impl Release {
    pub fn all() -> Vec<Release> {
        let entries = fs::read_dir(workspace_dir().join("tests/releases")).expect("the folder is there");
        let paths = entries.map(|entry| entry.expect("the folder can be read").path());
        let releases = Vec::from_iter(paths.filter(|path| path.is_dir()).map(Release));
        assert!(!releases.is_empty());
        releases
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// A copy of its folder, which commands may change.
    pub fn copy(&self) -> Scratch {
        let scratch = Scratch::new();
        scratch.copy(&self.0, ".");
        scratch
    }

    /// The executable of its world, from the present compiler.
    pub fn world(&self) -> PathBuf {
        let folder = target_dir().join("tmp/releases").join(self.0.file_name().expect("it has a name"));
        let built = nslc().arg("build").arg(self.0.join("source/keepsake.nsl")).arg("-o").arg(folder).finish();
        built.success().stdout.lines().last().expect("build prints the executable's path").into()
    }
}
