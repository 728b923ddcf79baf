//! The command `play`.

mod lobby;
mod tab;

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use clap::ArgMatches;
use nsl_runtime::built_in::ClientJoined;
use nsl_runtime::net::ClientSettings;
use nsl_runtime::{Program, Record};
use tracing::level_filters::LevelFilter;

use self::lobby::{Faults, Lobby};
use crate::client::line_limits;
use crate::console::Console;
use crate::data::CHECKPOINT_INTERVAL;
use crate::failure::{Result, Status};
use crate::interrupt::Interrupt;
use crate::monitor::logging::Logging;
use crate::plan::Plan;
use crate::report::describe_fault;
use crate::secrets::random_bytes;
use crate::server::Setup;
use crate::transport::{Address, Gate, Hub, Listeners, News, Target};
use crate::web::LocalSite;
use crate::{Logins, ServerLimits, bot, serve};

const POLL: Duration = Duration::from_millis(20);

pub fn play(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let site = LocalSite::bind(matches)?;
    match matches.get_one::<String>("address") {
        Some(address) => visit(program, address.parse()?, site, matches, console),
        None => host(program, site, matches, console),
    }
}

fn visit(
    program: &'static Program,
    address: Address,
    site: LocalSite,
    matches: &ArgMatches,
    console: &Console,
) -> Result<Status> {
    let tokens = bot::tokens(matches, 1, &address, console)?;
    let pin = matches.get_one::<String>("pin").map(|text| text.parse()).transpose()?;
    let target = Arc::new(Target::new(address, pin)?);
    knock(&target)?;
    let interrupt = Interrupt::watch();
    let lobby = Lobby::new(program, matches, target, tokens, Faults::default()).open(site, console)?;
    while !interrupt.has_come() {
        lobby.check()?;
        thread::sleep(POLL);
    }
    Ok(Status::Success)
}

/// A wrong address or certificate is told in the terminal, before a browser opens.
fn knock(target: &Arc<Target>) -> Result<()> {
    let mut hub = Hub::start(line_limits(ClientSettings::default().silence), None)?;
    hub.dial(target);
    hub.flush();
    loop {
        match hub.receive().0.into_iter().next().map(|arrival| arrival.news) {
            Some(News::Failed(error)) => return Err(error.into()),
            Some(_) => return Ok(()),
            None => thread::sleep(POLL),
        }
    }
}

fn host(program: &'static Program, site: LocalSite, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let logging = Logging::start(LevelFilter::WARN, false);
    let mut plan = Plan::new(program, matches)?;
    plan.default_seed = u64::from_le_bytes(random_bytes());
    let mut limits = ServerLimits::default();
    limits.lag_frames = matches.get_one("history").copied().unwrap_or(limits.lag_frames);
    let listeners = Listeners::bind(&["127.0.0.1:0".parse()?], None, Gate::new(&limits))?;
    let address = listeners.addresses().remove(0);
    let knows_players = program.schema().classes.iter().any(|class| class.receives.contains(&ClientJoined::NUMBER));
    if !knows_players {
        console.note("no object receives `ClientJoined`, so every tab is shown the whole world, as with --view-all");
    }
    let setup = Setup {
        listeners,
        authenticator: Box::new(Logins::guests()),
        limits,
        view_all: matches.get_flag("view-all") || !knows_players,
        folder: None,
        checkpoint_interval: CHECKPOINT_INTERVAL,
        monitor: None,
    };
    let faults = Faults::default();
    let lobby = Lobby::new(program, matches, Arc::new(Target::new(address.clone(), None)?), Vec::new(), faults.clone());
    plan.carry_out(console, |plan, world, mut reporter| {
        reporter.on_fault = Some(Box::new(move |fault| faults.add(describe_fault(program, fault))));
        serve::host(plan, setup, world, reporter, &logging, console, || {
            let lobby = lobby.open(site, console)?;
            console.note(&format!("each tab is a player; bots and other clients can join at {address}"));
            Ok(lobby)
        })
    })
}
