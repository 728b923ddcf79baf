//! Runs one world twice, and sums up what it did.

use std::error::Error;

use nsl_runtime::{Output, OutputKind, Script, World};

use crate::digest::Digest;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// The frames that each world runs, unless it stops. Some follow the last snapshot.
const FRAMES: u64 = 40;
/// A target without threads must do the same work on one.
const THREADS: usize = 3;

/// Starts a world on so many threads, or loads one.
type Open<S> = fn(usize, Option<&[u8]>) -> Outcome<World<S>>;

pub struct Case<S> {
    open: Open<S>,
    faults: usize,
    shows_output: bool,
}

/// Makes a [`Case`] of a generated builder.
macro_rules! case {
    ($builder:expr) => {
        $crate::case::Case::new(|threads, snapshot| {
            let builder = $builder.seed(0x0123_4567_89ab_cdef).threads(threads);
            Ok(match snapshot {
                None => builder.start()?,
                Some(bytes) => builder.load(bytes)?,
            })
        })
    };
}
pub(crate) use case;

/// All that can be seen of a frame.
#[derive(PartialEq)]
struct Trace {
    hash: u64,
    outputs: Vec<Output>,
    snapshot: Option<Vec<u8>>,
}

/// The frames of a world from frame 0, and why they ended early if they did.
#[derive(Default)]
struct Run {
    frames: Vec<Trace>,
    stop: Option<String>,
}

impl<S: Script> Case<S> {
    pub fn new(open: Open<S>) -> Self {
        Case { open, faults: 0, shows_output: false }
    }

    /// Sets how many objects fault on purpose.
    pub fn faults(self, faults: usize) -> Self {
        Case { faults, ..self }
    }

    /// Puts the printed lines themselves into the report, so that a mismatch says which one differs.
    pub fn showing_output(self) -> Self {
        Case { shows_output: true, ..self }
    }

    /// The case's lines in the report.
    pub fn lines(&self) -> Outcome<Vec<String>> {
        let plain = self.run(1, |_| Ok(()))?;
        let disturbed = self.run(THREADS, |world| self.reload_and_rewind(world))?;
        if let Some(frame) = plain.first_difference(&disturbed) {
            return Err(format!("frame {frame} differs after loading and rewinding on {THREADS} threads").into());
        }
        let faults = plain.faults();
        if faults.len() != self.faults {
            return Err(format!("{} faults were expected, but there were these: {faults:?}", self.faults).into());
        }
        Ok(plain.lines(self.shows_output))
    }

    fn run(&self, threads: usize, after_snapshot: impl Fn(&mut World<S>) -> Outcome<()>) -> Outcome<Run> {
        let (mut world, mut run) = ((self.open)(threads, None)?, Run::default());
        for frame in 0..=FRAMES {
            if frame > 0
                && let Err(stopped) = world.step()
            {
                run.stop = Some(stopped.to_string());
                break;
            }
            // Some programs are over in three frames, and others only get going after thirty.
            let is_saved = frame.is_power_of_two();
            let snapshot = is_saved.then(|| world.save()).transpose()?;
            run.frames.push(Trace { hash: world.hash(), outputs: world.last_frame().outputs().to_vec(), snapshot });
            if is_saved {
                after_snapshot(&mut world)?;
            }
        }
        Ok(run)
    }

    /// Leaves the world in the state that it had, if all is well.
    fn reload_and_rewind(&self, world: &mut World<S>) -> Outcome<()> {
        *world = (self.open)(THREADS, Some(&world.save()?))?;
        world.step()?;
        Ok(world.rewind(1)?)
    }
}

impl Run {
    fn first_difference(&self, other: &Run) -> Option<usize> {
        (0..=FRAMES as usize).find(|&frame| self.frames.get(frame) != other.frames.get(frame))
    }

    fn faults(&self) -> Vec<String> {
        let outputs = self.frames.iter().flat_map(|trace| &trace.outputs);
        outputs.filter(|output| matches!(output.kind, OutputKind::Fault(_))).map(text).collect()
    }

    fn lines(&self, shows_output: bool) -> Vec<String> {
        let outputs = || self.frames.iter().flat_map(|trace| &trace.outputs);
        let mut lines = vec![
            format!("world hashes {}", Digest::of(self.frames.iter().map(|trace| trace.hash.to_le_bytes()))),
            format!("snapshots {}", Digest::of(self.frames.iter().flat_map(|trace| &trace.snapshot))),
            format!("output {}", Digest::of(outputs().map(|output| format!("{} {}\n", output.by, text(output))))),
        ];
        if shows_output {
            lines.extend(outputs().map(|output| text(output).lines().next().unwrap_or_default().to_owned()));
        }
        lines.extend(self.stop.clone());
        lines
    }
}

fn text(output: &Output) -> String {
    match &output.kind {
        OutputKind::Line(line) => line.to_string(),
        OutputKind::Event(event) => format!("{event:?}"),
        OutputKind::Fault(fault) => fault.to_string(),
        other => format!("{other:?}"),
    }
}
