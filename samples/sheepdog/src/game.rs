//! Runs the world at its own rate, forward or backward, whatever the rate of the screen.

use macroquad::input::{KeyCode, is_key_down, is_key_pressed};
use nsl_runtime::{Ref, StartError, Stopped, Vec2, View, World, vec2};

use crate::pasture::{Bark, Barked, Dog, Pasture, Penned, Steer};

const FPS: u8 = 30;
const HISTORY_FRAMES: usize = 20 * FPS as usize;
const REWIND_SPEED: f32 = 2.0;
/// After a longer stall the game slows down, instead of trying to catch up.
const LONGEST_UPDATE_SECONDS: f32 = 0.2;

pub struct Game {
    world: World<Pasture>,
    dog: Ref,
    /// How far the picture is from the frame before the last (0) to the last (1).
    blend: f32,
    /// Kept for as long as the history, so that rewinding plays them backward.
    effects: Vec<(u64, Effect)>,
    pub is_rewinding: bool,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Bark(Vec2),
    Sparkle(Vec2),
}

impl Game {
    pub fn start(seed: u64) -> Result<Game, StartError> {
        let world = Pasture::builder().seed(seed).fps(FPS.into()).history(HISTORY_FRAMES).start()?;
        let dog = world.view().all::<Dog>().next().expect("frame 0 makes a dog").id();
        Ok(Game { world, dog, blend: 0.0, effects: Vec::new(), is_rewinding: false })
    }

    pub fn update(&mut self, seconds: f32) -> Result<(), Stopped> {
        let frames = seconds.min(LONGEST_UPDATE_SECONDS) * f32::from(FPS);
        self.is_rewinding = is_key_down(KeyCode::R);
        if self.is_rewinding {
            self.go_back(frames * REWIND_SPEED);
        } else {
            self.go_forward(frames)?;
        }
        let now = self.world.view().frame();
        self.effects.retain(|&(frame, _)| frame <= now && now - frame <= HISTORY_FRAMES as u64);
        Ok(())
    }

    pub fn view(&self) -> View<'_, Pasture> {
        self.world.view().blended(self.blend)
    }

    /// The time of the picture.
    pub fn seconds(&self) -> f32 {
        self.seconds_since(0)
    }

    /// Each with its age in seconds.
    pub fn effects(&self) -> impl Iterator<Item = (Effect, f32)> {
        self.effects.iter().map(|&(frame, effect)| (effect, self.seconds_since(frame)))
    }

    fn seconds_since(&self, frame: u64) -> f32 {
        ((self.world.view().frame() - frame) as f32 + self.blend) / f32::from(FPS)
    }

    fn go_forward(&mut self, frames: f32) -> Result<(), Stopped> {
        if is_key_pressed(KeyCode::Space) {
            self.world.send(self.dog, Bark {});
        }
        self.blend += frames;
        while self.blend >= 1.0 {
            self.blend -= 1.0;
            self.steer();
            let frame = self.world.step()?;
            let barks = frame.events::<Barked>().map(|event| Effect::Bark(event.at));
            let sparkles = frame.events::<Penned>().map(|event| Effect::Sparkle(event.at));
            self.effects.extend(barks.chain(sparkles).map(|effect| (frame.number(), effect)));
            frame.faults().for_each(|fault| eprintln!("{fault}"));
        }
        Ok(())
    }

    fn go_back(&mut self, frames: f32) {
        self.blend -= frames;
        while self.blend < 0.0 {
            self.blend = if self.world.rewind(1).is_ok() { self.blend + 1.0 } else { 0.0 };
        }
    }

    /// Compares with the dog's own course, not with the last one sent, which a rewind may have undone.
    fn steer(&mut self) {
        use KeyCode::{A, D, Down, Left, Right, S, Up, W};
        let held = |keys: [KeyCode; 2]| i32::from(keys.into_iter().any(is_key_down));
        let direction = vec2(held([Right, D]) - held([Left, A]), held([Down, S]) - held([Up, W]));
        if self.world.view().get::<Dog>(self.dog).is_some_and(|dog| dog.course() != direction) {
            self.world.send(self.dog, Steer { direction });
        }
    }
}
