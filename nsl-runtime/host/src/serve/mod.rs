//! The command `serve`.

mod data;
pub mod monitoring;
pub mod options;

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::raw::{Simulation, with_deep_stack};
use tracing::info;

use crate::Certificate;
use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::interrupt::Interrupt;
use crate::login::options::logins;
use crate::monitor::logging::Logging;
use crate::plan::Plan;
use crate::recording::Recording;
use crate::report::{Reporter, stop_failure};
use crate::script::Script;
use crate::secrets::random_bytes;
use crate::server::{Halt, Service, Setup};
use crate::stats::FrameTimes;
use crate::web::PublicSite;

/// `module` is the world as WebAssembly, if the executable has that.
pub fn serve(
    program: &'static Program,
    module: Option<&'static [u8]>,
    matches: &ArgMatches,
    console: &Console,
) -> Result<Status> {
    let logging = monitoring::logging(matches);
    let mut plan = Plan::new(program, matches)?;
    plan.default_seed = u64::from_le_bytes(random_bytes());
    let folder = data::open(matches, &plan)?;
    let restored = folder.as_ref().map_or(Ok(None), |folder| data::restore(program, matches, &plan, folder))?;
    let limits = options::limits(matches, console);
    let addresses = options::addresses(matches)?;
    let authenticator = Box::new(logins(program, matches, addresses.iter().find(|it| !it.is_loopback()))?);
    let site = options::site(program, module, matches, &addresses, &authenticator)?;
    let monitor = monitoring::monitor(matches)?;
    // So that clients which pinned it can come back after a restart.
    let kept = || Ok(folder.as_ref().map(|folder| Certificate::kept_in(folder.path())).transpose()?);
    let mut listeners = options::listeners(matches, &addresses, &limits, kept)?;
    listeners.site = site.map(PublicSite::into_routes);
    let pages = listeners.pages();
    let announcement = options::announcement(&listeners);
    let setup = Setup {
        authenticator,
        listeners,
        limits,
        view_all: matches.get_flag("view-all"),
        folder,
        checkpoint_interval: data::checkpoint_interval(matches),
        monitor,
    };
    plan.is_restored = restored.is_some();
    let work = |plan, world, mut reporter: Reporter<'_>| {
        reporter.log_fault = monitoring::fault_log(matches);
        host(plan, setup, world, reporter, &logging, console, || {
            console.report(&announcement);
            pages.iter().for_each(|url| info!(url, "serving the game's page"));
            Ok(())
        })
    };
    let Some(world) = restored else { return plan.carry_out(console, work) };
    with_deep_stack(world.settings().limits.depth, || work(plan, world, Reporter::new(program, matches, console)))
}

/// Serves a world to its end. `announce` is called once clients can join, and what it gives is kept until then.
pub fn host<T>(
    mut plan: Plan<'_>,
    setup: Setup,
    mut world: Simulation,
    mut reporter: Reporter<'_>,
    logging: &Logging,
    console: &Console,
    announce: impl FnOnce() -> Result<T>,
) -> Result<Status> {
    let script = plan.script(&world, console)?;
    let (interrupt, first_frame, last_frame) = (Interrupt::watch(), world.frame(), plan.last_frame(&world, console));
    let recording = plan.begin_recording(&mut world)?;
    let mut service = Service::start(world, setup)?;
    script.by_player().keys().for_each(|who| service.sessions.adopt(who));
    console.hide_progress();
    let _announced = announce()?;
    if let Some(monitor) = &service.monitor {
        info!(address = %monitor.address(), "serving /metrics and /health");
    }
    // What a restored world's last frame put out was shown when it first ran.
    if !plan.is_restored {
        reporter.frame(service.sessions.world());
        service.clear_players(|who| script.lines().iter().any(|line| line.who == *who));
    }

    let mut host = Host { service, script, reporter, recording };
    let ended = host.play_out(|world| world.frame() >= last_frame || interrupt.has_come() || console.is_closed());
    let Host { mut service, mut reporter, recording, .. } = host;
    if service.is_ahead_of_log() {
        (plan.is_last_frame_void, reporter.shows_hash) = (true, false);
    }
    service.shut_down();
    let closed = service.close_folder().map_err(Failure::from);
    let world = service.sessions.world_mut();
    // A signal is how a server is meant to end, so it does not show in the status.
    info!(frame = world.frame(), by_signal = interrupt.has_come(), "stopped");
    logging.flush();
    let kept = plan.keep(ended.and(closed), recording, world, console);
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
            service.step().map_err(|halt| match halt {
                Halt::Stopped(stopped) => stop_failure(stopped),
                Halt::Unlogged(error) => Failure::unusable(format!(
                    "{error}\nThe server stops, with every frame that a client saw confirmed."
                )),
            })?;
            service.publish();
            Ok(())
        });
        // A frame that is not in the log will run again, and perhaps differently.
        if stepped.as_ref().is_err_and(|failure: &Failure| failure.status == Status::Unusable) {
            return stepped;
        }
        reporter.frame(service.sessions.world());
        if recording.is_some() {
            let inputs = service.sessions.inputs().to_vec();
            Recording::extend(recording, service.sessions.world_mut(), &inputs)?;
        }
        stepped
    }
}
