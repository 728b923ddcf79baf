//! The NSL compiler.

pub mod check;
pub mod diagnostics;
#[cfg(feature = "cli")]
pub mod driver;
pub mod effects;
pub mod emit;
pub mod fingerprint;
pub mod flow;
#[cfg(feature = "cli")]
mod fmt;
pub mod limits;
pub mod lints;
mod lower;
#[cfg(feature = "cli")]
mod lsp;
pub mod package;
pub mod program;
mod resolve;
pub mod source;
pub mod syntax;
pub mod types;
