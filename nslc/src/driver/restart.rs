//! What `--watch` does so that a new world costs the author neither a working game nor the recording of it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use super::error::{Error, Result};
use super::terminal;

/// Runs frame 0 of a world with these arguments, which write nothing. A fault there, or a `--set` or a file that no
/// longer suits the program, is the error.
pub fn try_out(executable: &Path, arguments: &[OsString]) -> Result<()> {
    let trial = Command::new(executable).args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).output();
    let trial = trial.map_err(Error::cannot("start", executable))?;
    if trial.status.success() {
        return Ok(());
    }
    terminal::report(&String::from_utf8_lossy(&trial.stderr));
    Err(Error::Rejected)
}

/// Moves `game.nslr` to the first free one of `game.1.nslr`, `game.2.nslr` and so on.
pub fn set_aside(recording: &Path) -> Result<()> {
    let Some(file) = fs::canonicalize(recording).ok().filter(|file| file.is_file()) else { return Ok(()) };
    let numbered = |number: u64| {
        let mut extension = OsString::from(number.to_string());
        extension.extend(file.extension().into_iter().flat_map(|own| [".".as_ref(), own]));
        file.with_extension(extension)
    };
    let free = (1..).map(numbered).find(|path| fs::symlink_metadata(path).is_err()).expect("the numbers never end");
    fs::rename(&file, &free).map_err(Error::cannot("keep the last recording as", &free))?;
    terminal::note(&format!("the last game's recording is now `{}`", free.display()));
    Ok(())
}
