//! Where two recordings differ. Their hashes give the frame, with no need to run them.

use nsl_runtime::debug::{self, Whereabouts};
use nsl_runtime::raw::{Difference, Simulation, difference_between};
use nsl_runtime::{Client, Ref};
use serde_json::{Value as Json, json};

use super::phrase::{class_name, link};
use super::{Debugger, lock};

const MOST_LISTED: usize = 50;

pub fn first_frame(debugger: &Debugger) -> Option<u64> {
    let [left, right] = &debugger.recordings[..] else { return None };
    left.tape.first_difference(&right.tape)
}

/// One object that differs, or with `null`, the players.
struct Finding {
    object: Ref,
    place: String,
    /// What the first and the second recording have there.
    sides: [String; 2],
}

/// How two worlds differ in one frame.
pub struct Comparison {
    /// In object order.
    pub differing: Vec<Ref>,
    findings: Vec<Finding>,
}

impl Comparison {
    pub fn new(left: &mut Simulation, right: &mut Simulation) -> Comparison {
        let differing = debug::differing(left, right);
        let mut findings = Vec::from_iter(differing.iter().take(MOST_LISTED).map(|&id| in_object(left, right, id)));
        if differing.is_empty() && left.hash() != right.hash() {
            findings.push(in_players(left, right));
        }
        Comparison { differing, findings }
    }

    pub fn describe(&self, world: &Simulation) -> Json {
        let findings = self.findings.iter().map(|Finding { object, place, sides }| {
            json!({
                "object": (!object.is_null()).then(|| link(world.program(), *object)),
                "place": place,
                "path": place.strip_prefix("field `").and_then(|path| path.strip_suffix('`')),
                "sides": sides,
            })
        });
        json!({ "count": self.differing.len(), "findings": Vec::from_iter(findings) })
    }
}

fn in_object(left: &Simulation, right: &Simulation, object: Ref) -> Finding {
    let copies = debug::inspect(left, object).zip(debug::inspect(right, object));
    if let Some(Difference { place, left, right, .. }) =
        copies.and_then(|(left, right)| difference_between(&left, &right))
    {
        return Finding { object, place, sides: [left, right] };
    }
    let sides = [left, right].map(|world| match debug::whereabouts(world, object) {
        Whereabouts::In(region) | Whereabouts::EndedIn(region) | Whereabouts::Abroad(region) => {
            format!("in {:?}", &*region)
        }
        Whereabouts::BoundFor(region) => format!("on its way to {:?}", &*region),
        Whereabouts::Nowhere => "not there".into(),
    });
    Finding { object, place: "where it is".into(), sides }
}

fn in_players(left: &Simulation, right: &Simulation) -> Finding {
    let name = |who: &Client| format!("{:?}", who.name().unwrap_or_default());
    let found = |place: String, show: &dyn Fn(&Simulation) -> String| {
        let sides = [left, right].map(show);
        (sides[0] != sides[1]).then_some(Finding { object: Ref::NULL, place, sides })
    };
    let of_player = |who: &Client| {
        let seen = |id: Ref| {
            let place = format!("whether {} sees {}{id}", name(who), class_name(left.program(), id));
            found(place, &|world| world.sees(who, id).to_string())
        };
        found(format!("what {} controls", name(who)), &|world| format!("{:?}", world.controls(who)))
            .or_else(|| left.objects().into_iter().find(|&id| left.sees(who, id) != right.sees(who, id)).and_then(seen))
            .or_else(|| {
                found(format!("how many inputs {} has sent", name(who)), &|world| {
                    debug::inputs_of(world, who).to_string()
                })
            })
    };
    let names = |world: &Simulation| format!("[{}]", Vec::from_iter(world.players().iter().map(name)).join(", "));
    found("who has joined".into(), &names).or_else(|| left.players().iter().find_map(of_player)).unwrap_or_else(|| {
        let place = "when the players joined, or what is on its way between regions".into();
        Finding { object: Ref::NULL, place, sides: ["one thing".into(), "another".into()] }
    })
}

/// The outcome in one line, once the first passes have got far enough.
pub fn verdict(debugger: &Debugger) -> Option<String> {
    let [left, right] = &debugger.recordings[..] else { return None };
    let Some(frame) = first_frame(debugger) else {
        let first = left.tape.first_frame().max(right.tape.first_frame());
        let last = left.tape.last_frame().min(right.tape.last_frame());
        return Some(match first <= last {
            true => format!("the recordings have the same state in every frame that both have, {first} to {last}"),
            false => "the recordings have no frame in common".into(),
        });
    };
    let opening = format!("the recordings first differ in frame {frame}");
    if let Some(behind) = debugger.recordings.iter().find(|recording| recording.reached() < frame) {
        let is_out_of_reach = behind.index().is_complete && behind.reached() < frame;
        return is_out_of_reach.then(|| format!("{opening}, but {} does not play that far", behind.name));
    }
    let [ours, theirs] = &mut *lock(&debugger.viewers);
    let (Ok(ours), Ok(theirs)) = (ours.seek(left, frame), theirs.seek(right, frame)) else { return Some(opening) };
    Some(match Comparison::new(ours, theirs).findings.first() {
        None => format!("{opening}, but they come out the same when they are played again"),
        Some(Finding { object, place, sides: [left, right] }) => {
            let subject = if object.is_null() {
                String::new()
            } else {
                format!("{}{object}, ", class_name(ours.program(), *object))
            };
            format!("{opening}: {subject}{place}: {left} against {right}")
        }
    })
}
