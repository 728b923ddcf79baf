//! The compiler. Any file gives diagnostics that can be shown, or Rust.

use std::fs;
use std::path::Path;

use nslc::diagnostics::Colour;
use nslc::emit::{Options, emit};
use nslc::package::compile;
use nslc::source::MemoryLoader;

/// Longer programs take more time and reach little more.
const SEED_BYTES: usize = 700;

pub fn run(input: &[u8]) {
    let loader = MemoryLoader::default().with("main.nsl", input);
    let options = Options { name: "main", ascii_names: false, native_folder: "native", is_profiled: false };
    let compiled = compile(Path::new("main.nsl"), &loader, |checked| emit(checked, &options));
    let compiled = compiled.expect("the file is there");
    for diagnostic in compiled.diagnostics.iter().take(8) {
        assert!(diagnostic.render(&compiled.sources, Colour::Off).contains(diagnostic.code.id));
    }
}

/// The short programs of the conformance tests, without their lines of comment.
pub fn seeds() -> Vec<Vec<u8>> {
    let (mut unseen, mut seeds) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance")], Vec::new());
    while let Some(path) = unseen.pop() {
        if path.is_dir() {
            unseen.extend(path.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path()));
        } else if path.extension().is_some_and(|extension| extension == "nsl") {
            let bytes = fs::read(path).expect("a file");
            let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
            seeds.push(Vec::from_iter(lines.filter(|line| !line.starts_with(b"//")).flatten().copied()));
        }
    }
    seeds.retain(|seed| seed.len() <= SEED_BYTES);
    seeds.sort();
    seeds
}
