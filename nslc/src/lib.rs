//! The NSL compiler.
//!
//! This library is for the `nslc` executable, `nsl-build` and the project's tests. Any of it may change in any release.
//! To compile a world from Rust, use `nsl-build`.

#[doc(hidden)]
pub mod check;
mod checked;
#[doc(hidden)]
pub mod diagnostics;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod driver;
mod effects;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod fingerprint;
mod flow;
#[cfg(feature = "cli")]
mod fmt;
#[doc(hidden)]
pub mod limits;
mod lints;
mod lower;
#[cfg(feature = "cli")]
mod lsp;
#[doc(hidden)]
pub mod package;
mod program;
mod resolve;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod syntax;
mod types;
