//! Answers that need no world: the program, how far the first pass has got, and the marks.

use nsl_runtime::scene::class_colors;
use nsl_runtime::schema::ClassKind;
use serde_json::{Value as Json, json};

use super::marks::Kind;
use super::question::{Answer, Question};
use super::recording::Recording;
use super::{Debugger, comparison};
use crate::http::Response;
use crate::settings;

const MOST_BUCKETS: u64 = 10_000;

pub fn program(debugger: &Debugger, question: &Question<'_>) -> Answer<Response> {
    let program = question.recording.program;
    let classes = program.schema().classes.iter().zip(class_colors(program.schema()));
    let classes = classes.filter(|(class, _)| class.kind != ClassKind::Test).map(
        |(class, color)| json!({ "name": class.name, "isServer": class.kind == ClassKind::Server, "color": color }),
    );
    let sources = program.sources().iter().map(|(name, text)| json!({ "name": name, "text": text }));
    Ok(Response::json(&json!({
        "session": debugger.session,
        "name": program.name(),
        "classes": Vec::from_iter(classes),
        "sources": Vec::from_iter(sources),
        "recordings": Vec::from_iter(debugger.recordings.iter().map(describe)),
        "firstDifference": comparison::first_frame(debugger),
    })))
}

fn describe(recording: &Recording) -> Json {
    let options = settings::spell(&recording.settings).into_iter().map(|(option, value)| option + &value);
    json!({
        "name": recording.name,
        "first": recording.tape.first_frame(),
        "last": recording.tape.last_frame(),
        "fps": recording.fps,
        "options": Vec::from_iter(options),
        "flaw": recording.flaw(),
    })
}

pub fn progress(debugger: &Debugger, _: &Question<'_>) -> Answer<Response> {
    let progress = debugger.recordings.iter().map(|recording| {
        let divergence = recording.divergence();
        let index = recording.index();
        json!({
            "reached": index.keyframes.reached(),
            "isComplete": index.is_complete,
            "divergence": divergence,
            "keyframes": index.keyframes.count(),
            "keyframeBytes": index.keyframes.bytes(),
        })
    });
    Ok(Response::json(&progress.collect()))
}

/// For each kind, how many there are in each of `buckets` runs of `width` frames.
pub fn marks(_: &Debugger, question: &Question<'_>) -> Answer<Response> {
    let first: u64 = question.number("first")?.unwrap_or(0);
    let width = question.number("width")?.unwrap_or(u64::MAX).max(1);
    let buckets = question.number("buckets")?.unwrap_or(1).min(MOST_BUCKETS);
    let marks = &question.recording.index().marks;
    let counts = Kind::ALL.map(|kind| {
        let starts = (0..buckets).map(|bucket| first.saturating_add(bucket.saturating_mul(width)));
        let counts = starts.map(|start| marks.count(kind, start..=start.saturating_add(width - 1)));
        (kind.name(), Json::from_iter(counts))
    });
    Ok(Response::json(&counts.into_iter().collect()))
}

/// The nearest marked frame.
pub fn mark(_: &Debugger, question: &Question<'_>) -> Answer<Response> {
    let frame = question.number("frame")?.unwrap_or(0);
    let nearest = question.recording.index().marks.nearest(&question.kinds(), frame, question.toward());
    Ok(Response::json(&nearest.into()))
}
