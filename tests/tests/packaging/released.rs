//! Rust that was written or generated for a release builds with this one.

use nsl_tests::{Release, Run};

use crate::manifest;
use crate::site::Site;

#[test]
fn a_released_crate_and_its_host_work_with_the_present_runtime() {
    for release in Release::all() {
        let site = Site::open();
        site.scratch.copy(release.folder(), "release");
        site.cargo("release/host", "run").finish().success().stdout_is("all is as it was\n");

        let run = |arguments| {
            let line = format!("run --no-default-features --features executable -- {arguments}");
            site.cargo("release/pinned/crate", &line).finish().success()
        };
        run("replay ../resumed.nslr --events --hash").stdout_is(&site.scratch.read("release/pinned/resumed.out"));
        run("test").stdout_has("1 passed, 0 failed");
    }
}

#[test]
fn a_released_template_builds_with_the_present_compiler() {
    for release in Release::all() {
        let site = Site::open();
        site.scratch.copy(&release.folder().join("pinned/new"), "game");
        let dependencies = format!("[dependencies]\nnsl-runtime = \"{}\"", site.version);
        site.scratch.write("game/Cargo.toml", manifest("template", "2024", &dependencies));
        let nslc = nsl_tests::nslc();
        site.cargo("game", "run").env("NSLC", nslc.get_program()).finish().success().stdout_has("ann has ");
    }
}
