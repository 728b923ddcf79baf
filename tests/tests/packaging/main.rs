//! The three ways of use, from packages and outside the checkout.

mod build_script;
mod installed;
mod published;
mod released;
mod site;

use std::sync::LazyLock;

use nsl_tests::{Run, Scratch, workspace_dir};

const PLAY: &str = include_str!("files/play.rs");
const PLAY_ARGUMENTS: [&str; 3] = ["--frames", "20", "--hash"];

/// What the arena prints with the compiler of the checkout. Every way of use has to agree.
static ARENA_OUTPUT: LazyLock<String> = LazyLock::new(|| {
    let scratch = Scratch::new();
    copy_worlds(&scratch, ".");
    let played = scratch.nslc().args(["run", "arena.nsl"]).args(PLAY_ARGUMENTS).finish().success();
    assert_eq!(played.stderr, "");
    played.stdout_has("hello {rock: 6, sand: 1}\nframe 20 hash ").stdout
});

fn copy_worlds(scratch: &Scratch, folder: &str) {
    scratch.copy(&workspace_dir().join("tests/tests/packaging/files/worlds"), folder);
}

#[track_caller]
fn edit(scratch: &Scratch, name: &str, old: &str, new: &str) {
    let text = scratch.read(name);
    assert!(text.contains(old), "{name} lacks {old:?}");
    scratch.write(name, text.replacen(old, new, 1));
}

fn manifest(name: &str, edition: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nedition = \"{edition}\"\n\n{rest}\n")
}
