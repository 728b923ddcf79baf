//! The `test` blocks of the standard modules and the samples, and the longer checks in `tests/modules`.

use std::fs;
use std::path::{Path, PathBuf};

use nsl_tests::{Run, Scratch, nslc, workspace_dir};

fn programs(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(workspace_dir().join(folder)).expect("the folder exists");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the folder can be listed").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "nsl"));
    paths.sort();
    assert!(!paths.is_empty(), "{folder} holds no program");
    paths
}

#[track_caller]
fn assert_no_warnings(program: &Path) {
    nslc().arg("check").arg(program).args(["--format", "json"]).finish().success().stdout_is("");
}

#[track_caller]
fn assert_clean_and_passing(programs: Vec<PathBuf>) {
    for program in programs {
        assert_no_warnings(&program);
        let finished = nslc().arg("test").arg(&program).finish().success();
        assert!(finished.stdout.starts_with("ok "), "the program has no test\n{finished}");
    }
}

#[test]
fn each_module_passes_its_own_tests() {
    assert_clean_and_passing(programs("nsl-std/modules"));
}

#[test]
fn the_modules_agree_with_brute_force() {
    assert_clean_and_passing(programs("tests/modules"));
}

#[test]
fn each_sample_passes_its_own_tests() {
    assert_clean_and_passing(programs("samples"));
    assert_clean_and_passing(vec![workspace_dir().join("samples/eights/eights.nsl")]);
}

#[test]
fn each_module_can_be_imported_and_left_unused() {
    let scratch = Scratch::new();
    for module in programs("nsl-std/modules") {
        let name = module.file_stem().expect("a module has a name").display();
        assert_no_warnings(
            &scratch.write("main.nsl", format!("import std.{name};\nclass World {{ }}\nnew World();\n")),
        );
    }
}

#[test]
fn the_examples_in_the_manual_compile() {
    let manual = fs::read_to_string(workspace_dir().join("docs/standard-modules.md")).expect("the manual exists");
    let examples: Vec<_> = manual.split("```nsl").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(examples.len(), programs("nsl-std/modules").len(), "each module has one example");
    let scratch = Scratch::new();
    for example in examples {
        assert_no_warnings(&scratch.write("example.nsl", example));
    }
}

#[test]
fn the_maze_ends_by_itself_either_way() {
    let run =
        |setting| nslc().current_dir(workspace_dir()).args(["run", "samples/maze.nsl", "--set", setting]).finish();
    run("GUARD_SPEED=2").success().stdout_has("sees the thief").stdout_has("the thief escapes");
    run("GUARD_SPEED=5").success().stdout_has("catches the thief");
}
