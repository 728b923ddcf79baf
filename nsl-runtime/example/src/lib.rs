//! The world in the examples of `nsl-runtime`.

nsl_runtime::include_world!("arena");

/// A world with the default settings, and its ship.
pub fn world_and_ship() -> (nsl_runtime::World<Arena>, nsl_runtime::Ref) {
    let world = Arena::builder().start().expect("the arena starts");
    let ship = world.view().all::<Ship>().next().expect("frame 0 makes a ship").id();
    (world, ship)
}
