//! A replay file that grows as the world runs.

use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use nsl_runtime::persist::Recorder;
use nsl_runtime::raw::{Input, Simulation};

use crate::failure::{Failure, Result};
use crate::files::Destination;

/// Quicker frames are written together. A crash loses no more than this much of the run, besides the frame under way.
const WRITE_INTERVAL: Duration = Duration::from_millis(20);

pub struct Recording {
    recorder: Recorder,
    destination: Destination,
    file: File,
    last_write: Instant,
}

impl Recording {
    pub fn begin(mut recorder: Recorder, destination: Destination) -> Result<Recording> {
        let file = destination.write(&recorder.take_bytes()).map_err(Failure::cannot("write", &destination.path))?;
        Ok(Recording { recorder, destination, file, last_write: Instant::now() })
    }

    /// Adds the frames since the last call: idle ones, or one step with `inputs`.
    pub fn extend(recording: &mut Option<Recording>, world: &mut Simulation, inputs: &[Input]) -> Result<()> {
        let Some(open) = recording else { return Ok(()) };
        // After a failed write, more bytes would turn a replay that is cut short into a damaged one.
        open.record(world, inputs).inspect_err(|_| *recording = None)
    }

    fn record(&mut self, world: &mut Simulation, inputs: &[Input]) -> Result<()> {
        self.recorder.record(world, inputs);
        if self.last_write.elapsed() < WRITE_INTERVAL {
            return Ok(());
        }
        self.last_write = Instant::now();
        self.file.write_all(&self.recorder.take_bytes()).map_err(Failure::cannot("write", &self.destination.path))
    }

    pub fn finish(self) -> Result<()> {
        let Recording { recorder, destination, mut file, .. } = self;
        let written = file.write_all(&recorder.finish()).and_then(|()| destination.sync(&file));
        written.map_err(Failure::cannot("write", &destination.path))
    }
}
