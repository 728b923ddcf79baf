//! The commands `run` and `verify`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use nsl_runtime::persist::{LoadError, Recorder, Snapshot};
use nsl_runtime::raw::{Input, Options, Settings, Simulation, with_deep_stack};
use nsl_runtime::{LAST_FRAME, Program, Stopped};

use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::files::Destination;
use crate::interrupt::Interrupt;
use crate::recording::Recording;
use crate::report::{Reporter, stop_failure};
use crate::script::Script;
use crate::settings;
use crate::stats::FrameTimes;
use crate::verify::{self, Verifier};

pub fn run(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    Plan::new(program, matches, false)?.carry_out(console)
}

pub fn verify(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    Plan::new(program, matches, true)?.carry_out(console)
}

/// Runs the next frame, or passes over idle ones up to `last_frame`. Gives whether it ran one.
pub fn advance(
    world: &mut Simulation,
    last_frame: u64,
    times: Option<&mut FrameTimes>,
) -> std::result::Result<bool, Stopped> {
    if world.skip_idle_frames(last_frame - world.frame()) > 0 {
        return Ok(false);
    }
    FrameTimes::measure(times, || world.step(&[]).map(|_| true))
}

/// What the command line asks for.
struct Plan<'a> {
    program: &'static Program,
    matches: &'a ArgMatches,
    verifies: bool,
    options: Options,
    load: Option<&'a Path>,
    save: Option<Destination>,
    record: Option<Destination>,
}

impl<'a> Plan<'a> {
    fn new(program: &'static Program, matches: &'a ArgMatches, verifies: bool) -> Result<Plan<'a>> {
        let path = |name| matches.get_one::<PathBuf>(name).map(PathBuf::as_path);
        let destination = |name| path(name).map(|to| Destination::check(to).map_err(Failure::cannot("write", to)));
        let (save, record) = (destination("save").transpose()?, destination("record").transpose()?);
        for other in ["save", "load"] {
            if let Some(shared) = path(other).filter(|path| record.as_ref().is_some_and(|to| to.replaces(path))) {
                return Err(Failure::unusable(format!("--record and --{other} both name {}", shared.display())));
            }
        }
        for (option, to) in [("save", &save), ("record", &record)] {
            if let Some(shared) = path("inputs").filter(|path| to.as_ref().is_some_and(|to| to.replaces(path))) {
                return Err(Failure::unusable(format!("--{option} and --inputs both name {}", shared.display())));
            }
        }
        let mut options = settings::options(matches)?;
        options.history = matches.get_one("history").copied().unwrap_or(0);
        if verifies {
            options.history = options.history.max(verify::LONGEST_REWIND);
        }
        Ok(Plan { program, matches, verifies, options, load: path("load"), save, record })
    }

    fn carry_out(self, console: &Console) -> Result<Status> {
        let Plan { program, matches, options, .. } = self;
        let reporter = Reporter::new(program, matches, console);
        let Some(path) = self.load else {
            let settings = settings::settings(program, matches, Settings::default())?;
            return with_deep_stack(settings.limits.depth, || {
                let world =
                    Simulation::start(program, settings, options).map_err(|error| reporter.failed_start(error))?;
                self.run(world, reporter, console)
            });
        };
        let bytes = fs::read(path).map_err(Failure::cannot("read", path))?;
        let snapshot = Snapshot::read(program, &bytes).map_err(Failure::cannot("load", path))?;
        settings::check_unchanged(program, matches, snapshot.settings(), path)?;
        with_deep_stack(snapshot.settings().limits.depth, || {
            let world = snapshot.load(options).map_err(|error| match error {
                LoadError::Start(error) => reporter.failed_start(error),
                error => Failure::cannot("load", path)(error),
            })?;
            self.run(world, reporter, console)
        })
    }

    fn run(mut self, mut world: Simulation, mut reporter: Reporter<'_>, console: &Console) -> Result<Status> {
        let script = self.script(&world, console)?;
        let (interrupt, first_frame) = (Interrupt::watch(), world.frame());
        let frames = self.matches.get_one::<u64>("frames");
        let last_frame = frames.map_or(LAST_FRAME, |&frames| first_frame.saturating_add(frames).min(LAST_FRAME));
        if frames.is_some() {
            console.set_last_frame(last_frame);
        }
        let recording = self.record.take().map(|to| Recording::begin(self.recorder(&mut world)?, to)).transpose()?;
        reporter.frame(&world);
        let mut run = Run { world, script, reporter, recording, last_frame };
        let ended = run.play_out(self.verifies, self.load.is_none(), || interrupt.has_come() || console.is_closed());

        // Whatever went wrong, keep as much of the run as there is.
        let Run { mut world, reporter, recording, .. } = run;
        let interrupted = interrupt.report(world.frame(), console);
        let status = |outcome: Result<()>| outcome.map_or_else(|failure| failure.report(console), |()| Status::Success);
        let differed = ended.as_ref().is_err_and(|failure| failure.status == Status::Failed);
        let ended = status(ended);
        let recorded = status(recording.map_or(Ok(()), Recording::finish));
        let saved = status(self.save.map_or(Ok(()), |to| save(&world, differed, &to, console)));
        Ok(reporter.finish(&mut world, first_frame).max(interrupted).max(ended).max(recorded).max(saved))
    }

    fn script(&self, world: &Simulation, console: &Console) -> Result<Script> {
        let Some(path) = self.matches.get_one::<PathBuf>("inputs") else { return Ok(Script::default()) };
        let script = Script::read(path, self.program, &world.players(), console)?;
        let (frame, all) = (world.frame(), script.lines().len());
        let past = all - script.after(frame).len();
        if past > 0 {
            let path = path.display();
            console
                .note(&format!("the snapshot is of frame {frame}, which is past {past} of the {all} lines of {path}"));
        }
        Ok(script)
    }

    fn recorder(&self, world: &mut Simulation) -> Result<Recorder> {
        if self.load.is_some() {
            Recorder::from_state(world).map_err(stop_failure)
        } else {
            Ok(Recorder::from_start(world))
        }
    }
}

fn save(world: &Simulation, differed: bool, to: &Destination, console: &Console) -> Result<()> {
    match world.save() {
        Ok(bytes) if !differed => to.write(&bytes).map(drop).map_err(Failure::cannot("write", &to.path)),
        _ => {
            console.note(&format!("{} was not written, since the last frame failed", to.path.display()));
            Ok(())
        }
    }
}

struct Run<'a> {
    world: Simulation,
    script: Script,
    reporter: Reporter<'a>,
    recording: Option<Recording>,
    last_frame: u64,
}

impl Run<'_> {
    fn play_out(&mut self, verifies: bool, is_fresh: bool, must_end: impl Fn() -> bool) -> Result<()> {
        let mut verifier = verifies.then(|| Verifier::new(&mut self.world, is_fresh)).transpose()?;
        while self.world.frame() < self.last_frame && !must_end() {
            let next_line = self.script.after(self.world.frame()).first().map(|line| line.frame);
            if next_line.or(self.world.next_busy_frame()).is_none() {
                break;
            }
            let (inputs, times) = (self.script.next_inputs(&self.world), self.reporter.times.as_mut());
            let advanced = if inputs.is_empty() {
                advance(&mut self.world, next_line.map_or(LAST_FRAME, |frame| frame - 1).min(self.last_frame), times)
            } else {
                FrameTimes::measure(times, || self.world.step(&inputs).map(|_| true))
            };
            self.reporter.frame(&self.world);
            self.record(&inputs)?;
            if let (true, Some(verifier)) = (advanced.map_err(stop_failure)?, &mut verifier) {
                verifier.check(&mut self.world, inputs)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, inputs: &[Input]) -> Result<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        // After a failed write, more bytes would turn a replay that is cut short into a damaged one.
        recording.record(&mut self.world, inputs).inspect_err(|_| self.recording = None)
    }
}
