//! `nslc fmt`: finds the files, and replaces those that change.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::error::{Error, Result};
use super::terminal;
use crate::fmt::{Refusal, format};
use crate::limits::FILE_BYTES;
use crate::package::DiskLoader;
use crate::source::{Loader, SourceFile, Sources};
use crate::syntax::decode;

/// In place of a path: from standard input to standard output.
const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders to search for .nsl files; `-` formats standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

/// A file that fails does not stop the others.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let mut run = Run { check: arguments.check, seen: BTreeSet::new(), status: 0 };
    for path in &arguments.paths {
        let outcome = if path == STANDARD_INPUT {
            run.standard_input()
        } else if path.is_dir() {
            run.folder(path)
        } else {
            run.file(path)
        };
        run.note(outcome);
    }
    Ok(ExitCode::from(run.status))
}

struct Run {
    check: bool,
    seen: BTreeSet<PathBuf>,
    status: u8,
}

impl Run {
    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            error.message().inspect(|message| terminal::error(message));
            self.status = self.status.max(if matches!(error, Error::Rejected) { 1 } else { 2 });
        }
    }

    /// Passes over what is hidden, what a build wrote, and links, which may lead out of the folder.
    fn folder(&mut self, folder: &Path) -> Result<()> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.map_err(Error::cannot("read", folder))?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let path = entry.path();
            let is_source = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nsl"));
            let outcome = match entry.file_type() {
                Ok(kind) if kind.is_dir() && !path.join("CACHEDIR.TAG").exists() => self.folder(&path),
                Ok(kind) if kind.is_file() && is_source => self.file(&path),
                other => other.map(drop).map_err(Error::cannot("read", &path)),
            };
            self.note(outcome);
        }
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Result<()> {
        let identity = DiskLoader.identify(path).map_err(Error::cannot("read", path))?;
        if !identity.is_file() {
            return Err(Error::Unusable(format!("`{}` is not a file; `-` formats standard input", path.display())));
        }
        if !self.seen.insert(identity.clone()) {
            return Ok(());
        }
        let bytes = DiskLoader.read(&identity).map_err(Error::cannot("read", path))?;
        let formatted = formatted(path, &bytes)?;
        if formatted.as_bytes() == bytes {
            Ok(())
        } else if self.check {
            terminal::print_path(path).and(Err(Error::Rejected))
        } else {
            replace(&identity, &formatted).map_err(Error::cannot("write", path))
        }
    }

    fn standard_input(&self) -> Result<()> {
        let (path, mut bytes) = (Path::new("<stdin>"), Vec::new());
        io::copy(&mut io::Read::take(io::stdin(), FILE_BYTES as u64 + 1), &mut bytes)
            .map_err(Error::cannot("read", path))?;
        match formatted(path, &bytes)? {
            text if !self.check => terminal::print(text),
            text if text.as_bytes() == bytes => Ok(()),
            _ => terminal::print_path(path).and(Err(Error::Rejected)),
        }
    }
}

/// The new text, unless there are errors, which it shows.
fn formatted(path: &Path, bytes: &[u8]) -> Result<String> {
    let mut sources = Sources::default();
    let mut add = |text: &str| sources.add(SourceFile::new(path.display().to_string(), "", text));
    let errors = match decode(bytes).map(|text| (text, format(text))) {
        Ok((_, Ok(formatted))) => return Ok(formatted),
        Ok((_, Err(Refusal::Unfaithful))) => {
            let path = path.display();
            return Err(Error::Unusable(format!("`{path}` was left as it is, because of a fault in the formatter")));
        }
        Ok((text, Err(Refusal::Syntax(errors)))) => {
            add(text);
            errors
        }
        Err(undecodable) => vec![undecodable.diagnostic(add(&undecodable.excerpt))],
    };
    terminal::diagnostics(&errors, &sources);
    Err(Error::Rejected)
}

/// At every moment, the file holds either all of its old text or all of the new.
fn replace(file: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(file)?;
    if old.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut draft = tempfile::Builder::new().prefix(".nslc-").tempfile_in(file.parent().unwrap_or(file))?;
    draft.write_all(text.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and a group only its members.
        let _ = fchown(&draft, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&draft, None, Some(old.gid())));
    }
    draft.as_file().set_permissions(old.permissions())?;
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path().persist(file)?)
}
