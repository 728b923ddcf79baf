//! Source files on the disk.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "files are this code's job")]

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits::FILE_BYTES;
use crate::source::Loader;

#[derive(Clone, Copy, Debug, Default)]
pub struct DiskLoader;

impl Loader for DiskLoader {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        // A pipe, such as `/dev/stdin`, exists and yet has no canonical name.
        fs::canonicalize(path).or_else(|error| if path.exists() { std::path::absolute(path) } else { Err(error) })
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        let mut contents = Vec::new();
        File::open(identity)?.take(FILE_BYTES as u64 + 1).read_to_end(&mut contents)?;
        Ok(contents)
    }
}
