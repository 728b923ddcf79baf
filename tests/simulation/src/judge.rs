//! Remembers every frame of the server, and compares what clients confirm with it.

use std::collections::{BTreeMap, BTreeSet};

use nsl_runtime::inspect::Object;
use nsl_runtime::net::{Audit, Server, Stage};
use nsl_runtime::raw::{Input, difference_between};
use nsl_runtime::schema::ClassKind;
use nsl_runtime::{Client, OutputKind, Parcel, Ref, Str};

use crate::Peer;

/// By running object. Those that are sent to one player come under `null`.
type Events = BTreeMap<Ref, Vec<Parcel>>;

/// The end of one frame on the server.
#[derive(Default)]
struct Truth {
    /// The ordinary ones by region, and their events. One that has just left a region is in both.
    objects: BTreeMap<Str, BTreeMap<Ref, Object>>,
    events: Events,
    players: BTreeMap<String, Outlook>,
}

#[derive(Default)]
struct Outlook {
    view: BTreeSet<Ref>,
    private_events: Vec<Parcel>,
    /// Whether the host changed its view as the frame began, which a script never does.
    was_commanded: bool,
}

#[derive(Default)]
pub(crate) struct Judge {
    frames: BTreeMap<u64, Truth>,
    /// By name and by the frame in which the session began.
    applied: BTreeMap<String, BTreeMap<u64, Vec<(Ref, Parcel)>>>,
    /// By name, the frame of the last of those.
    last_applied: BTreeMap<String, u64>,
}

fn name_of(who: &Client) -> String {
    who.name().unwrap_or_default().into()
}

impl Judge {
    pub fn note_inputs(&mut self, server: &Server) {
        for input in server.inputs() {
            match input {
                Input::Join(who) => {
                    self.applied.entry(name_of(who)).or_default().insert(server.world().frame(), Vec::new());
                }
                Input::Submit { who, to, input } => {
                    let session = self.applied.get_mut(&name_of(who)).and_then(BTreeMap::last_entry);
                    session.expect("an input comes after a join").get_mut().push((*to, input.clone()));
                    self.last_applied.insert(name_of(who), server.world().frame());
                }
                _ => {}
            }
        }
    }

    pub fn note_frame(&mut self, server: &Server) {
        let (world, mut truth) = (server.world(), Truth::default());
        let classes = world.program().schema().classes;
        let is_ordinary = |id: &Ref| classes[id.class() as usize].kind == ClassKind::Ordinary;
        let ordinary = Vec::from_iter(world.objects().into_iter().filter(is_ordinary));
        for region in world.region_names() {
            let objects = ordinary.iter().filter_map(|&id| Some((id, world.inspect_in(region, id)?)));
            truth.objects.insert(region.clone(), objects.collect());
        }
        for who in world.players() {
            let objects = world.whereabouts(&who).and_then(|region| truth.objects.get(&region));
            let living = objects.into_iter().flatten().filter(|(_, object)| !object.ended).map(|(&id, _)| id);
            let view = living.filter(|&id| server.settings().view_all || world.sees(&who, id)).collect();
            let was_commanded =
                server.inputs().iter().any(|input| matches!(input, Input::Command(it, _) if *it == who));
            truth.players.insert(name_of(&who), Outlook { view, was_commanded, private_events: Vec::new() });
        }
        for output in world.outputs() {
            let OutputKind::Event(event) = &output.kind else { continue };
            let list = match &output.to {
                Some(who) => Some(&mut truth.players.entry(name_of(who)).or_default().private_events),
                None => is_ordinary(&output.by).then(|| truth.events.entry(output.by).or_default()),
            };
            list.into_iter().for_each(|list| list.push(event.clone()));
        }
        self.frames.insert(world.frame(), truth);
    }

    /// Checks a frame that a client confirmed in its last update.
    pub fn check_frame(&self, peer: &Peer, audit: &Audit) {
        let (Audit { frame, region, objects, .. }, name) = (audit, &peer.name);
        let truth = &self.frames[frame];
        for ours in objects {
            let (id, class) = (ours.id, ours.class);
            let Some(theirs) = truth.objects[region].get(&id) else {
                panic!("in frame {frame}, {name} holds {class}{id}, which is no ordinary object of the server")
            };
            if ours != theirs {
                let difference = difference_between(ours, theirs).expect("the objects are not equal");
                panic!("in frame {frame}, {name} is unlike the server: {difference}");
            }
            // A client runs an object in the frame in which it leaves the view, and so makes its children.
            let may_hold = self.sees(name, *frame, id) || self.sees(name, frame - 1, id) || id.birth_frame() == *frame;
            assert!(may_hold, "in frame {frame}, {name} holds {class}{id}, which is outside its view");
        }
        self.check_events(peer, *frame);
    }

    fn check_events(&self, peer: &Peer, frame: u64) {
        let (name, truth, mut confirmed) = (&peer.name, &self.frames[&frame], Events::new());
        for report in peer.client.events().iter().filter(|it| it.stage == Stage::Confirmed && it.frame == frame) {
            confirmed.entry(report.by).or_default().push(report.event.clone());
        }
        // A player gets the frame in which it is kicked.
        let gone = Outlook::default();
        let outlook = truth.players.get(name).unwrap_or(&gone);
        let is_due = |by: Ref| match self.sees(name, frame - 1, by) {
            _ if outlook.was_commanded => confirmed.contains_key(&by),
            is_seen => is_seen && (!peer.is_arriving || confirmed.contains_key(&by)),
        };
        let mut due: Events = truth.events.clone().into_iter().filter(|&(by, _)| is_due(by)).collect();
        if !outlook.private_events.is_empty() {
            due.insert(Ref::NULL, outlook.private_events.clone());
        }
        assert_eq!(confirmed, due, "in frame {frame}, the events of {name} are not the server's");
    }

    /// Whether a client held all of its view in the last frame that it confirmed.
    pub fn holds_its_view(&self, peer: &Peer) -> bool {
        peer.last_audit.as_ref().is_some_and(|Audit { frame, objects, .. }| {
            let mut view = self.frames[frame].players.get(&peer.name).into_iter().flat_map(|outlook| &outlook.view);
            view.all(|id| objects.binary_search_by_key(id, |object| object.id).is_ok())
        })
    }

    /// Checks that each session's inputs were applied once and in order, as far as they were. Says whether all of the
    /// present session's have been, and the client knows it.
    pub fn check_inputs(&self, peer: &Peer) -> bool {
        let mut is_complete = self.last_applied.get(&peer.name) <= Some(&peer.client.confirmed_frame());
        for (session, submitted) in &peer.submitted {
            let applied = &self.applied[&peer.name][session];
            assert!(submitted.starts_with(applied), "{} submitted {submitted:?}, not {applied:?}", peer.name);
            is_complete &= peer.client.joined_frame() != Some(*session) || applied.len() == submitted.len();
        }
        is_complete
    }

    fn sees(&self, name: &str, frame: u64, id: Ref) -> bool {
        self.frames.get(&frame).and_then(|truth| truth.players.get(name)).is_some_and(|it| it.view.contains(&id))
    }
}
