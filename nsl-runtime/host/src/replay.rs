//! The command `replay`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::persist::{LoadError, PlayError, Played, Player, Replay};
use nsl_runtime::raw::with_deep_stack;

use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::interrupt::Interrupt;
use crate::report::{Reporter, stop_failure};
use crate::settings;
use crate::stats::FrameTimes;

pub fn replay(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let path: &PathBuf = matches.get_one("file").expect("the file is required");
    let options = settings::options(matches)?;
    let bytes = fs::read(path).map_err(Failure::cannot("read", path))?;
    let replay = Replay::read(program, &bytes).map_err(Failure::cannot("replay", path))?;
    with_deep_stack(replay.settings().limits.depth, || {
        let mut reporter = Reporter::new(program, matches, console);
        let mut player = replay.play(options).map_err(|error| match error {
            PlayError::Unreadable(LoadError::Start(error)) => reporter.failed_start(error),
            error => failure(error, path, 0),
        })?;
        let (interrupt, first_frame) = (Interrupt::watch(), player.world().frame());
        let ended = play(&mut player, &mut reporter, || interrupt.has_come() || console.is_closed());
        let mut world = player.into_world();
        let frame = world.frame();
        let status = match ended {
            Ok(()) => interrupt.report(frame, console),
            Err(PlayError::Unreadable(LoadError::CutShort)) => {
                console.warning(&format!("{} is cut short; its last whole frame is {frame}", path.display()));
                Status::Success
            }
            Err(error) => failure(error, path, frame).report(console),
        };
        Ok(reporter.finish(&mut world, first_frame).max(status))
    })
}

fn play(
    player: &mut Player<'_>,
    reporter: &mut Reporter<'_>,
    must_end: impl Fn() -> bool,
) -> std::result::Result<(), PlayError> {
    loop {
        reporter.frame(player.world());
        let is_busy = player.world().next_busy_frame() == Some(player.world().frame() + 1);
        let times = reporter.times.as_mut().filter(|_| is_busy);
        if must_end() || FrameTimes::measure(times, || player.advance())? == Played::End {
            return Ok(());
        }
    }
}

fn failure(error: PlayError, path: &Path, frame: u64) -> Failure {
    match error {
        PlayError::Stopped(stopped) => stop_failure(stopped),
        PlayError::Diverged { .. } => Failure::new(Status::Failed, error.to_string()),
        _ => Failure::unusable(format!("cannot replay {} past frame {frame}: {error}", path.display())),
    }
}
