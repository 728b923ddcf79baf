//! The NSL compiler.

pub mod diagnostics;
pub mod effects;
pub mod flow;
pub mod limits;
pub mod lints;
pub mod program;
pub mod source;
pub mod syntax;
