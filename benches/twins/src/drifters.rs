//! drifters.nsl, with a wheel of timers, so that a frame touches only those that are awake.

use std::sync::Arc;

use crate::Twin;
use crate::dice::{Dice, checksum};
use crate::fixed::{DT, Vec2};

const PERIOD: u32 = 100;

#[derive(Clone)]
pub struct Drifters {
    frame: usize,
    drifters: Vec<Drifter>,
    /// Who wakes in each frame of the period. That never changes, so copies of the world share it.
    wheel: Arc<[Vec<u32>]>,
}

#[derive(Clone, Copy)]
struct Drifter {
    pos: Vec2,
    vel: Vec2,
    _rarely_changed: [i64; 5],
}

impl Drifters {
    pub fn new(count: u32) -> Drifters {
        let (mut dice, mut wheel) = (Dice(1), vec![Vec::new(); PERIOD as usize]);
        let drifter = |index| {
            let pos = Vec2::whole(1000 + dice.roll(1000), 1000 + dice.roll(1000));
            let vel = Vec2::whole(dice.spread(256), dice.spread(256)).part(64);
            wheel[dice.roll(PERIOD) as usize].push(index);
            Drifter { pos, vel, _rarely_changed: [0; 5] }
        };
        Drifters { frame: 0, drifters: (0..count).map(drifter).collect(), wheel: wheel.into() }
    }
}

impl Twin for Drifters {
    fn step(&mut self) {
        for &index in &self.wheel[self.frame % self.wheel.len()] {
            let drifter = &mut self.drifters[index as usize];
            drifter.pos = drifter.pos.plus(drifter.vel.times(DT));
        }
        self.frame += 1;
    }

    fn report(&self) -> String {
        format!("sum {}", checksum(self.drifters.iter().map(|drifter| drifter.pos.digest())))
    }
}
