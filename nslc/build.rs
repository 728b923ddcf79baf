//! Embeds the sources of the runtime crates and the lock file, so that an installed `nslc` needs no checkout.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "files are this code's job")]

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each crate's name, where it goes when unpacked, and the variable that says where it is now.
/// The layout is the repository's, because the manifests name each other by relative path.
const CRATES: [(&str, &str, &str); 3] = [
    ("nsl-std", "nsl-std", "DEP_NSL_HOST_STD_SOURCES"),
    ("nsl-runtime", "nsl-runtime", "DEP_NSL_HOST_RUNTIME_SOURCES"),
    ("nsl-host", "nsl-runtime/host", "DEP_NSL_HOST_SOURCES"),
];

/// What lies at the top of a crate but is not needed to compile its library.
const LEFT_OUT: [&str; 6] = ["Cargo.lock", "Cargo.toml.orig", "benches", "examples", "target", "tests"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if !cfg!(feature = "cli") {
        return Ok(());
    }

    let mut files = Vec::new();
    for (package, place, variable) in CRATES {
        for (name, path) in entries(&folder_in(variable))? {
            let is_another_crate = path.join("Cargo.toml").exists();
            if !is_another_crate && !LEFT_OUT.contains(&name.as_str()) {
                println!("cargo::rerun-if-changed={}", path.display());
                let path = if name == "Cargo.toml" { without_dev_dependencies(package, &path)? } else { path };
                collect(format!("{place}/{name}"), path, &mut files)?;
            }
        }
    }

    let lock = lock_file()?;
    let mut hasher = DefaultHasher::new();
    lock.hash(&mut hasher);
    let mut table = String::new();
    for (name, path) in &files {
        (name, fs::read(path)?).hash(&mut hasher);
        writeln!(table, "    ({name:?}, include_bytes!({path:?})),").expect("a string takes any text");
    }

    let (crates, hash) = (CRATES.map(|(name, place, _)| (name, place)), hasher.finish());
    let code = format!(
        "const CRATES: &[(&str, &str)] = &{crates:?};\n\
         const FILES: &[(&str, &[u8])] = &[\n{table}];\n\
         pub const LOCK_FILE: &str = {lock:?};\n\
         pub const HASH: &str = \"{hash:016x}\";\n"
    );
    fs::write(folder_in("OUT_DIR").join("runtime.rs"), code)
}

fn folder_in(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("cargo did not set {variable}")).into()
}

/// The visible entries of a folder, by name.
fn entries(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            entries.push((name, entry.path()));
        }
    }
    entries.sort();
    Ok(entries)
}

fn collect(name: String, path: PathBuf, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    if path.is_dir() {
        entries(&path)?.into_iter().try_for_each(|(child, path)| collect(format!("{name}/{child}"), path, files))
    } else {
        files.push((name, path));
        Ok(())
    }
}

/// A copy of a manifest that names no crate which only tests need, since those are not embedded.
fn without_dev_dependencies(package: &str, manifest: &Path) -> io::Result<PathBuf> {
    let text = fs::read_to_string(manifest)?;
    let tables: Vec<_> = text.split("\n[").filter(|table| !table.starts_with("dev-dependencies")).collect();
    let copy = folder_in("OUT_DIR").join(format!("{package}.toml"));
    fs::write(&copy, tables.join("\n[")).map(|()| copy)
}

/// A package has its lock file beside the manifest, and a checkout has it one folder up.
fn lock_file() -> io::Result<String> {
    let folder = folder_in("CARGO_MANIFEST_DIR");
    let found = folder.ancestors().take(2).map(|folder| folder.join("Cargo.lock")).find(|path| path.is_file());
    let path = found.ok_or_else(|| io::Error::other("the sources of nslc lack their Cargo.lock"))?;
    println!("cargo::rerun-if-changed={}", path.display());
    fs::read_to_string(path)
}
