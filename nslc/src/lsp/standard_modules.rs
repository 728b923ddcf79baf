//! Copies of the standard modules on the disk, for an editor to open.

#![allow(clippy::disallowed_methods, reason = "files are this code's job")]

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::buffers::canonical;

pub struct StandardModules {
    folder: PathBuf,
}

impl StandardModules {
    /// Each version has a folder of its own, since several compilers may share a cache.
    pub fn new(cache: &Path) -> StandardModules {
        let texts: String = nsl_std::MODULES.iter().flat_map(|(name, text)| [*name, *text]).collect();
        StandardModules { folder: canonical(&cache.join("std").join(format!("{:016x}", xxh3_64(texts.as_bytes())))) }
    }

    /// Where the copy goes of the module that the compiler calls `identity`.
    pub fn path(&self, identity: &Path) -> PathBuf {
        self.folder.join(identity.file_name().unwrap_or_default())
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    /// Makes sure that the copy at `path` has this text, and is read-only.
    pub fn write(&self, path: &Path, text: &str) -> io::Result<()> {
        if fs::read(path).is_ok_and(|present| present == text.as_bytes()) {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)?;
        let mut copy = NamedTempFile::new_in(&self.folder)?;
        copy.write_all(text.as_bytes())?;
        let file = copy.persist(path)?;
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(true);
        file.set_permissions(permissions)
    }
}
