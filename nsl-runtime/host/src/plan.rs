//! What `run`, `verify` and `serve` have in common: how a world begins, and what is kept of it.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use nsl_runtime::persist::{LoadError, Recorder, Snapshot};
use nsl_runtime::raw::{Options, Settings, Simulation, with_deep_stack};
use nsl_runtime::{LAST_FRAME, Program};

use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::files::Destination;
use crate::recording::Recording;
use crate::report::{Reporter, stop_failure};
use crate::script::Script;
use crate::settings;

/// What the command line asks for.
pub struct Plan<'a> {
    program: &'static Program,
    matches: &'a ArgMatches,
    pub options: Options,
    pub default_seed: u64,
    pub load: Option<&'a Path>,
    /// Whether the world comes from a data folder.
    pub is_restored: bool,
    /// Whether the last frame must not be saved, although it ran to its end.
    pub is_last_frame_void: bool,
    save: Option<Destination>,
    record: Option<Destination>,
}

impl<'a> Plan<'a> {
    pub fn new(program: &'static Program, matches: &'a ArgMatches) -> Result<Plan<'a>> {
        let path = |name| matches.try_get_one::<PathBuf>(name).ok().flatten().map(PathBuf::as_path);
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
        let options = settings::options(matches)?;
        Ok(Plan {
            program,
            matches,
            options,
            default_seed: 0,
            load: path("load"),
            is_restored: false,
            is_last_frame_void: false,
            save,
            record,
        })
    }

    /// Starts or loads the world, and hands it to `work` on a stack that is deep enough for it.
    pub fn carry_out(
        self,
        console: &Console,
        work: impl FnOnce(Plan<'a>, Simulation, Reporter<'_>) -> Result<Status> + Send,
    ) -> Result<Status> {
        let Plan { program, matches, options, .. } = self;
        let reporter = Reporter::new(program, matches, console);
        let Some(path) = self.load else {
            let mut defaults = Settings::default();
            defaults.seed = self.default_seed;
            let settings = settings::settings(program, matches, defaults)?;
            return with_deep_stack(settings.limits.depth, || {
                let world =
                    Simulation::start(program, settings, options).map_err(|error| reporter.failed_start(error))?;
                work(self, world, reporter)
            });
        };
        let bytes = fs::read(path).map_err(Failure::cannot("read", path))?;
        let snapshot = Snapshot::read(program, &bytes).map_err(Failure::cannot("load", path))?;
        settings::check_unchanged(program, matches, snapshot.settings(), &format!("the snapshot {}", path.display()))?;
        with_deep_stack(snapshot.settings().limits.depth, || {
            let world = snapshot.load(options).map_err(|error| match error {
                LoadError::Start(error) => reporter.failed_start(error),
                error => Failure::cannot("load", path)(error),
            })?;
            work(self, world, reporter)
        })
    }

    /// The files that it is to write.
    #[cfg(feature = "net")]
    pub fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.save.iter().chain(&self.record)
    }

    pub fn script(&self, world: &Simulation, console: &Console) -> Result<Script> {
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

    /// The frame at which `--frames` ends the command.
    pub fn last_frame(&self, world: &Simulation, console: &Console) -> u64 {
        let Some(&frames) = self.matches.get_one::<u64>("frames") else { return LAST_FRAME };
        let last_frame = world.frame().saturating_add(frames).min(LAST_FRAME);
        console.set_last_frame(last_frame);
        last_frame
    }

    pub fn begin_recording(&mut self, world: &mut Simulation) -> Result<Option<Recording>> {
        let Some(destination) = self.record.take() else { return Ok(None) };
        let recorder = match self.load.is_some() || self.is_restored {
            true => Recorder::from_state(world).map_err(stop_failure)?,
            false => Recorder::from_start(world),
        };
        Recording::begin(recorder, destination).map(Some)
    }

    /// Reports how the run `ended` and, whatever went wrong, keeps as much of it as there is.
    pub fn keep(
        self,
        ended: Result<()>,
        recording: Option<Recording>,
        world: &Simulation,
        console: &Console,
    ) -> Status {
        let status = |outcome: Result<()>| outcome.map_or_else(|failure| failure.report(console), |()| Status::Success);
        let is_void = self.is_last_frame_void || ended.as_ref().is_err_and(|failure| failure.status == Status::Failed);
        let ended = status(ended);
        let recorded = status(recording.map_or(Ok(()), Recording::finish));
        let saved = status(self.save.map_or(Ok(()), |to| save(world, is_void, &to, console)));
        ended.max(recorded).max(saved)
    }
}

fn save(world: &Simulation, is_void: bool, to: &Destination, console: &Console) -> Result<()> {
    match world.save() {
        Ok(bytes) if !is_void => to.write(&bytes).map(drop).map_err(Failure::cannot("write", &to.path)),
        _ => {
            console.note(&format!("{} was not written, since the last frame failed", to.path.display()));
            Ok(())
        }
    }
}
