//! Tells dependent crates where these sources are, so that `nslc` can embed them.

fn main() {
    let folder = std::env::var("CARGO_MANIFEST_DIR").expect("cargo names the crate's folder");
    println!("cargo::metadata=sources={folder}");
    // A whole path makes cargo run this again when the checkout moves.
    println!("cargo::rerun-if-changed={folder}/build.rs");
}
