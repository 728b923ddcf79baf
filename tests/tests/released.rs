//! What users stored with a release opens in this one, and goes on as it did then.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use nsl_tests::{Finished, Release, Run, Scratch};
use nslc::package::DiskLoader;

static WORLDS: LazyLock<Vec<(PathBuf, Release)>> =
    LazyLock::new(|| Release::all().into_iter().map(|release| (release.world(), release)).collect());

/// Calls `test` for each release, with a copy of its folder and a way to run its world there.
fn for_each_release(test: impl Fn(&Scratch, &dyn Fn(&str) -> Finished)) {
    for (world, release) in &*WORLDS {
        let copy = release.copy();
        test(&copy, &|arguments| Command::new(world).current_dir(copy.path()).args(arguments.split(' ')).finish());
    }
}

const SERVE: &str = "serve --listen 127.0.0.1:0 --metrics off --data pinned/data --frames 30 --events --hash";

#[test]
fn released_source_gives_the_same_results() {
    for_each_release(|copy, world| {
        let run = "run --seed 7 --set PACE=1.25 --set MOTTO=weiter --inputs source/players.jsonl --frames 151";
        world(&format!("{run} --events --hash")).success().stdout_is(&copy.read("pinned/fresh.out"));
        world("test").success().stdout_has("1 passed, 0 failed");
    });
}

#[test]
fn released_snapshots_go_on() {
    for_each_release(|copy, world| {
        let verify = "verify --load pinned/world.nsls --inputs source/players.jsonl --frames 90 --events --hash";
        world(verify).success().stdout_is(&copy.read("pinned/resumed.out"));
    });
}

#[test]
fn released_replays_play() {
    for_each_release(|copy, world| {
        for name in ["pinned/fresh", "pinned/resumed"] {
            let played = world(&format!("replay {name}.nslr --events --hash")).success();
            assert_eq!((played.stdout, played.stderr), (copy.read(&format!("{name}.out")), String::new()));
        }
    });
}

#[test]
fn released_data_folders_are_served() {
    for_each_release(|copy, world| drop(world(SERVE).success().stdout_is(&copy.read("pinned/data.out"))));
}

#[test]
fn released_programs_keep_their_fingerprints() {
    for release in Release::all() {
        let pinned = release.folder().join("pinned");
        let list = fs::read_to_string(pinned.join("fingerprints.txt")).unwrap();
        assert!(list.contains("std_grid.nsl") && list.contains("arena.nsl"));
        for (fingerprint, file) in list.lines().map(|line| line.split_once(' ').unwrap()) {
            let checked = nslc::check::check(&pinned.join(file), &DiskLoader).unwrap();
            assert!(!checked.has_errors(), "{file}");
            assert_eq!(format!("{:032x}", checked.fingerprint), fingerprint, "{file}");
        }
    }
}
