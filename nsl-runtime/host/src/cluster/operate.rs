//! The command `cluster`.

use std::path::Path;
use std::time::{Duration, Instant};

use clap::ArgMatches;
use nsl_runtime::Program;
use nsl_runtime::cluster::{self, Export, Order, Registry};

use super::nats::Nats;
use super::survey::{Survey, unknown};
use crate::arguments::cluster::TIMEOUT;
use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::files::Destination;
use crate::settings;

/// An order may be lost, or reach a node that has just given the region up. So it is repeated until it has had effect.
const REMINDER: Duration = Duration::from_millis(500);

enum Action<'a> {
    Status,
    Move { region: &'a str, node: &'a str },
    Drain { node: &'a str },
    Export { region: &'a str, to: Destination },
    Remove,
}

pub fn cluster(program: &'static Program, matches: &ArgMatches, console: &Console) -> Result<Status> {
    let action = action(matches)?;
    let mut nats = Nats::connect(matches)?;
    let registry = if nats.find_world()? { cluster::open(&mut nats.blocking_store())? } else { None };
    let registry = match (registry, &action) {
        (Some(registry), _) => registry,
        (None, Action::Remove) => return remove(&nats, console),
        (None, _) => return Err(missing(&nats)),
    };
    let deadline = Instant::now() + matches.get_one("timeout").copied().unwrap_or(TIMEOUT);
    let survey = || Survey::take(&nats, &registry);
    match action {
        Action::Status => survey()?.print(matches.get_one::<String>("format").is_some_and(|it| it == "json"), console),
        Action::Move { region, node } => {
            move_region(find(&registry, region)?, node, survey()?, deadline)?;
            console.report(&format!("{region:?} runs on {node}\n"));
        }
        Action::Drain { node } => {
            let is_draining = !matches.get_flag("undo");
            drain(node, is_draining, survey()?, deadline)?;
            console.report(&format!("{node} {}\n", if is_draining { "is drained" } else { "takes regions again" }));
        }
        Action::Export { region, to } => {
            let (region, options) = (find(&registry, region)?, settings::options(matches)?);
            let Export { recording, first_frame, world, owners, .. } =
                cluster::export(&mut nats.blocking_store(), program, &registry, region, options)?;
            to.write(&recording).map_err(Failure::cannot("write", &to.path))?;
            let (last_frame, plural) = (world.frame(), if owners == 1 { "" } else { "s" });
            console.report(&format!("frames {first_frame} to {last_frame}, run by {owners} owner{plural}\n"));
        }
        Action::Remove => {
            return match survey()?.nodes().next() {
                Some(node) => {
                    Err(Failure::unusable(format!("{} runs this world; stop all its nodes first", node.name)))
                }
                None => remove(&nats, console),
            };
        }
    }
    Ok(Status::Success)
}

fn missing(nats: &Nats) -> Failure {
    Failure::unusable(format!("this NATS has no world `{}`; `node` founds one", nats.world()))
}

fn remove(nats: &Nats, console: &Console) -> Result<Status> {
    if nats.remove_world()? == 0 {
        return Err(missing(nats));
    }
    console.report(&format!("removed the world `{}`\n", nats.world()));
    Ok(Status::Success)
}

fn action(matches: &ArgMatches) -> Result<Action<'_>> {
    let name = matches.get_one::<String>("action").expect("it is required").as_str();
    for (flag, action) in [("undo", "drain"), ("yes", "remove")] {
        if matches.get_flag(flag) && name != action {
            return Err(Failure::unusable(format!("--{flag} is for `cluster {action}`")));
        }
    }
    let operands = Vec::from_iter(matches.get_many::<String>("operands").into_iter().flatten().map(String::as_str));
    let wanted = match (name, &operands[..]) {
        ("status", []) => return Ok(Action::Status),
        ("move", &[region, node]) => return Ok(Action::Move { region, node }),
        ("drain", &[node]) => return Ok(Action::Drain { node }),
        ("export", &[region, path]) => {
            let to = Destination::check(Path::new(path)).map_err(Failure::cannot("write", Path::new(path)))?;
            return Ok(Action::Export { region, to });
        }
        ("remove", []) if matches.get_flag("yes") => return Ok(Action::Remove),
        ("remove", []) => "--yes, since it deletes the whole world for good",
        ("move", _) => "REGION NODE",
        ("drain", _) => "NODE",
        ("export", _) => "REGION FILE.nslr",
        _ => "only options",
    };
    Err(Failure::unusable(format!("`cluster {name}` takes {wanted}")))
}

fn find(registry: &Registry, region: &str) -> Result<u32> {
    let names = registry.places().map(|place| place.name.as_str());
    registry.find(region).map(|place| place.number).ok_or_else(|| unknown("region", region, names))
}

fn move_region(region: u32, node: &str, mut survey: Survey<'_>, deadline: Instant) -> Result<()> {
    let to = survey.find(node)?.id;
    while Instant::now() < deadline {
        match (survey.node(to), survey.owner(region)) {
            (_, Some((owner, _))) if owner.id == to => return Ok(()),
            (None, _) => return Err(Failure::unusable(format!("{node} has gone"))),
            (Some(heir), _) if heir.is_draining => {
                return Err(Failure::unusable(format!(
                    "{node} is draining; `cluster drain --undo` lets it take regions"
                )));
            }
            (_, Some((owner, _))) => survey.order(Some(owner.id), Order::Move { region, to }),
            (_, None) => {}
        }
        if survey.listen(REMINDER, |survey| survey.owner(region).is_some_and(|(owner, _)| owner.id == to)) {
            return Ok(());
        }
    }
    Err(Failure::unusable(format!("the region has not reached {node} in time, but may yet; see the nodes' logs")))
}

fn drain(name: &str, is_draining: bool, mut survey: Survey<'_>, deadline: Instant) -> Result<()> {
    let node = survey.find(name)?;
    let (id, regions) = (node.id, Vec::from_iter(node.regions.iter().map(|region| region.number)));
    if is_draining && !regions.is_empty() && survey.nodes().all(|other| other.id == id || other.is_draining) {
        return Err(Failure::unusable(format!("no other node could take the regions of {name}")));
    }
    let is_done = |survey: &Survey<'_>| {
        let has_none = survey.node(id).is_none_or(|node| node.regions.is_empty() && node.preparing.is_empty());
        let have_arrived = has_none && regions.iter().all(|&region| survey.owner(region).is_some());
        survey.node(id).is_none_or(|node| node.is_draining == is_draining) && (have_arrived || !is_draining)
    };
    while Instant::now() < deadline {
        survey.order(Some(id), Order::Drain { is_draining });
        if survey.listen(REMINDER, is_done) {
            return Ok(());
        }
    }
    Err(Failure::unusable(format!("{name} has not finished in time, but goes on; see the nodes' logs")))
}
