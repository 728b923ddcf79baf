//! The texts that the editor has open, laid over the disk.

#![allow(clippy::disallowed_methods, reason = "files are this code's job")]

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use lsp_types::{TextDocumentContentChangeEvent as Change, Uri};

use super::{positions, uri};
use crate::package::DiskLoader;
use crate::source::{Loader, SourceFile, without_dots};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// By [`identity`].
pub type Buffers = BTreeMap<PathBuf, Buffer>;

pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    /// A space stands for a byte order mark, which the compiler would drop while the editor counts it.
    pub file: SourceFile,
    pub has_byte_order_mark: bool,
}

impl Buffer {
    pub fn new(uri: Uri, version: i32, text: &str) -> Buffer {
        let spaced = text.strip_prefix(BYTE_ORDER_MARK).map(|rest| format!(" {rest}"));
        let file = SourceFile::new("", "", spaced.as_deref().unwrap_or(text));
        Buffer { uri, version, file, has_byte_order_mark: spaced.is_some() }
    }

    pub fn apply(&mut self, change: Change) {
        let text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let [start, end] = [part.range.start, part.range.end].map(|at| positions::offset(&self.file, at));
                let mut text = self.file.text().to_owned();
                text.replace_range(start.min(end)..start.max(end), &part.text);
                if self.has_byte_order_mark && start.min(end) > 0 {
                    text.replace_range(..1, BYTE_ORDER_MARK);
                }
                text
            }
        };
        *self = Buffer::new(self.uri.clone(), self.version, &text);
    }
}

/// The one name of a document. One that is no file gets a name that no path has.
pub fn identity(document: &Uri) -> PathBuf {
    uri::to_path(document).map_or_else(|| format!("<{document}>").into(), |path| canonical(&path))
}

/// Also for a file that is yet to be saved, in a folder that may not exist either.
pub fn canonical(path: &Path) -> PathBuf {
    let from = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    without_dots(&path.ancestors().find_map(from).unwrap_or_else(|| path.to_owned()))
}

/// Loads a trial text before a buffer, and a buffer before the disk.
pub struct Overlay<'a> {
    pub buffers: &'a Buffers,
    pub trials: &'a BTreeMap<PathBuf, String>,
}

impl Loader for Overlay<'_> {
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        let identity = canonical(path);
        if self.buffers.contains_key(&identity) { Ok(identity) } else { DiskLoader.identify(path) }
    }

    fn read(&self, identity: &Path) -> io::Result<Vec<u8>> {
        let buffer = || self.buffers.get(identity).map(|buffer| buffer.file.text());
        match self.trials.get(identity).map(String::as_str).or_else(buffer) {
            Some(text) => Ok(text.into()),
            None if identity.is_file() || identity.is_dir() => DiskLoader.read(identity),
            // Reading a pipe could stop the server for good.
            None => Err(identity.metadata().err().unwrap_or_else(|| io::Error::other("it is not a regular file"))),
        }
    }
}
