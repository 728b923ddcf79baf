//! Plays world.nsl for ten seconds without a window. Put your engine's input and drawing in this loop.

mod world {
    nsl_runtime::include_world!("world");
}

use nsl_runtime::{Client, Vec2};
use world::{Arrows, Coin, Player, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = World::builder().seed(7).start()?;
    let ann = game.join("ann");
    for _ in 0..10 * game.fps() {
        let view = game.view();
        let direction = match (view.all::<Player>().next(), view.all::<Coin>().next()) {
            (Some(player), Some(coin)) => coin.pos() - player.pos(),
            _ => Vec2::ZERO,
        };
        game.submit(&ann, Arrows { direction, sender: Client::NULL });
        game.step()?;
    }
    for player in game.view().all::<Player>() {
        println!("{} has {} coins", player.name(), player.score());
    }
    Ok(())
}
