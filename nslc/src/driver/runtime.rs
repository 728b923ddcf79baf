//! The sources of the runtime crates, which the build script embeds.
//!
//! `LOCK_FILE` pins the versions of their dependencies, and `HASH` covers it and every file.

use std::path::Path;

use toml_writer::ToTomlValue;

use super::error::{Error, Result};
use super::folder::File;

include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

pub fn files() -> Vec<File<'static>> {
    FILES.iter().map(|&(path, contents)| File { path, contents, is_executable: false }).collect()
}

/// The TOML section that makes cargo take the crates from `folder`, where they were unpacked.
pub fn patch_section(folder: &Path) -> Result<String> {
    let mut section = String::from("[patch.crates-io]\n");
    for (name, place) in CRATES {
        let path = folder.join(place);
        let not_text = || Error::Unusable(format!("cargo cannot use `{}`: the path is not UTF-8", folder.display()));
        section += &format!("{name} = {{ path = {} }}\n", path.to_str().ok_or_else(not_text)?.to_toml_value());
    }
    Ok(section)
}
