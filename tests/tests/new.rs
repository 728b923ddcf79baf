//! `nslc new`. The packaging tests build the crate of `--rust`.

use std::fs;

use nsl_tests::{Run, Scratch};

#[test]
fn the_game_is_clean_and_formatted_and_passes_its_test() {
    let scratch = Scratch::new();
    scratch.nslc().args(["new", "games/my game"]).finish().success().stdout_is("").stderr_has("nslc play world.nsl");
    let nslc = |arguments: &[&str]| scratch.nslc().args(arguments).arg("games/my game/world.nsl").finish().success();
    nslc(&["check", "--format", "json"]).stdout_is("");
    nslc(&["fmt", "--check"]);
    nslc(&["test"]).stdout_has("1 passed, 0 failed");
}

#[test]
fn nothing_is_overwritten_and_a_refusal_writes_nothing() {
    for taken in ["world.nsl", "Cargo.toml", "build.rs", "src", "src/main.rs", "vendor", "vendor/nsl/mine"] {
        let scratch = Scratch::new();
        scratch.write(taken, "mine");
        scratch.nslc().args(["new", ".", "--rust"]).finish().exits_with(2).stderr_has("will not overwrite");
        assert_eq!((scratch.read(taken), fs::read_dir(scratch.path()).unwrap().count()), ("mine".to_owned(), 1));
    }
    let scratch = Scratch::new();
    scratch.write("file", "mine");
    scratch.nslc().args(["new", "file"]).finish().exits_with(2).stderr_has("cannot make the folder");
}

#[test]
fn a_folder_may_hold_other_things() {
    let scratch = Scratch::new();
    scratch.write("2 ducks/.gitignore", "mine");
    scratch.nslc().args(["new", "2 ducks", "--rust"]).finish().success();
    assert_eq!(scratch.read("2 ducks/.gitignore"), "mine");
    assert!(scratch.read("2 ducks/Cargo.toml").contains("name = \"world_2_ducks\""));
}

#[cfg(unix)]
#[test]
fn a_link_to_nowhere_is_not_followed() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("elsewhere", scratch.path().join("world.nsl")).unwrap();
    scratch.nslc().args(["new", "."]).finish().exits_with(2).stderr_has("will not overwrite");
    assert!(!scratch.path().join("elsewhere").exists());
}
