//! Finds rustc and cargo, and starts them apart from whatever project the user is in.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use super::error::{Error, Result};

const OLDEST_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

/// rustc recurses over expressions, and NSL allows deeper ones than its own stack would.
const RUSTC_STACK_BYTES: usize = 256 << 20;

/// Starts of the names of variables that are meant for the user's own builds. They would change what a world's
/// key stands for, or compile the runtime anew.
const IGNORED_VARIABLES: [&str; 9] = [
    "CARGO_BUILD_INCREMENTAL",
    "CARGO_BUILD_RUSTC_WORKSPACE_WRAPPER",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

/// Likewise for those in which cargo describes a package to what it runs. ring's build script watches them, so the
/// network's crates would be compiled anew at each change between `cargo run` and an installed nslc.
const PACKAGE_VARIABLES: [&str; 5] = ["CARGO_CFG_", "CARGO_FEATURE_", "CARGO_MANIFEST_", "CARGO_PKG_", "OUT_DIR"];

/// Variables that name folders. A relative path in one starts from the user's folder, which the tools do not run in.
const FOLDER_VARIABLES: [&str; 3] = ["CARGO_HOME", "RUSTUP_HOME", "TMPDIR"];

/// Likewise for programs, where a bare name is sought on the `PATH` instead.
const PROGRAM_VARIABLES: [&str; 4] = ["CARGO_BUILD_RUSTC", "CARGO_BUILD_RUSTC_WRAPPER", "RUSTC", "RUSTC_WRAPPER"];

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
        let mut rustc = rustc(&neutral_folder);
        let output = rustc.arg("-vV").output().map_err(cannot_start(&rustc))?;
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
        let mut rustc = rustc(&self.neutral_folder);
        rustc.args(["--print", "target-libdir", "--target", target]);
        let output = rustc.output().map_err(cannot_start(&rustc))?;
        if Path::new(String::from_utf8_lossy(&output.stdout).trim_end()).is_dir() {
            return Ok(());
        }
        Err(Error::Unusable(format!(
            "--web needs Rust's target {target}, which is not installed\n\
             Add it with `rustup target add {target}`. `nslc play` works without it."
        )))
    }

    /// cargo, with `target` as its target folder.
    pub fn cargo(&self, target: &Path) -> Command {
        let mut cargo = tool("cargo".into(), &self.neutral_folder);
        for (name, _) in env::vars_os() {
            if IGNORED_VARIABLES.iter().chain(&PACKAGE_VARIABLES).any(|start| name.to_string_lossy().starts_with(start))
            {
                cargo.env_remove(name);
            }
        }
        cargo.env("CARGO_TARGET_DIR", target).env("RUST_MIN_STACK", RUSTC_STACK_BYTES.to_string()).stdin(Stdio::null());
        cargo
    }
}

fn rustc(folder: &Path) -> Command {
    let chosen = ["RUSTC", "CARGO_BUILD_RUSTC"].into_iter().find_map(program_in);
    tool(chosen.unwrap_or_else(|| "rustc".into()), folder)
}

/// A program that runs in `folder`, and still finds what the user's variables name.
fn tool(program: PathBuf, folder: &Path) -> Command {
    let folders = FOLDER_VARIABLES.map(|name| Some((name, path::absolute(env::var_os(name)?).ok()?)));
    let programs = PROGRAM_VARIABLES.map(|name| Some((name, program_in(name)?)));
    let mut command = Command::new(program);
    command.current_dir(folder).envs(folders.into_iter().chain(programs).flatten());
    command
}

fn program_in(variable: &str) -> Option<PathBuf> {
    let program = PathBuf::from(env::var_os(variable)?);
    let is_bare = program.file_name() == Some(program.as_os_str());
    if is_bare { Some(program) } else { path::absolute(program).ok() }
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
