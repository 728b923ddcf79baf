//! Compiles the programs, and lists those that run as they are.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use heck::{ToSnakeCase, ToUpperCamelCase};
use nsl_build::Build;

const ROOT: &str = "../..";

/// `src/cases.rs` gives these their settings.
const WITH_SETTINGS: [&str; 4] =
    ["programs/math.nsl", "programs/recursion.nsl", "programs/limits.nsl", "../../benches/worlds/swarm.nsl"];

const CONFORMANCE: [&str; 7] = [
    "frames_mailbox",
    "frames_running_object",
    "suspend_expressions",
    "suspend_loops",
    "suspend_try",
    "values_collections",
    "values_edges",
];

/// What docs/determinism.md tells games to link with.
const WASM_STACK_BYTES: usize = 16 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    WITH_SETTINGS.into_iter().for_each(nsl_build::compile);

    let mut files = samples()?;
    files.extend(CONFORMANCE.map(|name| format!("tests/conformance/run/{name}.nsl")));
    let list: String = files.iter().map(|file| compile_and_list(file)).collect();
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("plain_cases.rs"), format!("plain_cases! {{\n{list}}}\n"))?;

    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        println!("cargo::rustc-link-arg=-zstack-size={WASM_STACK_BYTES}");
    }
    Ok(())
}

fn samples() -> Result<Vec<String>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ROOT}/samples");
    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new(ROOT).join("samples"))? {
        files.push(format!("samples/{}", entry?.file_name().display()));
    }
    files.retain(|file| file.ends_with(".nsl"));
    files.sort();
    Ok(files)
}

/// Gives the program's line in the input of `plain_cases!`.
fn compile_and_list(file: &str) -> String {
    let module = file.to_snake_case();
    Build::new(Path::new(ROOT).join(file)).name(&module).compile();
    format!("    {file:?}: {module:?} as {module}::{},\n", module.to_upper_camel_case())
}
