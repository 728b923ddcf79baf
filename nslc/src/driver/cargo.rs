//! Runs `cargo build`, follows its messages and names the cause when it fails.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use indicatif::ProgressBar;
use serde_json::Value;

use super::error::{Error, Result};
use super::toolchain::cannot_start;

/// What came of one build.
#[derive(Default)]
pub struct Report {
    /// The executable, if the build succeeded.
    pub executable: Option<PathBuf>,
    /// rustc's warnings and errors about the code of the world, as JSON.
    pub complaints: Vec<Value>,
    world_has_errors: bool,
    /// rustc's errors about anything else: linking, the disk or the runtime.
    other_errors: String,
    began_compiling: bool,
    /// cargo's standard error.
    log: String,
}

/// Builds the package of `manifest`, going to the network only if cargo's own cache lacks something.
pub fn build(cargo: impl Fn() -> Command, manifest: &Path, progress: &ProgressBar) -> Result<Report> {
    let attempt = |arguments: &[&str]| {
        let mut command = cargo();
        command.args(["--message-format=json", "--color=never", "--manifest-path"]).arg(manifest).args(arguments);
        follow(&mut command, progress).map_err(cannot_start(&command))
    };
    let report = attempt(&["--offline"])?;
    if report.began_compiling {
        return Ok(report);
    }
    progress.set_message("Downloading the runtime's dependencies");
    attempt(&[])
}

fn follow(cargo: &mut Command, progress: &ProgressBar) -> io::Result<Report> {
    let mut child = cargo.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (messages, mut errors) = child.stdout.take().zip(child.stderr.take()).expect("both streams are piped");
    let log = thread::spawn(move || {
        let mut log = Vec::new();
        errors.read_to_end(&mut log).map(|_| String::from_utf8_lossy(&log).into_owned())
    });

    let mut report = Report::default();
    let mut compiled = 0;
    for line in BufReader::new(messages).split(b'\n') {
        let Ok(message) = serde_json::from_slice::<Value>(&line?) else { continue };
        report.take(&message);
        if message["fresh"] == false && !is_about_world(&message) {
            compiled += 1;
            let name = message["target"]["name"].as_str().unwrap_or_default();
            progress.set_message(format!("Compiling the runtime, which later builds reuse: {compiled} done, {name}"));
        }
    }
    report.log = log.join().expect("reading does not panic")?;
    if !child.wait()?.success() {
        report.executable = None;
    }
    Ok(report)
}

/// The name of every world's package, library and executable while cargo builds it.
pub const WORLD: &str = "nsl_world";

fn is_about_world(message: &Value) -> bool {
    message["target"]["name"] == WORLD
}

impl Report {
    fn take(&mut self, message: &Value) {
        self.began_compiling = true;
        if let Some(path) = message["executable"].as_str() {
            self.executable = Some(path.into());
        }
        let diagnostic = &message["message"];
        let (Some(level), Some(text)) = (diagnostic["level"].as_str(), diagnostic["rendered"].as_str()) else { return };
        let is_error = level.starts_with("error");
        let points_at_code = diagnostic["spans"].as_array().is_some_and(|spans| !spans.is_empty());
        if is_about_world(message) && points_at_code {
            self.complaints.push(diagnostic.clone());
            self.world_has_errors |= is_error;
        } else if is_error {
            self.other_errors += text;
        }
    }

    /// Why the build failed, unless the world's own code is to blame.
    pub fn outside_cause(&self) -> Option<Error> {
        if self.world_has_errors {
            return None;
        }
        let is_chatter = |line: &&str| ["Compiling ", "Downloaded "].iter().any(|verb| line.trim().starts_with(verb));
        let log: Vec<&str> = self.log.lines().filter(|line| !is_chatter(line)).collect();
        let details = format!("{}{}", self.other_errors, log.join("\n"));
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| details.contains(phrase));

        let cause = if mentions(&["linker `"]) && mentions(&["` not found"]) {
            "Rust needs a linker, and none was found\nInstall a C toolchain: `build-essential` or `gcc` on Linux, \
             `xcode-select --install` on macOS, or the Visual Studio C++ Build Tools on Windows."
        } else if !self.began_compiling && mentions(&["download", "offline", "failed to get `", "no matching package"])
        {
            "cannot download the crates that the runtime depends on\n\
             The first build needs the network, or a mirror that is set in cargo's own configuration."
        } else {
            "cargo could not build the world"
        };
        Some(Error::Unusable(format!("{cause}\n\n{details}")))
    }
}
