//! The game's rules, and its window.

use std::fs;
use std::process::Command;

use macroquad::texture::Image;
use nsl_tests::{Run, Scratch, nslc};

#[test]
fn the_test_blocks_pass() {
    nslc().args(["test", "world/pasture.nsl"]).finish().success().stdout_has(" passed, 0 failed");
}

#[test]
fn the_world_is_deterministic() {
    nslc().args(["verify", "world/pasture.nsl", "--frames", "40"]).finish().success();
}

#[test]
#[ignore = "needs xvfb-run, which `tests/run embedding` installs"]
fn the_window_shows_a_flock_and_a_dog_on_grass() {
    let scratch = Scratch::new();
    let file = scratch.path().join("window.png");
    let mut game = Command::new("xvfb-run");
    game.args(["--auto-servernum", "--server-args=-screen 0 1024x768x24", env!("CARGO_BIN_EXE_sheepdog")]);
    let finished = game.arg("--screenshot").arg(&file).finish().success();
    assert!(!finished.stderr.contains("fault in frame"), "{finished}");

    let image = Image::from_file_with_format(&fs::read(file).unwrap(), None).unwrap();
    let count = |wanted: fn(&[u8; 4]) -> bool| image.get_image_data().iter().filter(|pixel| wanted(pixel)).count();
    let grass = count(|&[red, green, blue, _]| green > red && green > blue);
    let wool = count(|pixel| pixel[..3] == [0xfd, 0xfa, 0xf0]);
    let dog = count(|pixel| pixel[..3] == [0xb4, 0x58, 0x1f]);
    assert!(grass > image.width() * image.height() / 2 && wool > 3_000 && dog > 50, "{grass}, {wool}, {dog}");
}
