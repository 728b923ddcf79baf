//! The NSL compiler.
//!
//! This library is for the `nslc` executable, `nsl-build` and the project's tests. Any of it may change in any release.
//! To compile a world from Rust, use `nsl-build`.

#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod diagnostics;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod effects;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod fingerprint;
#[doc(hidden)]
pub mod flow;
#[cfg(feature = "cli")]
mod fmt;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod lints;
mod lower;
#[cfg(feature = "cli")]
mod lsp;
#[doc(hidden)]
pub mod package;
#[doc(hidden)]
pub mod program;
mod resolve;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod types;
