//! What the build script tells cargo. Each instruction is one line of standard output.

use std::io;
use std::path::{Path, PathBuf};

use nslc::diagnostics::Diagnostic;
use nslc::package::DiskLoader;
use nslc::source::{Loader, Position, Sources};

/// Has cargo watch every file that the compiler looks for, whether or not it is there.
pub struct WatchingLoader;

impl Loader for WatchingLoader {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        println!("cargo::rerun-if-changed={}", watchable(path));
        DiskLoader.identify(path)
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        DiskLoader.read(identity)
    }
}

/// `path` if an instruction can spell it, or else the nearest folder around it that one can.
fn watchable(path: &Path) -> &str {
    let fits = |text: &&str| !text.is_empty() && !text.contains(['\n', '\r']) && text.trim_end() == *text;
    path.ancestors().filter_map(Path::to_str).find(fits).unwrap_or(".")
}

/// Tells `include_world!` where a world is. So it never finds one that an earlier build script left behind.
pub fn announce(name: &str, file: &Path) {
    println!("cargo::rustc-env=NSL_WORLD_{name}={}", file.display());
}

/// Cargo puts a prefix before each line, so an excerpt would be hard to read.
pub fn warn(warning: &Diagnostic, sources: &Sources) {
    let file = sources.file(warning.span.file).name();
    let Position { line, column } = sources.position(warning.span);
    let hint = warning.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default();
    let text = format!("{file}:{line}:{column}: {}{hint} [{}]", warning.message, warning.code.id);
    println!("cargo::warning={}", text.replace(char::is_control, " "));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_never_becomes_a_second_instruction() {
        assert_eq!(watchable(Path::new("my worlds/a.nsl")), "my worlds/a.nsl");
        assert_eq!(watchable(Path::new("worlds/a\ncargo::rustc-cfg=b/c.nsl")), "worlds");
        assert_eq!(watchable(Path::new("a.nsl ")), ".");
    }
}
