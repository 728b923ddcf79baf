//! What happened in a stretch of frames: to one object, or in the whole world.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use nsl_runtime::debug::{self, Deed, Whereabouts};
use nsl_runtime::inspect::Value;
use nsl_runtime::raw::{Command, Input, Simulation};
use nsl_runtime::{Client, Output, OutputKind, Program, Ref};
use serde_json::{Value as Json, json};

use super::Debugger;
use super::inspector::place;
use super::marks::{Kind, Toward, is_marked};
use super::phrase::{Phrase, link};
use super::question::{Answer, Question};
use super::recording::Recording;
use super::scan::{Observer, Stretch, scan};
use crate::http::Response;

/// A stretch ends with the frame that takes it past this many entries.
const MOST_ENTRIES: usize = 100;
/// And of one kind in one frame, the rest are only counted.
const MOST_IN_A_FRAME: usize = 200;

struct Chronicler<'a> {
    recording: &'a Recording,
    /// Whose story it is. With `null`, it has the inputs and outputs of these kinds.
    object: Ref,
    kinds: Vec<Kind>,
    toward: Toward,
    /// The frames that have entries.
    frames: VecDeque<(u64, Vec<Json>)>,
    count: usize,
    /// The last frame that was dropped for later ones.
    dropped: Option<u64>,
    whereabouts: Whereabouts,
    has_ended: bool,
}

fn entry(kind: &str, phrase: Phrase<'_>) -> Json {
    json!({ "kind": kind, "text": phrase.finish() })
}

fn name(who: &Client) -> &str {
    who.name().unwrap_or("null")
}

impl Chronicler<'_> {
    fn add<T>(&mut self, frame: u64, happenings: impl Iterator<Item = T>, tell: impl Fn(T) -> Json) {
        let mut happenings = happenings.fuse();
        let mut entries = Vec::from_iter(happenings.by_ref().take(MOST_IN_A_FRAME).map(tell));
        if let more @ 1.. = happenings.count() {
            entries.push(json!({ "kind": "more", "text": [format!("and {more} more in this frame")] }));
        }
        entries.iter_mut().for_each(|entry| entry["frame"] = frame.into());
        self.count += entries.len();
        match self.frames.back_mut() {
            Some((last, earlier)) if *last == frame => earlier.extend(entries),
            _ if entries.is_empty() => {}
            _ => self.frames.push_back((frame, entries)),
        }
    }

    fn add_outputs(&mut self, frame: u64, outputs: &[Output]) {
        let (program, object, kinds) = (self.recording.program, self.object, self.kinds.clone());
        let wanted = outputs.iter().filter(|it| (object.is_null() || it.by == object) && kinds.contains(&Kind::of(it)));
        // Faults are listed apart, so that a flood of events hides none.
        for are_faults in [false, true] {
            let outputs = wanted.clone().filter(|output| (Kind::of(output) == Kind::Fault) == are_faults);
            self.add(frame, outputs, |output| tell_output(program, output, object.is_null()));
        }
    }
}

impl Observer for Chronicler<'_> {
    fn begin(&mut self, world: &mut Simulation, is_included: bool) {
        let (recording, frame) = (self.recording, world.frame());
        if is_included {
            let mail = world.inspect(self.object).map(|object| object.mailbox).unwrap_or_default();
            let tell = |message: &Value| entry("received", Phrase::new(recording.program).value(message));
            self.add(frame, mail.iter().filter(|_| frame == 0), tell);
            self.add_outputs(frame, &recording.first_outputs);
        }
        self.whereabouts = debug::whereabouts(world, self.object);
        debug::tap(world, self.object);
    }

    fn frame(&mut self, world: &mut Simulation, inputs: &[Input]) -> ControlFlow<()> {
        let (program, frame, object) = (self.recording.program, world.frame(), self.object);
        if object.is_null() && self.kinds.contains(&Kind::Input) {
            self.add(frame, inputs.iter().filter(|input| is_marked(input)), |input| {
                entry("input", tell_input(program, input))
            });
        }
        self.add(frame, debug::tap(world, object).iter(), |deed| tell_deed(program, deed));
        self.add_outputs(frame, world.outputs());
        let before = std::mem::replace(&mut self.whereabouts, debug::whereabouts(world, object));
        let step = tell_move(program, &before, &self.whereabouts).filter(|_| frame > object.birth_frame());
        self.add(frame, step.into_iter(), |entry| entry);
        self.has_ended |= matches!(self.whereabouts, Whereabouts::EndedIn(_));
        while self.toward == Toward::Past
            && self.frames.front().is_some_and(|it| self.count - it.1.len() >= MOST_ENTRIES)
        {
            let (frame, entries) = self.frames.pop_front().expect("there is one");
            (self.count, self.dropped) = (self.count - entries.len(), Some(frame));
        }
        if self.count >= MOST_ENTRIES || self.has_ended { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

pub fn story(debugger: &Debugger, question: &Question<'_>) -> Answer<Response> {
    let (recording, asked, toward) = (question.recording, question.frame()?, question.toward());
    let (object, kinds) = (question.object()?.unwrap_or_default(), question.kinds());
    let (mut frame, mut floor, reached) = (asked, object.birth_frame(), recording.reached());
    if object.is_null() {
        // The marks say where the world's story goes on.
        let marks = &recording.index().marks;
        let nearest = |frame, toward| marks.nearest(&kinds, frame, toward).filter(|&found| found <= reached);
        let is_marked = kinds.iter().any(|&kind| marks.count(kind, asked..=asked) > 0);
        let Some(found) = is_marked.then_some(asked).or_else(|| nearest(asked, toward)) else {
            let start = recording.tape.first_frame();
            let (first, last) = if toward == Toward::Past { (start, asked) } else { (asked, reached) };
            return Ok(Response::json(&json!({ "first": first, "last": last, "hasGone": false, "entries": [] })));
        };
        let earlier = std::iter::successors(Some(found), |&frame| nearest(frame, Toward::Past));
        (frame, floor) = (found, earlier.take(MOST_ENTRIES).last().unwrap_or(found));
    }
    let mut chronicler = Chronicler {
        recording,
        object,
        kinds,
        toward,
        frames: VecDeque::new(),
        count: 0,
        dropped: None,
        whereabouts: Whereabouts::Nowhere,
        has_ended: false,
    };
    let Stretch { first, last } = scan(debugger, question, (frame, floor), &mut chronicler)?;
    Ok(Response::json(&json!({
        "first": chronicler.dropped.map_or(first.min(asked), |dropped| dropped + 1),
        "last": last.max(asked),
        "hasGone": chronicler.has_ended,
        "entries": Vec::from_iter(chronicler.frames.into_iter().flat_map(|(_, entries)| entries)),
    })))
}

fn tell_deed(program: &Program, deed: &Deed) -> Json {
    let phrase = Phrase::new(program);
    match deed {
        Deed::Sent(to, message) => entry("sent", phrase.record(message).text(" to ").object(*to)),
        Deed::Received(by, message) if by.is_null() => entry("received", phrase.record(message)),
        Deed::Received(by, message) => entry("received", phrase.record(message).text(" from ").object(*by)),
        Deed::Asked(target, method) => {
            entry("awaits", phrase.object(*target).text(".").text(method.rsplit('.').next().unwrap_or_default()))
        }
        Deed::Answered(by) => entry("received", phrase.text("the answer from ").object(*by)),
        Deed::Made(child) => entry("made", phrase.object(*child)),
        Deed::MadeBy(parent) => entry("born", phrase.text("made by ").object(*parent)),
    }
}

fn tell_move(program: &Program, before: &Whereabouts, now: &Whereabouts) -> Option<Json> {
    use Whereabouts::{Abroad, BoundFor, EndedIn, In};
    let phrase = Phrase::new(program);
    match (before, now) {
        (_, EndedIn(_)) => Some(entry("ended", phrase)),
        (In(from), In(to) | BoundFor(to) | Abroad(to)) => {
            (from != to).then(|| entry("moves", phrase.text("from ").text(from).text(" to ").text(to)))
        }
        (_, In(to)) => Some(entry("arrives", phrase.text("in ").text(to))),
        _ => None,
    }
}

fn tell_output(program: &Program, output: &Output, names_author: bool) -> Json {
    let mut phrase = Phrase::new(program);
    if names_author && !output.by.is_null() {
        phrase = phrase.object(output.by).text(": ");
    }
    phrase = match &output.kind {
        OutputKind::Line(line) => phrase.text(line),
        OutputKind::Event(event) => phrase.record(event),
        OutputKind::Fault(fault) => phrase.text(&fault.cause.to_string()),
        _ => unreachable!("the runtime is of this release"),
    };
    if let Some(who) = &output.to {
        phrase = phrase.text(" to ").text(name(who));
    }
    let mut entry = entry(Kind::of(output).name(), phrase);
    if let OutputKind::Fault(fault) = &output.kind {
        entry["by"] = link(program, output.by);
        entry["place"] = fault.stack.first().copied().map(place).into();
    }
    entry
}

fn tell_input<'a>(program: &'a Program, input: &Input) -> Phrase<'a> {
    let phrase = Phrase::new(program);
    match input {
        Input::Message { to, message } => phrase.text("the host sends ").record(message).text(" to ").object(*to),
        Input::Join(who) => phrase.text(name(who)).text(" joins"),
        Input::Leave(who) => phrase.text(name(who)).text(" leaves"),
        Input::Submit { who, to, input } => {
            let mut input = debug::value_of(program, input);
            // The last field is the sender, which is filled in on arrival.
            if let Value::Record(_, fields) = &mut input {
                fields.pop_if(|(name, _)| *name == "sender");
            }
            let phrase = phrase.text(name(who)).text(": ").value(&input);
            if to.is_null() { phrase } else { phrase.text(" to ").object(*to) }
        }
        Input::Command(who, command) => {
            let call = |function: &str| phrase.text(&format!("the host calls {function}({}", name(who)));
            match command {
                Command::Control(id) => call("control").text(", ").object(*id),
                Command::Release(id) => call("release").text(", ").object(*id),
                Command::Show(id) => call("show").text(", ").object(*id),
                Command::Hide(id) => call("hide").text(", ").object(*id),
                Command::View(ids) => call("view").text(&format!(", {} objects", ids.length())),
                Command::ViewAll => call("viewAll"),
                Command::Kick(reason) => call("kick").text(", ").value(&Value::String(reason.clone())),
                other => call("a function").text(&format!(", {other:?}")),
            }
            .text(")")
        }
        Input::Consignment(consignment) => {
            let count = consignment.numbers().count();
            let noun = if count == 1 { "crossing" } else { "crossings" };
            phrase.text(&format!("{count} {noun} from ")).text(consignment.sender())
        }
        other => phrase.text(&format!("{other:?}")),
    }
}
