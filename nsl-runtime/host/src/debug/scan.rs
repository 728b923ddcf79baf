//! Searches through time, a short stretch of frames for each request.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use nsl_runtime::Ref;
use nsl_runtime::debug::{self, Whereabouts};
use nsl_runtime::inspect::Value;
use nsl_runtime::raw::{Input, Simulation};
use serde_json::{Value as Json, json};

use super::cursor::Cursor;
use super::marks::Toward;
use super::question::{Answer, Question, Refusal};
use super::recording::Recording;
use super::{Debugger, lock, paths};
use crate::http::Response;

/// About how long the frames of one stretch take.
const STRETCH: Duration = Duration::from_millis(100);
/// The path of an object's region.
const REGION: &str = ":region";
/// And of whether it is alive.
const ALIVE: &str = ":alive";
const LABEL_CHARACTERS: usize = 60;

/// Sees a stretch go by.
pub trait Observer {
    /// Takes the world before the stretch, or else in the recording's first frame, which then opens the stretch.
    fn begin(&mut self, world: &mut Simulation, is_included: bool);

    /// Takes the world after each frame that is not idle. It may end a stretch toward the future.
    fn frame(&mut self, world: &mut Simulation, inputs: &[Input]) -> ControlFlow<()>;
}

/// The frames that were seen.
pub struct Stretch {
    pub first: u64,
    pub last: u64,
}

/// Plays a stretch that ends or begins with `frame`. What comes before `floor` is of no interest.
pub fn scan(
    debugger: &Debugger,
    question: &Question<'_>,
    (frame, floor): (u64, u64),
    observer: &mut impl Observer,
) -> Answer<Stretch> {
    let (recording, toward) = (question.recording, question.toward());
    let reached = recording.reached();
    let (first, end) = match toward {
        Toward::Past => (start_of_stretch(recording, frame, floor), frame),
        Toward::Future => (frame.max(floor).min(reached), reached),
    };
    let scanner = &mut lock(&debugger.scanners)[question.side];
    let cursor = scanner.get_or_insert_with(|| Cursor::new(recording, 0));
    let is_included = first == recording.tape.first_frame();
    let asked = Instant::now();
    let world = cursor.seek(recording, if is_included { first } else { first - 1 })?;
    observer.begin(world, is_included);
    // Another search may have moved the cursor, and a stretch has to be worth the way back.
    let end_time = Instant::now() + STRETCH.max(asked.elapsed()) * 2;
    while world.frame() < end {
        let inputs = recording.advance(world, end)?;
        let is_over = observer.frame(world, &inputs).is_break() || Instant::now() > end_time;
        if is_over && toward == Toward::Future {
            break;
        }
    }
    debug::tap(world, Ref::NULL);
    Ok(Stretch { first, last: world.frame() })
}

fn start_of_stretch(recording: &Recording, last: u64, floor: u64) -> u64 {
    let keyframe = recording.index().keyframes.well_before(last.saturating_sub(1), STRETCH).frame;
    let first = if keyframe == recording.tape.first_frame() { keyframe } else { keyframe + 1 };
    first.max(floor).min(last)
}

/// Watches one path of one object.
struct Watcher {
    object: Ref,
    path: String,
    whereabouts: Whereabouts,
    value: Option<Value>,
    has_ended: bool,
    initial: Json,
    changes: Vec<Json>,
}

impl Watcher {
    /// Says whether the value has changed.
    fn look(&mut self, world: &Simulation, may_skip: bool) -> bool {
        let before = std::mem::replace(&mut self.whereabouts, debug::whereabouts(world, self.object));
        self.has_ended |= matches!(self.whereabouts, Whereabouts::EndedIn(_));
        let is_as_it_was = || before == self.whereabouts && !debug::may_have_run(world, self.object);
        let value = match (self.path.as_str(), &self.whereabouts) {
            (_, Whereabouts::Nowhere) => None,
            (REGION, Whereabouts::In(name) | Whereabouts::EndedIn(name) | Whereabouts::Abroad(name)) => {
                Some(Value::String(name.clone()))
            }
            (REGION, Whereabouts::BoundFor(_)) => None,
            (ALIVE, _) => Some(Value::Bool(!self.has_ended)),
            (path, _) if may_skip && !path.starts_with(paths::MAILBOX) && is_as_it_was() => return false,
            (path, _) => {
                debug::inspect(world, self.object).and_then(|it| Some(paths::resolve(&it, path)?.into_owned()))
            }
        };
        std::mem::replace(&mut self.value, value) != self.value
    }

    fn has_gone(&self) -> bool {
        self.has_ended && self.whereabouts == Whereabouts::Nowhere
    }

    /// Numbers if it has any, or else a label.
    fn sample(&self) -> Json {
        match &self.value {
            None => Json::Null,
            Some(Value::Int(value)) => json!([value]),
            Some(Value::Float(value)) => json!([value.to_f64()]),
            Some(Value::Vec2(vector)) => json!([vector.x.to_f64(), vector.y.to_f64()]),
            Some(Value::Vec3(vector)) => json!([vector.x.to_f64(), vector.y.to_f64(), vector.z.to_f64()]),
            Some(Value::Array(elements)) => json!([elements.len()]),
            Some(Value::Map(entries)) => json!([entries.len()]),
            Some(value) => value.to_string().chars().take(LABEL_CHARACTERS).collect::<String>().into(),
        }
    }
}

impl Observer for Watcher {
    fn begin(&mut self, world: &mut Simulation, is_included: bool) {
        let is_there = self.look(world, false);
        if !is_included {
            self.initial = self.sample();
        } else if is_there {
            self.changes.push(json!([world.frame(), self.sample()]));
        }
    }

    fn frame(&mut self, world: &mut Simulation, _: &[Input]) -> ControlFlow<()> {
        if self.look(world, true) {
            self.changes.push(json!([world.frame(), self.sample()]));
        }
        if self.has_gone() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The frames of a stretch in which the value at a path changed, came or went.
pub fn history(debugger: &Debugger, question: &Question<'_>) -> Answer<Response> {
    let (object, path) =
        question.object()?.zip(question.text("path")).ok_or(Refusal("name an object and a path".into()))?;
    let mut watcher = Watcher {
        object,
        path,
        whereabouts: Whereabouts::Nowhere,
        value: None,
        has_ended: false,
        initial: Json::Null,
        changes: Vec::new(),
    };
    let Stretch { first, last } = scan(debugger, question, (question.frame()?, object.birth_frame()), &mut watcher)?;
    Ok(Response::json(&json!({
        "first": first,
        "last": last,
        "hasGone": watcher.has_gone(),
        "initial": watcher.initial,
        "changes": watcher.changes,
    })))
}
