//! Tells dependent crates where these sources and those of `nsl-std` are, so that `nslc` can embed them.

use std::env;

fn main() {
    let folder = env::var("CARGO_MANIFEST_DIR").expect("cargo names the crate's folder");
    println!("cargo::metadata=sources={folder}");
    println!("cargo::metadata=std_sources={}", env::var("DEP_NSL_STD_SOURCES").expect("nsl-std names its folder"));
    // A whole path makes cargo run this again when the checkout moves.
    println!("cargo::rerun-if-changed={folder}/build.rs");
}
