//! From the text of a program's files to their syntax trees.
//!
//! [`load`] follows imports. Each file is scanned, has its braces balanced, is matched by the pest grammar, and is
//! built into a tree; text that the grammar could only pass over is explained.

pub mod ast;
mod braces;
mod build;
mod codes;
#[cfg(feature = "cli")]
pub(crate) mod concrete;
mod decode;
mod emit_calls;
mod explain;
mod grammar;
mod load;
mod parse;
pub(crate) mod precedence;
mod report;
mod scan;
mod tokens;
#[cfg(feature = "cli")]
pub(crate) mod words;

pub(crate) use codes::MISSING_SEMICOLON;
#[cfg(feature = "cli")]
pub(crate) use decode::decode;
pub(crate) use explain::{foreign_word, type_in_nsl};
pub use load::{UnreadableMain, load};
pub use parse::parse;

use std::path::PathBuf;

use crate::diagnostics::Diagnostic;
use crate::program::Origin;
use crate::source::{FileId, Sources};

/// A program's files, read and parsed.
#[derive(Debug, Default)]
pub struct Loaded {
    pub sources: Sources,
    /// What the loader calls each of the sources. A standard module has a path that leads nowhere.
    pub identities: Vec<PathBuf>,
    /// In the order of their ids, so the main file is first.
    pub files: Vec<ParsedFile>,
    /// The Rust files of `native` blocks, each once. Among the sources they follow the NSL files, with LF line ends.
    pub natives: Vec<FileId>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct ParsedFile {
    pub id: FileId,
    /// `Program` or `Standard`.
    pub origin: Origin,
    /// It is incomplete also if one of its imports could not be read.
    pub tree: ast::File,
}

#[cfg(test)]
mod tests;
