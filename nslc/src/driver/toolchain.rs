//! Finds rustc and cargo, and starts them apart from whatever project the user is in.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::error::{Error, Result};

const OLDEST_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

/// rustc recurses over expressions, and NSL allows deeper ones than its own stack would.
const RUSTC_STACK_BYTES: usize = 256 << 20;

/// Starts of the names of variables that are meant for the user's own builds. They would change what a world's
/// key stands for, or compile the runtime anew.
const IGNORED_VARIABLES: [&str; 8] = [
    "CARGO_BUILD_INCREMENTAL",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

pub struct Toolchain {
    /// All that `rustc -vV` says.
    pub identity: String,
    /// The target that this machine runs.
    pub host: String,
    neutral_folder: PathBuf,
}

impl Toolchain {
    pub fn find(cache: &Path) -> Result<Toolchain> {
        // rustup and cargo look for settings in every folder above the current one, and the root has none above.
        let neutral_folder = cache.ancestors().last().unwrap_or(cache).to_owned();
        let mut rustc = rustc();
        let output = rustc.arg("-vV").current_dir(&neutral_folder).output().map_err(cannot_start(&rustc))?;
        let identity = String::from_utf8_lossy(&output.stdout).into_owned();
        let field = |name: &str| identity.lines().find_map(|line| line.strip_prefix(name));
        let (Some(host), Some(release)) = (field("host: "), field("release: ")) else {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Error::Unusable(format!("rustc does not work: `rustc -vV` gave no version\n{said}")));
        };
        if major_and_minor(release) < major_and_minor(OLDEST_RUST) {
            return Err(Error::Unusable(format!(
                "Rust {release} is too old: nslc needs {OLDEST_RUST} or newer, which `rustup update` installs"
            )));
        }
        Ok(Toolchain { host: host.to_owned(), identity, neutral_folder })
    }

    /// Fails unless Rust's standard library for a target is installed.
    pub fn require_target(&self, target: &str) -> Result<()> {
        let mut rustc = rustc();
        rustc.args(["--print", "target-libdir", "--target", target]).current_dir(&self.neutral_folder);
        let output = rustc.output().map_err(cannot_start(&rustc))?;
        if Path::new(String::from_utf8_lossy(&output.stdout).trim_end()).is_dir() {
            return Ok(());
        }
        Err(Error::Unusable(format!(
            "--web needs Rust's target {target}, which is not installed\n\
             Add it with `rustup target add {target}`. `nslc play` works without it."
        )))
    }

    /// cargo, with all that it makes going into `target`.
    pub fn cargo(&self, target: &Path) -> Command {
        let mut cargo = Command::new("cargo");
        for (name, _) in env::vars_os() {
            if IGNORED_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                cargo.env_remove(name);
            }
        }
        cargo
            .current_dir(&self.neutral_folder)
            .env("CARGO_TARGET_DIR", target)
            .env("CARGO_BUILD_BUILD_DIR", target)
            .env("RUST_MIN_STACK", RUSTC_STACK_BYTES.to_string())
            .stdin(Stdio::null());
        cargo
    }
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

/// For `map_err` on starting rustc or cargo.
pub fn cannot_start(tool: &Command) -> impl Fn(io::Error) -> Error {
    |cause| {
        let name = tool.get_program().display();
        Error::Unusable(match cause.kind() {
            ErrorKind::NotFound => format!(
                "cannot find `{name}`\nTo build a world, nslc needs cargo and rustc {OLDEST_RUST} or newer on the PATH. \
                 Install them from https://rustup.rs."
            ),
            _ => format!("cannot start `{name}`: {cause}"),
        })
    }
}

fn major_and_minor(version: &str) -> Vec<u32> {
    version.split('.').take(2).map_while(|number| number.parse().ok()).collect()
}
