//! Results on standard output; everything else on standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::time::Duration;

use annotate_snippets::renderer::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::error::{Error, Result};
use crate::diagnostics::{Colour, Diagnostic};
use crate::source::Sources;

/// Whether standard error takes colour.
pub fn has_colour() -> bool {
    nsl_host::raw::takes_colour(&io::stderr())
}

/// Writes to standard output. A reader that has gone away is no failure.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_ref()).and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Unusable(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints a path as a line that a script can use, even if it is not UTF-8.
pub fn print_path(path: &Path) -> Result<()> {
    print([path.as_os_str().as_encoded_bytes(), b"\n"].concat())
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn report(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    let colour = if has_colour() { Colour::On } else { Colour::Off };
    diagnostics.iter().for_each(|diagnostic| report(&(diagnostic.render(sources, colour) + "\n\n")));
    let first = diagnostics.iter().find(|diagnostic| diagnostic.is_error()).or(diagnostics.first());
    if let Some(diagnostic) = first.filter(|_| io::stderr().is_terminal()) {
        note(&format!("`nslc explain {}` says more, with an example", diagnostic.code.id));
    }
}

pub fn error(message: &str) {
    labelled("error", AnsiColor::BrightRed, message);
}

pub fn warning(message: &str) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub fn note(message: &str) {
    labelled("note", AnsiColor::BrightGreen, message);
}

fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = if has_colour() { colour.on_default().bold() } else { Style::new() };
    report(&format!("{style}{label}{style:#}: {}\n", message.trim_end()));
}

/// A line that shows a build going on. It appears only on a terminal, and vanishes when dropped.
pub fn progress() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("the template is valid");
    let line = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    line.enable_steady_tick(Duration::from_millis(100));
    line
}
