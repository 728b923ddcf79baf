use macroquad::prelude::*;

mod arena {
    nsl_runtime::include_world!("arena");
}
use arena::{Arena, Crash, Rock, Ship, Steer};

const KEYS: [(KeyCode, [f32; 2]); 4] =
    [(KeyCode::Left, [-1., 0.]), (KeyCode::Right, [1., 0.]), (KeyCode::Up, [0., -1.]), (KeyCode::Down, [0., 1.])];

#[macroquad::main("Arena")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = Arena::builder().seed(7).rocks(20).start()?;
    let ship = world.view().all::<Ship>().next().ok_or("no ship")?.id();
    let mut frames_due = 0.0;
    loop {
        for (key, direction) in KEYS {
            if is_key_pressed(key) {
                world.send(ship, Steer { direction: direction.into() });
            }
        }

        // After a stall, catch up by a few frames at most.
        frames_due = f32::min(frames_due + get_frame_time() * world.fps() as f32, 5.0);
        while frames_due >= 1.0 {
            frames_due -= 1.0;
            let frame = world.step()?;
            frame.events::<Crash>().for_each(|crash| println!("bang at {}", crash.at));
            frame.faults().for_each(|fault| eprintln!("{fault}"));
        }

        let view = world.view().blended(frames_due);
        for rock in view.all::<Rock>() {
            let [x, y] = rock.pos().to_f32();
            draw_circle(x, y, view.constants().rock_radius().to_f32(), GRAY);
        }
        for ship in view.all::<Ship>() {
            let [x, y] = ship.lerp(|ship| ship.pos()).to_f32();
            draw_circle(x, y, 5.0, GOLD);
        }
        next_frame().await;
    }
}
