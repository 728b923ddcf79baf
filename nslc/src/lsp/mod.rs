//! The language server.
//!
//! `workspace` knows the editor's buffers and which programs they belong to, and checks those with the compiler's own
//! passes. Each request is answered from the `analysis` that this gives, after `repair` has mended a half-typed line.

mod analysis;
mod buffers;
mod builtins;
mod capabilities;
mod completion;
mod describe;
mod diagnostics;
mod formatting;
mod hover;
mod navigation;
mod outline;
mod positions;
mod project;
mod rename;
mod repair;
mod scope;
mod server;
mod signature;
mod standard_modules;
mod uri;
mod workspace;

pub(crate) use server::serve;

/// The answer to a request, or the words that tell the user why there is none.
type Answer<T> = Result<Option<T>, String>;
