//! A replay in memory that can be rewound with its world.

use std::collections::VecDeque;

use crate::error::Stopped;
use crate::input::Input;
use crate::persist::Recorder;
use crate::simulation::Simulation;

pub(super) struct Recording {
    bytes: Vec<u8>,
    recorder: Recorder,
    /// The recorder and the length of the bytes before each frame that can still be rewound, oldest first.
    earlier: VecDeque<(Recorder, usize)>,
}

impl Recording {
    pub fn start(simulation: &mut Simulation) -> Result<Recording, Stopped> {
        // From frame 0 the replay needs no state, and prints that frame's lines too.
        let mut recorder =
            if simulation.frame() == 0 { Recorder::from_start(simulation) } else { Recorder::from_state(simulation)? };
        Ok(Recording { bytes: recorder.take_bytes(), recorder, earlier: VecDeque::new() })
    }

    pub fn record(&mut self, simulation: &mut Simulation, inputs: &[Input]) {
        if simulation.frame() == self.recorder.frame() {
            return;
        }
        self.earlier.push_back((self.recorder.clone(), self.bytes.len()));
        if self.earlier.len() > simulation.frames_in_history() {
            self.earlier.pop_front();
        }
        self.recorder.record(simulation, inputs);
        self.bytes.append(&mut self.recorder.take_bytes());
    }

    /// Follows a world that has just been rewound. Going back past the start makes the new state the start.
    pub fn rewind(&mut self, frames: usize, simulation: &mut Simulation) {
        let kept = self.earlier.len().checked_sub(frames);
        match kept.and_then(|kept| self.earlier.drain(kept..).next()) {
            Some((recorder, length)) => {
                self.recorder = recorder;
                self.bytes.truncate(length);
            }
            None => *self = Recording::start(simulation).expect("a world that was rewound has not stopped"),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.bytes[..], &self.recorder.clone().finish()].concat()
    }
}
