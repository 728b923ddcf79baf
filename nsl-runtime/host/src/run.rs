//! The commands `run` and `verify`.

use clap::ArgMatches;
use nsl_runtime::raw::Simulation;
use nsl_runtime::{LAST_FRAME, Program, Stopped};

use crate::console::Console;
use crate::failure::{Result, Status};
use crate::interrupt::Interrupt;
use crate::plan::Plan;
use crate::profile;
use crate::recording::Recording;
use crate::report::{Reporter, stop_failure};
use crate::script::Script;
use crate::stats::FrameTimes;
use crate::verify::{self, Verifier};

pub fn run(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    carry_out(program, matches, false, console)
}

pub fn verify(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    carry_out(program, matches, true, console)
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

fn carry_out(program: &'static Program, matches: &ArgMatches, verifies: bool, console: &Console) -> Result<Status> {
    let mut plan = Plan::new(program, matches)?;
    let least_history = if verifies { verify::LONGEST_REWIND } else { 0 };
    plan.options.history = matches.get_one("history").copied().unwrap_or(0).max(least_history);
    let is_profiled = !verifies && matches.get_flag("profile");
    if is_profiled {
        profile::start();
    }
    plan.carry_out(console, |mut plan, mut world, mut reporter| {
        let script = plan.script(&world, console)?;
        let (interrupt, first_frame, last_frame) =
            (Interrupt::watch(), world.frame(), plan.last_frame(&world, console));
        let recording = plan.begin_recording(&mut world)?;
        reporter.frame(&world);
        let mut run = Run { world, script, reporter, recording, last_frame };
        let ended = run.play_out(verifies, plan.load.is_none(), || interrupt.has_come() || console.is_closed());

        let Run { mut world, reporter, recording, .. } = run;
        let interrupted = interrupt.report(world.frame(), console);
        let kept = plan.keep(ended, recording, &world, console);
        if is_profiled {
            profile::report(program, console);
        }
        Ok(reporter.finish(&mut world, first_frame).max(interrupted).max(kept))
    })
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
            Recording::extend(&mut self.recording, &mut self.world, &inputs)?;
            if let (true, Some(verifier)) = (advanced.map_err(stop_failure)?, &mut verifier) {
                verifier.check(&mut self.world, inputs)?;
            }
        }
        Ok(())
    }
}
