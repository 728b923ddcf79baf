//! Starts the compiler as a user would, and judges what it printed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fmt};

use serde_json::Value;

/// The root of the repository.
pub fn workspace_dir() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests are a member of the workspace")
}

/// The workspace's build folder.
pub fn target_dir() -> PathBuf {
    workspace_dir().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// The cargo that started this test, working in the root of the repository.
pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(workspace_dir());
    command
}

/// A command for a freshly built `nslc`. All tests share one build cache, inside [`target_dir`].
pub fn nslc() -> Command {
    static EXECUTABLE: OnceLock<PathBuf> = OnceLock::new();
    let mut command = Command::new(EXECUTABLE.get_or_init(build_nslc));
    command.env("NSL_CACHE_DIR", target_dir().join("nsl-cache")).env_remove("NSL_THREADS");
    command
}

fn build_nslc() -> PathBuf {
    let arguments = ["build", "--package", "nslc", "--bin", "nslc", "--message-format", "json-render-diagnostics"];
    let built = cargo().args(arguments).finish().success();
    let executable = built.json_lines().iter().find_map(|message| message["executable"].as_str().map(PathBuf::from));
    executable.expect("cargo names the executable that it built")
}

/// Runs a command to its end.
pub trait Run {
    /// Waits for the command, with nothing on its standard input, and keeps its output.
    fn finish(&mut self) -> Finished;
}

impl Run for Command {
    #[track_caller]
    fn finish(&mut self) -> Finished {
        let command = format!("{self:?}");
        match self.stdin(Stdio::null()).output() {
            Ok(output) => Finished {
                command,
                code: output.status.code(),
                stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
                stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            },
            Err(error) => panic!("cannot start {command}: {error}"),
        }
    }
}

/// What a command left behind. Its assertions chain, and a failed one shows the command and all its output.
#[derive(Debug, Clone)]
pub struct Finished {
    pub command: String,
    /// The exit status, or `None` after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn success(self) -> Self {
        self.exits_with(0)
    }

    #[track_caller]
    pub fn exits_with(self, code: i32) -> Self {
        assert!(self.code == Some(code), "expected exit status {code}\n{self}");
        self
    }

    #[track_caller]
    pub fn stdout_is(self, text: &str) -> Self {
        assert!(self.stdout == text, "expected exactly {text:?} on standard output\n{self}");
        self
    }

    #[track_caller]
    pub fn stdout_has(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "expected {text:?} on standard output\n{self}");
        self
    }

    #[track_caller]
    pub fn stderr_has(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "expected {text:?} on standard error\n{self}");
        self
    }

    /// Standard output as one JSON value a line.
    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        match self.stdout.lines().map(serde_json::from_str).collect() {
            Ok(values) => values,
            Err(error) => panic!("expected JSON lines on standard output: {error}\n{self}"),
        }
    }
}

impl fmt::Display for Finished {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = self.code.map_or_else(|| "a signal".to_owned(), |code| format!("status {code}"));
        writeln!(formatter, "{} ended with {status}", self.command)?;
        write!(formatter, "--- standard output\n{}--- standard error\n{}", self.stdout, self.stderr)
    }
}

/// Describes the first line at which two outputs part, if they do.
pub fn first_difference(expected: &str, actual: &str) -> Option<String> {
    let lines = |text| str::split(text, '\n').map(Some).chain([None]);
    let (number, (expected, actual)) = (1..).zip(lines(expected).zip(lines(actual))).find(|(_, (a, b))| a != b)?;
    let show = |line: Option<&str>| line.map_or_else(|| "the end".to_owned(), |line| format!("{line:?}"));
    Some(format!("line {number} of the output differs\nexpected {}\n but got {}", show(expected), show(actual)))
}
