//! Compiles world.nsl with the installed nslc, or with the one that the variable NSLC names.
//!
//! It names no file to watch, so cargo runs it again after any change in this package, imported files included.

use std::path::PathBuf;
use std::process::{Command, exit};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let nslc = env::var_os("NSLC").unwrap_or("nslc".into());
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names a folder")).join("world");
    let compiled = Command::new(&nslc).args(["build", "world.nsl", "--emit-only", "--output"]).arg(&folder).output();
    let compiled = compiled.unwrap_or_else(|cause| {
        eprintln!("cannot run {nslc:?}: {cause}\nInstall nslc, or set NSLC to its path.");
        exit(1);
    });
    let diagnostics = String::from_utf8_lossy(&compiled.stderr);
    if !compiled.status.success() {
        eprintln!("{diagnostics}");
        exit(1);
    }
    for line in diagnostics.lines().filter(|line| !line.is_empty() && !line.starts_with("note: ")) {
        println!("cargo::warning={line}");
    }

    // Without its heading, the crate that nslc wrote is a module for `include_world!`.
    let library = fs::read_to_string(folder.join("src/lib.rs"))?;
    let is_heading = |line: &&str| line.trim().is_empty() || line.starts_with("//") || line.starts_with("#![");
    let module = folder.join("src/module.rs");
    fs::write(&module, library.split_inclusive('\n').skip_while(is_heading).collect::<String>())?;
    println!("cargo::rustc-env=NSL_WORLD_world={}", module.display());
    Ok(())
}
