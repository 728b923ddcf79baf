//! Prints what `run --frames 20 --hash` prints.

use world::Arena;

fn main() {
    let mut world = Arena::builder().start().unwrap();
    world.last_frame().lines().for_each(|line| println!("{line}"));
    for _ in 0..20 {
        world.step().unwrap();
    }
    println!("frame 20 hash {:016x}", world.hash());
}
