//! An installed `nslc` works when all the sources that it came from are gone.

use std::process::Command;

use nsl_tests::{Run, target_dir};

use crate::site::Site;
use crate::{ARENA_OUTPUT, PLAY_ARGUMENTS, copy_worlds, manifest};

#[test]
fn from_a_git_url() {
    let site = Site::open();
    let git = |arguments: &[&str]| {
        let settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"];
        let mut git = Command::new("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        git.current_dir(site.path("repository")).finish().success();
    };
    git(&["init"]);
    git(&["add", "--all"]);
    git(&["commit", "--message=Release"]);
    let url = format!("file://{}", site.path("repository").display());
    install_and_use(site, &["--locked", "--git", &url]);
}

#[test]
fn from_packages() {
    install_and_use(Site::open(), &[]);
}

fn install_and_use(mut site: Site, source: &[&str]) {
    site.cargo(".", "install nslc --debug --root tools").args(source).finish().success();
    site.delete_sources();

    // Neither the workspace nor its settings may affect the build.
    let scratch = &site.scratch;
    scratch.write("my game/Cargo.toml", manifest("game", "2021", "[workspace]\nmembers = [\"absent\"]"));
    scratch.write("my game/.cargo/config.toml", "build.rustflags = [\"--no-such-flag\"]\n");
    for folder in ["a folder with spaces", "my game/the logic"] {
        copy_worlds(scratch, folder);
        let nslc = |arguments: &[&str]| {
            let mut nslc = Command::new(site.path("tools/bin/nslc"));
            nslc.current_dir(site.path(folder)).env("NSL_CACHE_DIR", target_dir().join("nsl-cache")).args(arguments);
            nslc
        };
        nslc(&["run", "arena.nsl"]).args(PLAY_ARGUMENTS).finish().success().stdout_is(&ARENA_OUTPUT);
        let built = nslc(&["build", "arena.nsl"]).finish().success();
        let mut world = Command::new(built.stdout.lines().last().unwrap());
        world.arg("verify").args(PLAY_ARGUMENTS).finish().success().stdout_is(&ARENA_OUTPUT);
    }
}
