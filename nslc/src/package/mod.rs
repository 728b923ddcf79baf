//! From NSL files on the disk to the text of a Rust crate.

mod compile;
mod disk;
#[cfg(feature = "cli")]
mod layout;
mod name;

#[cfg(feature = "cli")]
pub(crate) use compile::on_deep_stack;
pub use compile::{Compilation, compile};
pub use disk::DiskLoader;
#[cfg(feature = "cli")]
pub use layout::{MODULE_PATH, Package};
pub use name::CrateName;
