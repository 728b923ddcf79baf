//! The typed program: what the type checker makes and every later pass reads.
//!
//! Names are resolved, aliases expanded and conversions explicit. A program with errors has the same
//! shape, with [`Type::Error`] and [`ExprKind::Error`] where something was wrong.

mod builtin;
mod code;
mod declarations;
mod literal;
mod mention;
mod walk;

pub use builtin::*;
pub use code::*;
pub use declarations::*;
pub use literal::Literal;
pub use mention::*;
pub use walk::*;
