//! The NSL compiler.

pub mod program;
pub mod source;
