//! Tells dependent crates where the sources of all three runtime crates are, so that `nslc` can embed them.

use std::env;

fn main() {
    let folder = env::var("CARGO_MANIFEST_DIR").expect("cargo names the crate's folder");
    println!("cargo::metadata=sources={folder}");
    for (key, variable) in
        [("runtime_sources", "DEP_NSL_RUNTIME_SOURCES"), ("std_sources", "DEP_NSL_RUNTIME_STD_SOURCES")]
    {
        println!("cargo::metadata={key}={}", env::var(variable).expect("nsl-runtime names the folders"));
    }
    // A whole path makes cargo run this again when the checkout moves.
    println!("cargo::rerun-if-changed={folder}/build.rs");
}
