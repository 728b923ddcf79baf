//! From a world's Rust to an executable in the cache.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::blame::Blame;
use super::cache::{Cache, Key, Shelf};
use super::cargo::{self, Report, WORLD};
use super::error::{Error, Result};
use super::folder::File;
use super::product::{Mode, Product};
use super::site::Site;
use super::toolchain::Toolchain;
use super::{runtime, terminal, wasm};
use crate::emit::RustModule;
use crate::package::{CrateName, MODULE_PATH, Package};

/// The world as WebAssembly.
pub fn web_module(module: &RustModule, name: &CrateName, mode: Mode) -> Result<Vec<u8>> {
    let path = obtain(module, name, mode, Product::Module)?;
    fs::read(&path).map_err(Error::cannot("read", &path))
}

/// The path of the product for `module`, built now unless it is in the cache.
pub fn obtain(module: &RustModule, name: &CrateName, mode: Mode, product: Product<'_>) -> Result<PathBuf> {
    let cache = Cache::open()?;
    let toolchain = Toolchain::find(cache.root())?;
    let (mut profile, mut file_name) = (mode.profile(module), format!("world{EXE_SUFFIX}"));
    if let Product::Module = product {
        toolchain.require_target(wasm::TARGET)?;
        (profile, file_name) = (profile + &wasm::settings(cache.root()), "world.wasm".into());
    }
    let mut package = Package::named(CrateName::nearest(WORLD));
    package.has_module = matches!(product, Product::Networked(Some(_)) | Product::Clustered(Some(_)));
    let files = product.files(&package, module);
    // An embedded module follows from the same inputs.
    let inputs = [toolchain.identity.as_str(), runtime::HASH, &profile, product.feature()];
    let key = Key::of(inputs.into_iter().chain(files.iter().flat_map(|(path, text)| [path.as_str(), text])));

    let executable = cache.entry(Shelf::Worlds, key)?.join(&file_name);
    if executable.exists() {
        return Ok(executable);
    }
    let progress = terminal::progress();
    progress.set_message("Waiting for another build to end");
    let lock = cache.lock()?;
    if executable.exists() {
        return Ok(executable);
    }
    progress.set_message(format!("Compiling {name}"));

    // cargo notices a new description for certain, whereas the times of files may be too coarse to show a change.
    package.description = Some(key.to_string());
    let files = product.files(&package, module);
    let site = Site::prepare(&cache, &toolchain, &files, &profile, &lock)?;
    if let Product::Networked(Some(contents)) | Product::Clustered(Some(contents)) = product {
        File { path: MODULE_PATH, contents, is_executable: false }
            .write_into(&site.package)
            .map_err(cache.unusable())?;
    }
    let report = cargo::build(|| site.cargo(&toolchain, product), &site.package.join("Cargo.toml"), &progress)?;
    drop(progress);

    // A long build may have outlasted the entry's protection.
    let entry = cache.entry(Shelf::Worlds, key)?;
    let blame = Blame::of(&report.complaints, &module.native_files);
    terminal::report(&blame.native);
    let complaint = complaint(&report, &blame.generated, &files, &entry.join("crate")).map_err(cache.unusable())?;
    for shelf in [Shelf::Worlds, Shelf::Toolchains] {
        if let Err(cause) = cache.evict(shelf, &lock) {
            terminal::warning(&format!("cannot remove old builds from `{}`: {cause}", cache.root().display()));
        }
    }
    let Some(built) = &report.executable else {
        return Err(report.outside_cause().unwrap_or(complaint.map_or(Error::Rejected, Error::RejectedByRustc)));
    };
    if let Some(complaint) = complaint {
        terminal::warning(&complaint);
    }
    let contents = &fs::read(built).map_err(cache.unusable())?;
    File { path: &file_name, contents, is_executable: true }.write_into(&entry).map_err(cache.unusable())?;
    Ok(executable)
}

/// What to tell the user if rustc `said` something of the generated code. The crate is then kept in `copy`.
fn complaint(report: &Report, said: &str, files: &[(String, String)], copy: &Path) -> io::Result<Option<String>> {
    if said.is_empty() {
        return Ok(None);
    }
    files.iter().try_for_each(|(path, text)| File::text(path, text).write_into(copy))?;
    let verb = if report.executable.is_some() { "warned about" } else { "rejected" };
    Ok(Some(format!(
        "rustc {verb} the generated code: this is a bug in nslc\n\n{}\n\nThe crate is in `{}`.",
        said.trim_end(),
        copy.display()
    )))
}
