//! One frame, as the page shows it.

use std::time::Duration;

use nsl_runtime::debug::{self, Holding, Shadow, Whereabouts};
use nsl_runtime::inspect::Object;
use nsl_runtime::raw::Simulation;
use nsl_runtime::{Client, OutputKind, Program, Ref, Stopped, Str, scene};
use serde_json::{Value as Json, json};

use super::comparison::Comparison;
use super::cursor::Cursor;
use super::inspector::{self, Inspector, Versions};
use super::phrase::{Phrase, link};
use super::question::{Answer, Question, Refusal};
use super::recording::Recording;
use super::search::Query;
use super::{Debugger, lock};
use crate::http::Response;

/// Frames that can be stepped back without a seek.
const HISTORY: usize = 16;
/// While the user drags, a frame that takes longer than this gives way to a keyframe.
const DRAGGING_PATIENCE: Duration = Duration::from_millis(80);
const LISTED_OBJECTS: usize = 100;

/// The flags of an object in a scene. The two lowest bits are its [`Holding`], counted from 1.
const DIFFERS: u8 = 4;

#[derive(Default)]
pub struct Viewer {
    cursor: Option<Cursor>,
    /// A world of its own, since a shadow cannot follow one that is rewound.
    shadowed: Option<Cursor>,
    shadow: Option<(String, Shadow)>,
}

/// What one client has, in object order.
struct Holdings(Vec<(Ref, Holding)>);

impl Holdings {
    fn of(&self, id: Ref) -> Option<Holding> {
        self.0.binary_search_by_key(&id, |&(id, _)| id).ok().map(|place| self.0[place].1)
    }

    fn summarise(&self, program: &Program) -> Json {
        let count = |wanted| self.0.iter().filter(|&&(_, holding)| holding == wanted).count();
        let held = self.0.iter().filter(|&&(id, holding)| holding.is_whole(program, id)).count();
        json!({ "controlled": count(Holding::Controlled), "held": held, "ghost": count(Holding::Ghost) })
    }
}

impl Viewer {
    fn cursor(&mut self, recording: &Recording) -> &mut Cursor {
        self.cursor.get_or_insert_with(|| Cursor::new(recording, HISTORY))
    }

    pub fn seek(&mut self, recording: &Recording, frame: u64) -> Result<&mut Simulation, Stopped> {
        self.cursor(recording).seek(recording, frame)
    }

    fn holdings(&mut self, recording: &Recording, frame: u64, name: Option<&str>) -> Result<Holdings, Stopped> {
        let Some(name) = name else { return Ok(Holdings(Vec::new())) };
        let cursor = self.shadowed.get_or_insert_with(|| Cursor::new(recording, 0));
        let start = frame.saturating_sub(u64::from(recording.fps) + 2).max(recording.tape.first_frame());
        let is_on_the_way = (start..=frame).contains(&cursor.world.frame());
        let mut shadow = match self.shadow.take() {
            Some((followed, shadow)) if followed == name && is_on_the_way => shadow,
            _ => cursor.seek(recording, start).map(|_| Shadow::new(name))?,
        };
        for frame in cursor.world.frame() + 1..=frame {
            shadow.step(&mut cursor.world, &recording.tape.inputs(frame))?;
        }
        let holdings = Holdings(shadow.holdings(&cursor.world));
        self.shadow = Some((name.into(), shadow));
        Ok(holdings)
    }
}

/// The length of some JSON in four bytes; that JSON, padded to whole words; a scene; the flags of each of its objects.
pub fn view(debugger: &Debugger, question: &Question<'_>) -> Answer<Response> {
    let (recording, chosen, client) = (question.recording, question.object()?, question.text("client"));
    let [first, second] = &mut *lock(&debugger.viewers);
    let (viewer, other_viewer) = if question.side == 0 { (first, second) } else { (second, first) };
    let mut frame = question.frame()?;
    if question.flag("rough") {
        frame = viewer.cursor(recording).within_reach(recording, frame, DRAGGING_PATIENCE);
    }
    let holdings = viewer.holdings(recording, frame, client.as_deref())?;
    let before = match chosen {
        Some(id) if frame > recording.tape.first_frame() => {
            let world = viewer.seek(recording, frame - 1)?;
            let before = debug::inspect(world, id);
            // Unlike a seek, this is sure to leave the frame's outputs.
            recording.advance(world, frame)?;
            before
        }
        _ => None,
    };
    let world = viewer.seek(recording, frame)?;
    let other = debugger.recordings.get(1 - question.side);
    let other = other.filter(|other| (other.tape.first_frame()..=other.reached()).contains(&frame));
    let mut other = other.map(|other| other_viewer.seek(other, frame)).transpose()?;
    let comparison = other.as_deref_mut().map(|other| match question.side {
        0 => Comparison::new(world, other),
        _ => Comparison::new(other, world),
    });

    let region = region_to_show(question, world, chosen, client.as_deref());
    let mut about = summarise(world, &region);
    about["hash"] = format!("{:016x}", recording.tape.hash(frame)).into();
    about["holdings"] = client.map(|_| holdings.summarise(recording.program)).into();
    about["comparison"] = comparison.as_ref().map(|comparison| comparison.describe(world)).into();
    about["object"] = Json::Null;
    if let Some(id) = chosen {
        about["object"] = describe(question, world, id, before, other.map(|other| debug::inspect(other, id)))?;
        about["object"]["holding"] = holdings.of(id).map(holding_name).into();
    }

    let scene = scene::draw_region(world, &region, &scene::Viewer::default());
    let differs = |id| comparison.as_ref().is_some_and(|it| it.differing.binary_search(&id).is_ok());
    let flags = scene.objects.iter().map(|object| {
        holdings.of(object.id).map_or(0, |holding| holding as u8 + 1) | if differs(object.id) { DIFFERS } else { 0 }
    });
    let mut about = about.to_string().into_bytes();
    about.resize(about.len().next_multiple_of(4), b' ');
    let length = (about.len() as u32).to_le_bytes();
    Ok(Response::bytes([length.into(), about, scene.to_bytes(), flags.collect()].concat()))
}

/// That of an object which is followed, or else the one that was asked for, or else the player's.
fn region_to_show(question: &Question<'_>, world: &Simulation, chosen: Option<Ref>, client: Option<&str>) -> Str {
    let followed = chosen.filter(|_| question.flag("follow")).and_then(|id| world.region_of(id).cloned());
    let asked = question.text("region").map(|name| name.as_str().into());
    let of_player = client.and_then(|name| world.whereabouts(&Client::named(name)));
    let wanted = [followed, asked, of_player, Some("main".into())].into_iter().flatten();
    let mut candidates = wanted.chain(world.region_names().cloned());
    candidates.find(|wanted| world.region_names().any(|name| name == wanted)).expect("a world has a region")
}

fn summarise(world: &Simulation, region: &Str) -> Json {
    let census = debug::census(world);
    let regions =
        census.iter().map(|(name, counts)| json!({ "name": **name, "objects": counts.iter().sum::<usize>() }));
    json!({
        "frame": world.frame(),
        "region": **region,
        "regions": Vec::from_iter(regions),
        "counts": census.iter().find(|(name, _)| name == region).map(|(_, counts)| counts),
        "players": Vec::from_iter(world.players().iter().map(Client::name)),
    })
}

fn holding_name(holding: Holding) -> &'static str {
    match holding {
        Holding::Controlled => "controlled",
        Holding::Held => "held",
        Holding::Ghost => "ghost",
    }
}

fn describe(
    question: &Question<'_>,
    world: &Simulation,
    id: Ref,
    before: Option<Object>,
    other: Option<Option<Object>>,
) -> Answer<Json> {
    let inspector = Inspector { program: world.program(), open: &question.open()? };
    let state = debug::inspect(world, id).map(|now| {
        let (before, other) = (before.as_ref().map(Some), other.as_ref().and_then(Option::as_ref).map(Some));
        inspector.describe(&Versions { now: &now, before, other })
    });
    let (standing, region) = match debug::whereabouts(world, id) {
        Whereabouts::In(region) | Whereabouts::EndedIn(region) => ("here", Some(region)),
        Whereabouts::BoundFor(region) => ("travelling", Some(region)),
        Whereabouts::Abroad(region) => ("abroad", Some(region)),
        Whereabouts::Nowhere => ("nowhere", None),
    };
    let fault = world.outputs().iter().find_map(|output| match &output.kind {
        OutputKind::Fault(fault) if output.by == id => Some(inspector::fault(fault)),
        _ => None,
    });
    Ok(json!({
        "fault": fault,
        "link": link(world.program(), id),
        "classNumber": id.class(),
        "born": id.birth_frame(),
        "standing": standing,
        "region": region.as_deref(),
        "isInOther": other.map(|other| other.is_some()),
        "state": state,
    }))
}

/// The objects that a query finds in one frame.
pub fn objects(debugger: &Debugger, question: &Question<'_>) -> Answer<Response> {
    let (recording, frame, client) = (question.recording, question.frame()?, question.text("client"));
    let query =
        Query::parse(&question.text("query").unwrap_or_default(), recording.program.schema()).map_err(Refusal)?;
    if query.needs_client() && client.is_none() {
        return Err(Refusal("choose a player first, since `is:` is about what a client has".into()));
    }
    let viewer = &mut lock(&debugger.viewers)[question.side];
    let holdings = viewer.holdings(recording, frame, client.as_deref().filter(|_| query.needs_client()))?;
    let world = viewer.seek(recording, frame)?;
    let mut found = debug::objects(world);
    let remark = |id| match debug::whereabouts(world, id) {
        Whereabouts::In(_) => Some(""),
        Whereabouts::EndedIn(_) => Some("(ends) "),
        Whereabouts::BoundFor(_) => Some("(travels) "),
        Whereabouts::Abroad(_) | Whereabouts::Nowhere => None,
    };
    found.retain(|&id| query.matches(world, id, |id| holdings.of(id)) && remark(id).is_some());
    let listed = found.iter().take(question.number("most")?.unwrap_or(LISTED_OBJECTS)).map(|&id| {
        let values = debug::inspect(world, id).map(|object| query.telling_values(&object)).unwrap_or_default();
        let start = Phrase::new(recording.program).text(remark(id).unwrap_or_default());
        let note = values.iter().fold(start, |phrase, (path, value)| match path.as_str() {
            "" => phrase.value(value),
            path => phrase.text(&format!(" {path}: ")).value(value),
        });
        json!({ "link": link(recording.program, id), "note": note.finish() })
    });
    Ok(Response::json(&json!({ "frame": frame, "count": found.len(), "objects": Vec::from_iter(listed) })))
}
