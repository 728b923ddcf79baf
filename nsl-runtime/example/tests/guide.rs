//! The documentation shows this crate's code, so that what it shows compiles.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the bans are for the runtime itself")]

use std::error::Error;

use nsl_example::*;
use nsl_runtime::{Limits, vec2};

const GUIDE: &str = include_str!("../../../docs/embedding.md");
const PROGRAM: &str = include_str!("../arena.nsl");
const RUST: [&str; 3] = [include_str!("../build.rs"), include_str!("../examples/window.rs"), include_str!("guide.rs")];
/// The guide has one world.
const NOT_SHOWN: &str = "nsl_build::compile(\"race.nsl\");\n";

fn without_margins(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim_start_matches("//!").trim(), "\n"]).collect()
}

fn blocks(language: &str) -> Vec<String> {
    let fenced = GUIDE.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| Some(without_margins(block.strip_prefix(language)?.trim()))).collect()
}

#[test]
fn the_guide_shows_only_code_from_this_crate() {
    let (blocks, files) = (blocks("rust"), RUST.map(|file| without_margins(file).replace(NOT_SHOWN, "")));
    assert!(!blocks.is_empty());
    for block in blocks {
        assert!(files.iter().any(|file| file.contains(&block)), "no file has this:\n{block}");
    }
}

#[test]
fn the_guide_and_the_runtime_show_this_program() {
    assert_eq!(blocks("nsl"), [without_margins(PROGRAM)]);
    assert!(without_margins(include_str!("../../src/lib.rs")).contains(&without_margins(PROGRAM)));
}

#[test]
fn reading() -> Result<(), Box<dyn Error>> {
    let (world, ship) = world_and_ship();

    let view = world.view();
    let ship = view.get::<Ship>(ship).ok_or("the ship has ended")?;
    let rocks = ship.rocks().iter().filter_map(|&rock| view.get::<Rock>(rock));
    let nearest = rocks.min_by_key(|rock| rock.pos().distance(ship.pos()));
    let can_go_up = ship.is_free(ship.pos() + vec2(0, -10))?;

    assert!(nearest.is_some() && can_go_up);
    Ok(())
}

#[test]
fn going_back() -> Result<(), Box<dyn Error>> {
    let mut world = Arena::builder().history(90).start()?;
    world.start_recording()?;
    for _ in 0..100 {
        world.step()?;
    }
    world.rewind(30)?;

    let snapshot: Vec<u8> = world.save()?;
    let replay: Option<Vec<u8>> = world.recording();
    let mut copy = Arena::builder().load(&snapshot)?;
    assert_eq!(copy.hash(), world.hash());

    assert!(replay.is_some());
    Ok(())
}

#[test]
fn limits() -> Result<(), Box<dyn Error>> {
    let mut limits = Limits::default();
    limits.steps = 100_000;
    let world = Arena::builder().limits(limits).threads(2).start()?;

    assert_eq!(world.view().frame(), 0);
    Ok(())
}
