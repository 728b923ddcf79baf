//! A world's crate, packaged and put in a registry.

use std::fs;
use std::path::Path;

use nsl_tests::{Run, workspace_dir};

use crate::site::{Site, shared};
use crate::{ARENA_OUTPUT, PLAY, copy_worlds, edit, manifest};

/// Writes the crate into `folder/crate`.
fn emit(site: &Site, folder: &str) {
    copy_worlds(&site.scratch, folder);
    let mut nslc = site.scratch.nslc();
    nslc.args(["build", "--emit-only", "--name", "arena-logic", "--crate-version", "1.2.3"]);
    nslc.args(["--description", "Walkers on hills", "--license", "MIT", "-o", &format!("{folder}/crate")]);
    nslc.arg(site.path(folder).join("arena.nsl")).finish().success();
}

fn assert_no_path_of_this_machine(site: &Site, folder: &Path) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_path_of_this_machine(site, &path);
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        for place in [site.scratch.path(), workspace_dir()] {
            assert!(!text.contains(place.to_str().unwrap()), "{} names {}", path.display(), place.display());
        }
    }
}

#[test]
fn a_server_and_a_client_share_a_packaged_world() {
    let mut site = Site::open();
    let package = shared("target/package/arena-logic-1.2.3.crate");
    let [first, second] = ["here", "some/other place"].map(|folder| {
        emit(&site, folder);
        site.cargo(&format!("{folder}/crate"), "package --no-verify").finish().success();
        fs::read(&package).unwrap()
    });
    assert!(first == second, "the packages differ");
    let unpacked = site.add_to_registry(&package);
    assert_no_path_of_this_machine(&site, &unpacked);

    for (name, edition, features) in [("server", "2024", true), ("client", "2021", false)] {
        let world = format!("world = {{ package = \"arena-logic\", version = \"1\", default-features = {features} }}");
        site.scratch.write(&format!("{name}/Cargo.toml"), manifest(name, edition, &format!("[dependencies]\n{world}")));
        site.scratch.write(&format!("{name}/src/main.rs"), PLAY);
        site.cargo(name, "run").finish().success().stdout_is(&ARENA_OUTPUT);
        assert!(!site.scratch.read(&format!("{name}/Cargo.lock")).contains("nslc"), "it needs no compiler");
    }
    assert!(!site.scratch.read("client/Cargo.lock").contains("nsl-host"));
}

#[test]
fn the_crate_has_the_comments_as_documentation_and_the_tests_of_its_native_file() {
    let site = Site::open();
    emit(&site, ".");
    site.cargo("crate", "doc --no-deps").env("RUSTDOCFLAGS", "--deny warnings").finish().success();
    let page = |name: &str| fs::read_to_string(shared("target/doc/arena_logic").join(name)).unwrap();
    assert!(page("index.html").contains("Roams the &lt;hills&gt;, a step in each frame."));
    assert!(page("struct.WalkerObject.html").contains("Where it stands."));
    assert!(page("struct.ArenaBuilder.html").contains("How many walkers set out."));

    let tested = site.cargo("crate", "test --lib").finish().success().stdout_has("the_origin_is_at_sea_level ... ok");
    assert!(!tested.stderr.contains("warning"), "{tested}");
}

#[test]
fn a_runtime_that_is_too_old_is_the_first_thing_reported() {
    let site = Site::open();
    emit(&site, ".");

    // Code from a later compiler also names things that this runtime lacks.
    let (version, later) = (&site.version, "99.0.0");
    let library = site.scratch.read("crate/src/lib.rs").replace(version, later).replace("abi::v1", "abi::v99");
    site.scratch.write("crate/src/lib.rs", library);
    let refused = site.cargo("crate", "build --lib").finish().exits_with(101);
    let first = refused.stderr.lines().find(|line| line.starts_with("error")).unwrap();
    assert!(first.contains("compiled by nslc 99.0.0 and needs nsl-runtime 99.0.0 or later"), "{refused}");

    // Its manifest says so too, and then cargo does not get as far as rustc.
    edit(&site.scratch, "crate/Cargo.toml", &format!("runtime = \"{version}\""), &format!("runtime = \"{later}\""));
    site.cargo("crate", "build --lib").finish().exits_with(101).stderr_has("`nsl-runtime = \"^99.0.0\"`");
}
