//! The crate that `nslc build` writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use nsl_tests::{Finished, Run, Scratch, cargo, target_dir};

fn printing(text: &str) -> String {
    format!("class Greeter {{ void execute() {{ print(\"{text}\"); }} }}\nnew Greeter();\n")
}

fn scratch_with_world() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("world.nsl", printing("hello"));
    scratch
}

fn emit(scratch: &Scratch, options: &[&str]) -> Finished {
    scratch.nslc().args(["build", "world.nsl", "--emit-only", "-o", "out"]).args(options).finish()
}

fn printed_path(finished: Finished) -> PathBuf {
    finished.success().stdout.lines().last().expect("a path is printed").into()
}

/// Everything below `folder`, by relative path.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(contents(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
    files
}

#[track_caller]
fn assert_refused(scratch: &Scratch, reason: &str) {
    let before = contents(scratch.path());
    emit(scratch, &[]).exits_with(2).stdout_is("").stderr_has(reason);
    scratch.nslc().args(["build", "world.nsl", "-o", "out"]).finish().exits_with(2).stderr_has(reason);
    assert!(contents(scratch.path()) == before, "a refusal changed files");
}

#[test]
fn the_executable_is_the_last_line_and_each_mode_has_its_own() {
    let scratch = Scratch::new();
    scratch.write("my game/Space Arena.nsl", printing("hello"));
    let build =
        |mode: &[&str]| printed_path(scratch.nslc().args(["build", "my game/Space Arena.nsl"]).args(mode).finish());
    for (path, mode) in [(build(&[]), "debug"), (build(&["--release"]), "release")] {
        assert!(path.with_extension("").ends_with(format!("my game/target/nsl/Space Arena/bin/{mode}/space_arena")));
        Command::new(path).arg("run").finish().success().stdout_is("hello\n");
    }
}

#[test]
fn the_same_source_gives_the_same_bytes_wherever_it_lies() {
    let crates = ["a", "b/further down"].map(|folder| {
        let scratch = Scratch::new();
        scratch.write(&format!("{folder}/parts/half.nsl"), "int half(int n) { return 10 / n; }\n");
        let program = "import \"parts/half.nsl\";\nclass A { void execute() { print(half(2)); } }\nnew A();\n";
        let source = scratch.write(&format!("{folder}/world.nsl"), program);
        contents(&printed_path(scratch.nslc().args(["build", "--emit-only"]).arg(source).env("PATH", "").finish()))
    });
    assert!(crates[0] == crates[1]);
    let names: Vec<_> = crates[0].keys().collect();
    assert_eq!(names, [".nslc-files", "Cargo.toml", "README.md", "src/lib.rs", "src/main.rs"].map(Path::new));
}

#[test]
fn only_what_changed_is_written_again() {
    let scratch = scratch_with_world();
    scratch.write("out/notes.txt", "mine");
    emit(&scratch, &[]).success();
    let paths = ["Cargo.toml", "src/main.rs", "src/lib.rs"].map(|name| scratch.path().join("out").join(name));
    for path in &paths {
        fs::File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    scratch.write("world.nsl", printing("goodbye"));
    emit(&scratch, &[]).success();
    let is_rewritten = |path: PathBuf| fs::metadata(path).unwrap().modified().unwrap() != SystemTime::UNIX_EPOCH;
    assert_eq!(paths.map(is_rewritten), [false, false, true]);
    assert_eq!(scratch.read("out/notes.txt"), "mine");
}

#[test]
fn a_file_that_nslc_did_not_write_is_never_overwritten() {
    for (name, reason) in [
        ("Cargo.toml", "Cargo.toml`, which was not written by nslc"),
        ("src/main.rs", "main.rs`, which was not written by nslc"),
        ("src", "src`, which is not a folder"),
        ("README.md/page", "README.md`, which is not a plain file"),
        (".nslc-files", "is not a list of files that nslc wrote"),
    ] {
        let scratch = scratch_with_world();
        scratch.write(&format!("out/{name}"), "mine");
        assert_refused(&scratch, reason);
    }
}

#[test]
fn a_file_in_the_place_of_the_executable_is_never_overwritten() {
    let scratch = scratch_with_world();
    scratch.write(&format!("out/bin/debug/world{}", std::env::consts::EXE_SUFFIX), "mine");
    let before = contents(scratch.path());
    scratch.nslc().args(["build", "world.nsl", "-o", "out"]).finish().exits_with(2).stderr_has("not written by nslc");
    assert!(contents(scratch.path()) == before);
}

#[test]
fn an_edited_file_is_never_overwritten_and_a_deleted_one_comes_back() {
    let scratch = scratch_with_world();
    emit(&scratch, &[]).success();
    let readme = scratch.write("out/README.md", "mine");
    scratch.write("world.nsl", printing("goodbye"));
    assert_refused(&scratch, "README.md`, which was edited after nslc wrote it");
    fs::remove_file(readme).unwrap();
    emit(&scratch, &[]).success();
    assert!(scratch.read("out/README.md").starts_with("# world\n"));
}

#[cfg(unix)]
#[test]
fn links_inside_the_folder_are_not_followed() {
    for (link, target) in [("src", "../elsewhere"), ("Cargo.toml", "../elsewhere/absent"), (".nslc-files", "../absent")]
    {
        let scratch = scratch_with_world();
        scratch.write("elsewhere/notes.txt", "mine");
        fs::create_dir(scratch.path().join("out")).unwrap();
        std::os::unix::fs::symlink(target, scratch.path().join("out").join(link)).unwrap();
        assert_refused(&scratch, "is a symbolic link");
    }
}

#[test]
fn bad_metadata_is_refused() {
    let scratch = scratch_with_world();
    emit(&scratch, &["--name", "my world"]).exits_with(2).stderr_has("try `my_world`");
    emit(&scratch, &["--name", "nsl-runtime"]).exits_with(2).stderr_has("a crate of the NSL runtime");
    emit(&scratch, &["--crate-version", "1.2"]).exits_with(2).stderr_has("--crate-version");
    assert!(!scratch.path().join("out").exists());
}

#[test]
fn cargo_reads_back_the_metadata_as_it_was_given() {
    let description = "\"\"\"Ships' \\ <b>war</b>\n[dependencies]\nevil = \"1\"";
    let scratch = scratch_with_world();
    let about = ["--crate-version", "1.2.3-rc.1", "--description", description, "--license", "MIT OR Zlib"];
    emit(&scratch, &[&["--name", "space-arena"], &about[..]].concat()).success();

    let mut metadata = cargo();
    metadata.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(scratch.path().join("out"));
    let package = &metadata.finish().success().json_lines()[0]["packages"][0];
    let fields = ["name", "version", "description", "license"].map(|field| package[field].as_str().unwrap());
    assert_eq!(fields, ["space-arena", "1.2.3-rc.1", description, "MIT OR Zlib"]);
    assert!(scratch.read("out/README.md").contains(r"\<b\>war\</b\> \[dependencies\]"));
}

#[test]
fn plain_cargo_builds_awkwardly_named_crates_in_another_workspace() {
    let scratch = Scratch::new();
    for (number, stem) in ["rayon", "test", "nsl-runtime", "2 fast", "match", "世界"].iter().enumerate() {
        let source = scratch.write(&format!("{stem}.nsl"), printing("hello"));
        scratch.nslc().args(["build", "--emit-only", "-o", &format!("worlds/{number}")]).arg(source).finish().success();
    }
    scratch.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"worlds/*\"]\n");
    scratch.write("Cargo.lock", fs::read(nsl_tests::workspace_dir().join("Cargo.lock")).unwrap());
    let settings = scratch.nslc().args(["runtime", "vendor/the runtime"]).finish().success().stdout;
    scratch.write(".cargo/config.toml", settings);

    let plain_cargo = |arguments: &[&str]| {
        let mut cargo = cargo();
        cargo.current_dir(scratch.path()).env("CARGO_TARGET_DIR", target_dir().join("plain-cargo"));
        cargo.args(arguments).arg("--offline").finish().success()
    };
    let checked = plain_cargo(&["check", "--workspace"]);
    assert!(!checked.stderr.contains("warning"), "{checked}");
    let library = plain_cargo(&["tree", "--package", "world", "--no-default-features"]).stdout_has("nsl-runtime");
    assert!(!library.stdout.contains("nsl-host"), "{library}");

    // As a member, the runtime's manifest is read in full.
    let members = r#"members = ["worlds/*", "vendor/the runtime/nsl-runtime"]"#;
    scratch.write("Cargo.toml", format!("[workspace]\nresolver = \"3\"\n{members}\n"));
    plain_cargo(&["tree", "--package", "nsl-runtime"]);
}
