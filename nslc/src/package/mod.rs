//! From NSL files on the disk to the text of a Rust crate.

mod compile;
mod disk;
mod layout;
mod name;

pub use compile::{Compilation, compile};
pub use disk::DiskLoader;
pub use layout::{Package, RustModule};
pub use name::CrateName;
