//! From a world's Rust to an executable in the cache.
//!
//! Every world is built in the same place, as the same package, and its executable is then copied out. So cargo's
//! artefacts do not pile up, and rustc reuses its work from before an edit.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::blame::Blame;
use super::cache::{self, BuildLock, Cache, Key, Shelf};
use super::cargo::{self, Report, WORLD};
use super::error::{Error, Result};
use super::folder::File;
use super::toolchain::Toolchain;
use super::{runtime, terminal, wasm};
use crate::emit::RustModule;
use crate::package::{CrateName, MODULE_PATH, Package};

/// How many versions of the runtime one toolchain's folder collects before it starts afresh.
const MOST_RUNTIMES: usize = 16;

/// Both modes share this, so that the runtime is compiled once.
const PROFILE: &str = r#"
[profile.nsl]
inherits = "release"
opt-level = 3
debug = false
strip = "debuginfo"
debug-assertions = false
overflow-checks = false
lto = false
panic = "unwind"
incremental = false
codegen-units = 16
"#;

/// How hard rustc works on the world's own code.
#[derive(Clone, Copy)]
pub enum Mode {
    Debug,
    Release,
}

impl Mode {
    pub fn new(release: bool) -> Mode {
        if release { Mode::Release } else { Mode::Debug }
    }

    pub fn name(self) -> &'static str {
        match self {
            Mode::Debug => "debug",
            Mode::Release => "release",
        }
    }

    fn profile(self, module: &RustModule) -> String {
        let settings = match self {
            Mode::Debug => {
                "opt-level = 1\ndebug-assertions = true\noverflow-checks = true\nincremental = true\ncodegen-units = 256"
            }
            Mode::Release if module.native_files.is_empty() => "opt-level = 3",
            // Native code has to fault in both modes or in neither.
            Mode::Release => "opt-level = 3\ndebug-assertions = true\noverflow-checks = true",
        };
        format!("{PROFILE}\n[profile.nsl.package.{WORLD}]\n{settings}\n")
    }
}

/// What a world is compiled to. An executable that uses the network takes much longer the first time.
#[derive(Clone, Copy)]
pub enum Product<'a> {
    Standalone,
    /// With all commands but a cluster's, and perhaps with the bytes of its `Module`.
    Networked(Option<&'a [u8]>),
    /// Likewise, with those too.
    Clustered(Option<&'a [u8]>),
    /// WebAssembly, for the game's page.
    Module,
}

impl Product<'_> {
    fn feature(self) -> &'static str {
        match self {
            Product::Standalone => "executable",
            Product::Networked(_) => "net",
            Product::Clustered(_) => "cluster",
            Product::Module => "",
        }
    }

    fn files(self, package: &Package, module: &RustModule) -> Vec<(String, String)> {
        match self {
            Product::Module => package.files_with_entry(module, wasm::ENTRY),
            _ => package.files(module),
        }
    }
}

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

/// The places, in a toolchain's folder, where cargo works.
struct Site {
    package: PathBuf,
    settings: PathBuf,
    target: PathBuf,
}

impl Site {
    fn prepare(
        cache: &Cache,
        toolchain: &Toolchain,
        files: &[(String, String)],
        profile: &str,
        _lock: &BuildLock,
    ) -> Result<Site> {
        let folder = cache.entry(Shelf::Toolchains, Key::of([toolchain.identity.as_str()]))?.join("site");
        let runtime = unpack_runtime(&folder).map_err(cache.unusable())?;
        let site =
            Site { package: folder.join("world"), settings: folder.join("config.toml"), target: folder.join("target") };

        let settings = runtime::patch_section(&runtime)? + profile;
        let write = || {
            fs::write(&site.settings, settings)?;
            File::text("Cargo.lock", runtime::LOCK_FILE).write_into(&site.package)?;
            files.iter().try_for_each(|(path, text)| {
                // The cache may lie inside a workspace, and the package must not join that.
                let text = if path == "Cargo.toml" { &format!("{text}\n[workspace]\n") } else { text };
                File::text(path, text).write_into(&site.package)
            })
        };
        write().map_err(cache.unusable())?;
        Ok(site)
    }

    fn cargo(&self, toolchain: &Toolchain, product: Product<'_>) -> std::process::Command {
        let target = if let Product::Module = product { wasm::TARGET } else { &toolchain.host };
        let mut cargo = toolchain.cargo(&self.target);
        cargo.args(["build", "--profile=nsl", "--target", target, "--config"]).arg(&self.settings);
        cargo.args(["--no-default-features", "--features", product.feature()]);
        cargo
    }
}

/// The folder of this nslc's runtime. It gets its name only when it is whole.
fn unpack_runtime(site: &Path) -> io::Result<PathBuf> {
    let runtimes = site.join("runtimes");
    let folder = runtimes.join(runtime::HASH);
    if !folder.exists() {
        if fs::read_dir(&runtimes).is_ok_and(|unpacked| unpacked.count() >= MOST_RUNTIMES) {
            cache::discard(site)?;
        }
        let draft = runtimes.join("draft");
        cache::discard(&draft)?;
        runtime::files().iter().try_for_each(|file| file.write_into(&draft))?;
        fs::rename(draft, &folder)?;
    }
    Ok(folder)
}
