//! The command `serve`.

mod options;

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::raw::Simulation;

use crate::Logins;
use crate::console::Console;
use crate::failure::{Result, Status};
use crate::interrupt::Interrupt;
use crate::plan::Plan;
use crate::recording::Recording;
use crate::report::{Reporter, stop_failure};
use crate::script::Script;
use crate::server::{Service, Setup};
use crate::stats::FrameTimes;
use crate::transport::random_bytes;

pub fn serve(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let mut plan = Plan::new(program, matches)?;
    plan.default_seed = u64::from_le_bytes(random_bytes());
    let limits = options::limits(matches, console);
    let setup = Setup {
        listeners: options::listeners(matches, &limits)?,
        authenticator: Box::new(Logins::guests()),
        limits,
        view_all: matches.get_flag("view-all"),
        ticket_secret: random_bytes(),
    };
    plan.carry_out(console, |plan, world, reporter| host(plan, setup, world, reporter, console))
}

fn host(
    mut plan: Plan<'_>,
    setup: Setup,
    mut world: Simulation,
    mut reporter: Reporter<'_>,
    console: &Console,
) -> Result<Status> {
    let script = plan.script(&world, console)?;
    let (interrupt, first_frame, last_frame) = (Interrupt::watch(), world.frame(), plan.last_frame(&world, console));
    let recording = plan.begin_recording(&mut world)?;
    let announcement = options::announcement(&setup.listeners);
    let service = Service::start(world, setup)?;
    console.report(&announcement);
    reporter.frame(service.sessions.world());

    let mut host = Host { service, script, reporter, recording };
    let ended = host.play_out(|world| world.frame() >= last_frame || interrupt.has_come() || console.is_closed());
    let Host { mut service, reporter, recording, .. } = host;
    service.shut_down();
    let world = service.sessions.world_mut();
    // A signal is how a server is meant to end, so it does not show in the status.
    interrupt.report(world.frame(), console);
    let kept = plan.keep(ended, recording, world, console);
    Ok(reporter.finish(world, first_frame).max(kept))
}

struct Host<'a> {
    service: Service,
    script: Script,
    reporter: Reporter<'a>,
    recording: Option<Recording>,
}

impl Host<'_> {
    fn play_out(&mut self, must_end: impl Fn(&Simulation) -> bool) -> Result<()> {
        while !must_end(self.service.sessions.world()) {
            self.service.pace.wait();
            self.frame()?;
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let Host { service, script, reporter, recording } = self;
        script.next_inputs(service.sessions.world()).into_iter().for_each(|input| service.sessions.queue(input));
        let stepped = FrameTimes::measure(reporter.times.as_mut(), || {
            service.step().map_err(stop_failure)?;
            service.publish();
            Ok(())
        });
        reporter.frame(service.sessions.world());
        if recording.is_some() {
            let inputs = service.sessions.inputs().to_vec();
            Recording::extend(recording, service.sessions.world_mut(), &inputs)?;
        }
        stepped
    }
}
