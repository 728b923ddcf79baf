//! Compiles NSL worlds from a build script.
//!
//! In `build.rs`:
//!
//! ```no_run
//! nsl_build::compile("arena.nsl");
//! ```
//!
//! In the game, which depends on `nsl-runtime`:
//!
//! ```text
//! mod arena {
//!     nsl_runtime::include_world!("arena");
//! }
//! ```
//!
//! Cargo runs the script again when any file of the program changes, and shows NSL's errors and warnings.
//! [`Build`] has the options.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod cargo;
mod error;
mod output;

use std::path::{Path, PathBuf};
use std::process;

use nslc::diagnostics::Colour;
use nslc::emit;
use nslc::package::{self, Compilation, CrateName};

use self::cargo::WatchingLoader;
pub use self::error::Error;
use self::output::Output;

/// Compiles the program whose main file is at `main`, for `include_world!` with that file's name less `.nsl`.
///
/// A relative path starts from the folder of `Cargo.toml`. On failure this reports why, and ends the build script.
pub fn compile(main: impl AsRef<Path>) {
    Build::new(main).compile();
}

/// One world to compile, with options.
///
/// ```no_run
/// nsl_build::Build::new("levels/cave/main.nsl").name("cave").deny_warnings(true).compile();
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is compiled until `compile` is called"]
pub struct Build {
    main: PathBuf,
    name: Option<String>,
    deny_warnings: bool,
}

impl Build {
    /// Starts from the program's main file. A relative path starts from the folder of `Cargo.toml`.
    pub fn new(main: impl AsRef<Path>) -> Build {
        Build { main: main.as_ref().to_owned(), name: None, deny_warnings: false }
    }

    /// Sets the name that `include_world!` takes, and from which the world's type is named: `space_arena` gives
    /// `SpaceArena`. By default it is the main file's name without `.nsl`.
    pub fn name(mut self, name: impl Into<String>) -> Build {
        self.name = Some(name.into());
        self
    }

    /// Sets whether an NSL warning fails the build. By default it does not.
    pub fn deny_warnings(mut self, deny: bool) -> Build {
        self.deny_warnings = deny;
        self
    }

    /// Compiles the world. On failure this reports why, and ends the build script.
    pub fn compile(self) {
        if let Err(error) = self.try_compile() {
            eprintln!("{}error: {error}", error.diagnostics());
            process::exit(1);
        }
    }

    /// Compiles the world, and leaves a failure to the caller.
    ///
    /// # Errors
    ///
    /// If the program has errors or denied warnings, its name is unusable or taken, or a file cannot be used.
    pub fn try_compile(self) -> Result<(), Error> {
        let stem = || self.main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = self.name.clone().unwrap_or_else(stem);
        let output = Output::claim(&name, &self.main)?;

        let (title, native_folder) = (CrateName::nearest(&name), &format!("{name}.native"));
        let options = emit::Options { name: title.as_str(), ascii_names: true, native_folder, is_profiled: false };
        let Compilation { sources, diagnostics, output: module } =
            package::compile(&self.main, &WatchingLoader, |checked| emit::emit(checked, &options))
                .map_err(|unreadable| Error::new(unreadable.to_string()))?;

        let refuse = |reason: &str| {
            let rendered = diagnostics.iter().map(|diagnostic| diagnostic.render(&sources, Colour::Off) + "\n\n");
            Error::new(format!("`{}` {reason}", self.main.display())).with_diagnostics(rendered.collect())
        };
        let module = module.ok_or_else(|| refuse("has errors"))?;
        if self.deny_warnings && !diagnostics.is_empty() {
            return Err(refuse("has warnings, which the build script denies"));
        }
        for warning in &diagnostics {
            cargo::warn(warning, &sources);
        }
        output.write(&module)
    }
}
