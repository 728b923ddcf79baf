//! What a world can be compiled to, and with which of cargo's settings.

use super::cargo::WORLD;
use super::wasm;
use crate::emit::RustModule;
use crate::package::Package;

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

    pub fn profile(self, module: &RustModule) -> String {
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
    pub fn feature(self) -> &'static str {
        match self {
            Product::Standalone => "executable",
            Product::Networked(_) => "net",
            Product::Clustered(_) => "cluster",
            Product::Module => "",
        }
    }

    pub fn files(self, package: &Package, module: &RustModule) -> Vec<(String, String)> {
        match self {
            Product::Module => package.files_with_entry(module, wasm::ENTRY),
            _ => package.files(module),
        }
    }
}
