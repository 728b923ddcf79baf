//! The one place where cargo builds every world, as the same package.
//!
//! So cargo's artefacts do not pile up, and rustc reuses its work from before an edit.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use super::cache::{self, BuildLock, Cache, Key, Shelf};
use super::error::Result;
use super::folder::File;
use super::product::Product;
use super::toolchain::Toolchain;
use super::{runtime, wasm};

/// How many versions of the runtime one toolchain's folder collects before it starts afresh.
const MOST_RUNTIMES: usize = 16;

/// Ends the manifest. The cache may lie inside a workspace, and the package must not join that.
///
/// The network's crates turn these features on in crates that the runtime depends on too. Unless they are always on, cargo
/// compiles the runtime once with them and once without.
const MANIFEST_END: &str = r#"
[workspace]

[dependencies.typenum]
version = "1"
features = ["const-generics"]

[build-dependencies.syn]
version = "2"
features = ["extra-traits", "visit"]
"#;

/// Starts cargo's settings, and overrides the user's. The path starts from the folder above the site. An absolute one
/// would not do, since cargo takes any braces in it for a template.
const BUILD_FOLDER: &str = "build.build-dir = \"site/target\"\n\n";

/// The places, in a toolchain's folder, where cargo works.
pub struct Site {
    pub package: PathBuf,
    settings: PathBuf,
    target: PathBuf,
}

impl Site {
    pub fn prepare(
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

        let settings = [BUILD_FOLDER, &runtime::patch_section(&runtime)?, profile].concat();
        let write = || {
            fs::write(&site.settings, settings)?;
            File::text("Cargo.lock", runtime::LOCK_FILE).write_into(&site.package)?;
            files.iter().try_for_each(|(path, text)| {
                let text = if path == "Cargo.toml" { &format!("{text}{MANIFEST_END}") } else { text };
                File::text(path, text).write_into(&site.package)
            })
        };
        write().map_err(cache.unusable())?;
        Ok(site)
    }

    pub fn cargo(&self, toolchain: &Toolchain, product: Product<'_>) -> Command {
        let target = if let Product::Module = product { wasm::TARGET } else { &toolchain.host };
        let mut cargo = toolchain.cargo(&self.target);
        cargo.args(["build", "--profile=nsl", "--target", target, "--config"]).arg(&self.settings);
        cargo.args(["--no-default-features", "--features", product.feature()]);
        if !matches!(product, Product::Module) {
            // All executables share one runtime, with what the largest needs.
            cargo.args(["--features", "nsl-runtime/cluster"]);
        }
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
