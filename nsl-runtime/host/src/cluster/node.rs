//! The command `node`.

use std::fs;
use std::path::PathBuf;
use std::thread;

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::cluster::{Balance, Locality, Node, NodeId, NodeSettings, Policy, PrefixTable};
use nsl_runtime::raw::with_deep_stack;
use tracing::info;

use super::advertising;
use super::founding::{self, Annex};
use super::host::Host;
use super::nats::Nats;
use super::survey::Survey;
use crate::arguments::cluster::{CHECKPOINT_INTERVAL, DWELL, PATIENCE};
use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::interrupt::Interrupt;
use crate::login::options::logins;
use crate::report::Reporter;
use crate::secrets::random_bytes;
use crate::serve::{monitoring, options};
use crate::server::{line_limits, session_settings};
use crate::settings;
use crate::transport::{Address, Hub};

/// `module` is the world as WebAssembly, if the executable has that.
pub fn node(
    program: &'static Program,
    module: Option<&'static [u8]>,
    matches: &ArgMatches,
    console: &Console,
) -> Result<Status> {
    let logging = monitoring::logging(matches);
    let (limits, addresses) = (options::limits(matches, console), options::addresses(matches)?);
    let (advertised, prefixes) = (advertising::given(matches, &addresses)?, prefixes(matches)?);
    let expected = prefixes.iter().flat_map(PrefixTable::nodes).map(String::from).collect();
    let policies = policies(matches, prefixes)?;
    let authenticator = Box::new(logins(program, matches, addresses.iter().find(|it| !it.is_loopback()))?);
    let site = options::site(program, module, matches, &addresses, &authenticator)?;
    let mut options = settings::options(matches)?;
    if options.threads == 0 {
        options.threads = thread::available_parallelism().map_or(1, usize::from);
    }
    let monitor = monitoring::monitor(matches)?;

    let mut nats = Nats::connect(matches)?;
    nats.prepare_world(matches.get_one::<u32>("replicas").map(|&count| count.into()))?;
    let registry = founding::join(program, matches, &nats, console)?;
    let annex = Annex::of(registry.charter());
    let mut listeners = options::listeners(matches, &addresses, &limits, || annex.certificate().map(Some))?;
    listeners.site = site.map(|site| site.with_pass(annex.pass()).into_routes());
    let addresses = advertising::addresses(advertised, &listeners);
    let name = matches.get_one::<String>("name").cloned().unwrap_or_else(|| addresses[0].to_string());
    let survey = Survey::take(&nats, &registry)?;
    if survey.nodes().any(|other| other.name == name) {
        return Err(Failure::unusable(format!("the cluster has a node named `{name}` already; give another --name")));
    }
    advertising::check(&addresses, &listeners.addresses(), survey.nodes());

    let id = NodeId(u64::from_le_bytes(random_bytes()));
    let mut settings = NodeSettings::new(id, name.clone(), addresses.iter().map(Address::to_string).collect());
    let time = |name, usual| matches.get_one(name).copied().unwrap_or(usual);
    (settings.server, settings.options) = (session_settings(&limits, matches.get_flag("view-all")), options);
    (settings.patience, settings.dwell) = (time("move-after", PATIENCE), time("stay", DWELL));
    settings.checkpoint_interval = time("checkpoint-interval", CHECKPOINT_INTERVAL);
    settings.piece_bytes = nats.piece_bytes();
    nats.listen(Some(id))?;

    let (announcement, depth) = (options::announcement(&listeners), registry.charter().settings.limits.depth);
    let pages = listeners.pages();
    let hub = Hub::start(line_limits(&limits, &settings.server), Some(listeners))?;
    let node = Node::new(program, registry, settings, authenticator, policies)?;
    let mut reporter = Reporter::new(program, matches, console);
    reporter.log_fault = monitoring::fault_log(matches);
    let interrupt = Interrupt::watch();
    console.hide_progress();
    info!(name, world = nats.world(), "joined the cluster");
    if let Some(monitor) = &monitor {
        info!(address = %monitor.address(), "serving /metrics and /health");
    }
    pages.iter().for_each(|url| info!(url, "serving the game's page"));
    logging.flush();
    console.report(&announcement);
    let host = Host::new(program, node, nats, hub, monitor, reporter, expected);
    let status = with_deep_stack(depth, || host.run(|| interrupt.has_come() || console.is_closed()));
    info!(by_signal = interrupt.has_come(), "stopped");
    Ok(status)
}

fn prefixes(matches: &ArgMatches) -> Result<Option<PrefixTable>> {
    let Some(path) = matches.get_one::<PathBuf>("prefixes") else { return Ok(None) };
    let text = fs::read_to_string(path).map_err(Failure::cannot("read", path))?;
    text.parse().map(Some).map_err(Failure::cannot("use", path))
}

/// Relieving a node comes before pleasing its players.
fn policies(matches: &ArgMatches, prefixes: Option<PrefixTable>) -> Result<Vec<Box<dyn Policy>>> {
    let names = matches.get_many::<String>("policy").map_or(vec!["load"], |names| names.map(String::as_str).collect());
    let mut policies = Vec::<Box<dyn Policy>>::new();
    if names.contains(&"load") {
        policies.push(Box::new(Balance));
    }
    if let Some(table) = prefixes {
        policies.push(Box::new(Locality::Listed(table)));
    } else if names.contains(&"locality") {
        policies.push(Box::new(Locality::Measured));
    }
    if names.contains(&"explicit") && !policies.is_empty() {
        return Err(Failure::unusable(
            "--policy explicit moves regions only on command, so it takes no other policy and no --prefixes",
        ));
    }
    Ok(policies)
}
