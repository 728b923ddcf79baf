//! The worlds in the examples of `nsl-runtime`.

nsl_runtime::include_world!("arena");

/// A world with the default settings, and its ship.
pub fn world_and_ship() -> (nsl_runtime::World<Arena>, nsl_runtime::Ref) {
    let world = Arena::builder().start().expect("the arena starts");
    let ship = world.view().all::<Ship>().next().expect("frame 0 makes a ship").id();
    (world, ship)
}

/// A world with players.
pub mod race {
    nsl_runtime::include_world!("race");
}

/// A race, a player who has joined it, and the runner that the player controls.
pub fn race_and_runner() -> (nsl_runtime::World<race::Race>, nsl_runtime::Client, nsl_runtime::Ref) {
    let mut world = race::Race::builder().start().expect("the race starts");
    let ann = world.join("ann");
    world.step().expect("the race has few objects");
    let runner = world.view().controls(&ann)[0];
    (world, ann, runner)
}
