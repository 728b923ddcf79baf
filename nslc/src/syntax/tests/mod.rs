mod accepted;
mod limits;
mod loading;
mod mistakes;
mod mutations;
mod recovery;

use std::path::Path;

use super::{Loaded, load};
use crate::source::MemoryLoader;

fn load_text(text: impl Into<Vec<u8>>) -> Loaded {
    load(Path::new("main.nsl"), &MemoryLoader::default().with("main.nsl", text)).unwrap()
}

/// The line and the code of each diagnostic.
fn reported(loaded: &Loaded) -> Vec<(u32, &'static str)> {
    loaded
        .diagnostics
        .iter()
        .map(|diagnostic| (loaded.sources.position(diagnostic.span).line, diagnostic.code.id))
        .collect()
}

/// A function whose `statements` start on line 2.
fn in_function(statements: &str) -> String {
    format!("void f() {{\n    {statements}\n}}\n")
}
