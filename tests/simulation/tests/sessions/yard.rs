//! Sets the yard up, and reads it.

use nsl_runtime::inspect::Value;
use nsl_runtime::net::{self, ClientSettings, Notice, Reason, ServerSettings};
use nsl_runtime::raw::{Command, Input, Options, ParamValue, Settings, Simulation};
use nsl_runtime::{Client, Parcel, Record, Ref, Script};
pub use nsl_simulation::yard::*;
use nsl_simulation::{Peer, Stage, Weather};

/// An input as a player builds it, without a sender.
macro_rules! input {
    ($name:ident $(, $field:ident: $value:expr)*) => {
        nsl_runtime::Parcel::new($crate::yard::$name { $($field: $value,)* sender: nsl_runtime::Client::NULL })
    };
}
pub(crate) use input;

pub const OWN_PAWN_ONLY: (&str, ParamValue) = ("SEES_ALL", ParamValue::Bool(false));
pub const RESTLESS: (&str, ParamValue) = ("RESTLESS", ParamValue::Bool(true));

pub fn stones(count: i64) -> (&'static str, ParamValue) {
    ("STONES", count.into())
}

pub fn world(params: &[(&str, ParamValue)]) -> Simulation {
    seeded_world(0, params)
}

pub fn seeded_world(seed: u64, params: &[(&str, ParamValue)]) -> Simulation {
    let (mut settings, mut options) = (Settings::default(), Options::default());
    (settings.seed, options.threads) = (seed, 1);
    settings.params = params.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
    Simulation::start(Yard::PROGRAM, settings, options).unwrap()
}

pub fn stage(params: &[(&str, ParamValue)], change: impl FnOnce(&mut ServerSettings)) -> Stage {
    let mut settings = ServerSettings::default();
    change(&mut settings);
    Stage::new(world(params), settings, 1)
}

pub fn plain_stage() -> Stage {
    stage(&[], |_| {})
}

pub fn peer(name: &str, weather: Weather, change: impl FnOnce(&mut ClientSettings)) -> Peer {
    let mut settings = ClientSettings::default();
    settings.audit = true;
    change(&mut settings);
    Peer::new(Yard::PROGRAM, name, settings, weather)
}

/// Adds a peer, and runs until its clock is steady.
pub fn admit(stage: &mut Stage, peer: Peer) -> usize {
    let place = stage.add(peer);
    stage.run_frames(90);
    place
}

pub fn join(stage: &mut Stage, name: &str, round_trip_ms: u64) -> usize {
    admit(stage, peer(name, Weather::round_trip(round_trip_ms), |_| {}))
}

pub fn submit(stage: &mut Stage, peer: usize, input: Parcel) {
    stage.peers[peer].submit(Ref::NULL, input).unwrap();
}

pub fn command(stage: &mut Stage, name: &str, command: Command) {
    stage.server.queue(Input::Command(Client::named(name), command));
}

/// Hands the server bytes as if a peer had sent them.
pub fn forge(stage: &mut Stage, peer: usize, bytes: &[u8]) {
    stage.server.receive(stage.peers[peer].connection.unwrap(), bytes, stage.now);
}

pub fn shown(stage: &Stage, peer: usize) -> &Simulation {
    stage.peers[peer].client.world().unwrap()
}

pub fn all(world: &Simulation, class: &str) -> Vec<Ref> {
    let classes = world.program().schema().classes;
    world.objects().into_iter().filter(|id| classes[usize::from(id.class())].name == class).collect()
}

pub fn pawn(stage: &Stage, name: &str) -> Ref {
    let world = stage.server.world();
    let controls = world.controls(&Client::named(name));
    controls.into_iter().find(|&id| world.inspect(id).unwrap().class == "Pawn").unwrap()
}

pub fn field(world: &Simulation, id: Ref, name: &str) -> Value {
    world.inspect(id).unwrap().fields.into_iter().find(|&(field, _)| field == name).unwrap().1
}

/// A field of a player's pawn on the server, as NSL prints it.
pub fn on_server(stage: &Stage, player: &str, name: &str) -> String {
    field(stage.server.world(), pawn(stage, player), name).to_string()
}

/// What a peer's host has been told of events of one type.
pub fn told<Event: Record>(stage: &Stage, peer: usize) -> Vec<net::Stage> {
    let reports = stage.peers[peer].events.iter().filter(|report| report.event.get::<Event>().is_some());
    reports.map(|report| report.stage).collect()
}

/// The connections that the server has ended.
pub fn goodbyes(stage: &Stage) -> Vec<(&str, Reason)> {
    let closed = stage.notices.iter().filter_map(|notice| match notice {
        Notice::Closed { who, reason, .. } => Some((who.name().unwrap_or_default(), reason.reason)),
        _ => None,
    });
    closed.collect()
}
