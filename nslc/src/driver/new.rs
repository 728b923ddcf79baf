//! `nslc new`.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use toml_writer::ToTomlValue;

use super::error::{Error, Result};
use super::folder::Folder;
use super::{runtime, terminal};
use crate::package::CrateName;

const VENDOR: &str = "vendor/nsl";

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the game goes. It may exist already, but nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also make a Rust crate that embeds the world
    #[arg(long)]
    rust: bool,
}

pub fn run(Arguments { folder, rust }: &Arguments) -> Result<ExitCode> {
    let mut files = vec![("world.nsl", include_str!("template/world.nsl").to_owned())];
    if *rust {
        files.extend(crate_files(folder)?);
    }
    let wanted = files.iter().map(|&(path, _)| path).chain(rust.then_some(VENDOR));
    wanted.into_iter().try_for_each(|path| check_free(folder, path))?;
    if *rust {
        files.extend(check_free(folder, ".gitignore").ok().map(|()| (".gitignore", "/target\n".to_owned())));
        Folder::open(&folder.join(VENDOR))?.plan("", &runtime::files())?.carry_out()?;
    }
    for (path, text) in files {
        let path = folder.join(path);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(Error::cannot("make the folder", parent))?;
        let written = fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(Error::cannot("write", &path))?;
    }
    let cargo = if *rust { "\n    cargo run" } else { "" };
    let commands = format!("    nslc play world.nsl --watch\n    nslc test world.nsl{cargo}");
    terminal::note(&format!("made a game in `{}`. In that folder, try:\n{commands}", folder.display()));
    Ok(ExitCode::SUCCESS)
}

/// Refuses a path that is taken, or that leads through anything but real folders.
fn check_free(folder: &Path, relative: &str) -> Result<()> {
    for part in Path::new(relative).ancestors().filter(|part| !part.as_os_str().is_empty()) {
        let path = folder.join(part);
        if fs::symlink_metadata(&path).is_ok_and(|found| part == Path::new(relative) || !found.is_dir()) {
            let advice = "Nothing was written. Move it away, or choose another folder.";
            return Err(Error::Unusable(format!("will not overwrite `{}`\n{advice}", path.display())));
        }
    }
    Ok(())
}

fn crate_files(folder: &Path) -> Result<Vec<(&'static str, String)>> {
    let whole = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder));
    let whole = whole.map_err(Error::cannot("use the folder", folder))?;
    let name = CrateName::nearest(&whole.file_name().unwrap_or_default().to_string_lossy());
    let (version, rust_version) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_RUST_VERSION"));
    let patch = runtime::patch_section(Path::new(VENDOR))?;
    let manifest = format!(
        r#"[package]
name = "{name}"
version = "0.1.0"
edition = "2024"
rust-version = "{rust_version}"

[dependencies]
nsl-runtime = "{version}"
# `Server` and `Client`, for a networked game. Remove `optional` to use them.
nsl-host = {{ version = "{version}", optional = true }}

# A world is many times slower without optimisation.
[profile.dev]
opt-level = 1

[workspace]
exclude = ["vendor", "target"]

# After updating nslc, update these with `nslc runtime {VENDOR}`.
{patch}"#
    );
    let mut files = vec![
        ("Cargo.toml", manifest),
        ("Cargo.lock", runtime::LOCK_FILE.to_owned()),
        ("build.rs", include_str!("template/build.rs.in").to_owned()),
        ("src/main.rs", include_str!("template/main.rs.in").to_owned()),
    ];
    if let Some(path) = path_unless_installed() {
        let settings = format!("# Remove this once nslc is in the PATH.\n[env]\nNSLC = {}\n", path.to_toml_value());
        files.push((".cargo/config.toml", settings));
    }
    Ok(files)
}

/// Where this executable is, if `nslc` in a build script would not find it.
fn path_unless_installed() -> Option<String> {
    let own = env::current_exe().and_then(fs::canonicalize).ok()?;
    let search_path = env::var_os("PATH").unwrap_or_default();
    let found =
        env::split_paths(&search_path).find_map(|it| fs::canonicalize(it.join(format!("nslc{EXE_SUFFIX}"))).ok());
    own.to_str().filter(|_| found.as_ref() != Some(&own)).map(str::to_owned)
}
