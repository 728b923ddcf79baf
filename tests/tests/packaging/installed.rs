//! An installed `nslc` works when all the sources that it came from are gone.

use std::process::Command;

use nsl_tests::{Run, target_dir};

use crate::site::Site;
use crate::{ARENA_OUTPUT, PLAY_ARGUMENTS, copy_worlds, edit, manifest};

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
    let registry = site.scratch.read("home/config.toml");
    let site = install_and_use(site, &["--locked", "--git", &url]);
    site.scratch.write("home/config.toml", registry);
    a_new_crate_builds_and_follows_its_world(&site);
}

#[test]
fn from_packages() {
    install_and_use(Site::open(), &[]);
}

fn install_and_use(mut site: Site, source: &[&str]) -> Site {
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
    site
}

fn a_new_crate_builds_and_follows_its_world(site: &Site) {
    Command::new(site.path("tools/bin/nslc")).args(["new", "--rust"]).arg(site.path("coins")).finish().success();
    let run = || site.cargo("coins", "run --config profile.dev.opt-level=0").finish();
    let played = run().success().stdout_has("ann has ");
    assert!(!played.stderr.contains("warning"), "{played}");
    edit(&site.scratch, "coins/world.nsl", "score++", "scor++");
    run().exits_with(101).stderr_has("did you mean `score`?");
}
