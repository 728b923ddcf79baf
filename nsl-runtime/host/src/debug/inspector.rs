//! An object as the page shows it: rows of values, each beside what it was and what the other recording has.

use std::collections::BTreeMap;

use nsl_runtime::inspect::{Call, Object, Value};
use nsl_runtime::schema::Field;
use nsl_runtime::{Fault, Location, Program};
use serde_json::{Value as Json, json};

use super::paths::{self, MAILBOX, Step};
use super::phrase::{Phrase, link};

/// Past the parts that were asked for, this many are still shown if they changed or differ.
const MOST_NOTABLE_PARTS: usize = 20;
/// Of a deeper stack, the calls in the middle are left out.
const MOST_CALLS: usize = 100;

/// One thing in the frame that is shown, in the frame before, and in the other recording.
pub struct Versions<'a, T> {
    pub now: &'a T,
    /// The outer `None` means that there is nothing to compare with, and the inner that the thing is not there.
    pub before: Option<Option<&'a T>>,
    pub other: Option<Option<&'a T>>,
}

impl<'a, T> Versions<'a, T> {
    fn map<U>(&self, now: &'a U, part: impl Fn(&'a T) -> Option<&'a U>) -> Versions<'a, U> {
        let [before, other] = [self.before, self.other].map(|version| version.map(|it| it.and_then(&part)));
        Versions { now, before, other }
    }
}

pub struct Inspector<'a> {
    pub program: &'static Program,
    /// The paths that are unfolded, and how many parts of each are shown.
    pub open: &'a BTreeMap<String, usize>,
}

pub fn place(Location { function, file, line, .. }: Location) -> Json {
    json!({ "function": function, "file": file, "line": line })
}

pub fn fault(fault: &Fault) -> Json {
    let stack = fault.stack.iter().take(MOST_CALLS).copied().map(place);
    json!({ "cause": fault.cause.to_string(), "stack": Vec::from_iter(stack) })
}

impl Inspector<'_> {
    pub fn describe(&self, object: &Versions<'_, Object>) -> Json {
        let (schema, now) = (self.program.schema(), object.now);
        let heeds = now.heeds.as_ref().map(|numbers| {
            Vec::from_iter(numbers.iter().filter_map(|&number| schema.record(number)).map(|record| record.name))
        });
        let hidden = MOST_CALLS / 2..now.calls.len().saturating_sub(MOST_CALLS / 2);
        let depths = (0..now.calls.len()).filter(|depth| !hidden.contains(depth));
        json!({
            "ended": now.ended,
            "wake": now.wake,
            "heeds": heeds,
            "overflowed": now.overflowed,
            "draws": now.stream.draws(),
            "watches": Vec::from_iter(now.watches.iter().take(MOST_CALLS).map(|&id| link(self.program, id))),
            "fields": self.fields(object),
            "mailbox": self.mailbox(object),
            "calls": Vec::from_iter(depths.rev().map(|depth| self.call(object, depth))),
        })
    }

    fn fields(&self, object: &Versions<'_, Object>) -> Vec<Json> {
        let (schema, mut rows) = (self.program.schema(), Vec::new());
        let class = &schema.classes[usize::from(object.now.id.class())];
        for (place, (&Field(name, ty), (_, value))) in class.fields.iter().zip(&object.now.fields).enumerate() {
            let first = rows.len();
            self.add_rows(&mut rows, name, name.into(), 0, &object.map(value, |it| Some(&it.fields[place].1)));
            rows[first]["type"] = schema.spell(ty).into();
            rows[first]["shared"] = class.shared.contains(&(place as u32)).into();
        }
        rows
    }

    fn mailbox(&self, object: &Versions<'_, Object>) -> Vec<Json> {
        let array = |object: &Object| Value::Array(object.mailbox.clone());
        let (now, other) = (array(object.now), object.other.map(|other| other.map(array)));
        let (versions, mut rows) =
            (Versions { now: &now, before: None, other: other.as_ref().map(Option::as_ref) }, vec![]);
        self.add_parts(&mut rows, MAILBOX, 0, &versions, self.open.get(MAILBOX).copied().unwrap_or(MOST_NOTABLE_PARTS));
        rows
    }

    fn call(&self, object: &Versions<'_, Object>, depth: usize) -> Json {
        let now = &object.now.calls[depth];
        let same = |call: &&Call| call.location.function == now.location.function;
        let (call, mut rows) = (object.map(now, |object| object.calls.get(depth).filter(same)), Vec::new());
        for (name, value) in &now.locals {
            let local = call.map(value, |call| call.locals.iter().find(|local| local.0 == *name).map(|local| &local.1));
            self.add_rows(&mut rows, name, paths::local(depth, now, name), 0, &local);
        }
        json!({ "depth": depth, "place": place(now.location), "locals": rows })
    }

    fn add_rows(&self, rows: &mut Vec<Json>, name: &str, path: String, depth: usize, value: &Versions<'_, Value>) {
        let show = |value: Option<&Value>| match value {
            Some(value) => Phrase::new(self.program).value(value).finish(),
            None => json!(["nothing"]),
        };
        let [was, other] = [value.before, value.other].map(|it| it.filter(|&it| it != Some(value.now)).map(show));
        let length = match value.now {
            Value::Array(elements) => Some(elements.len()),
            Value::Map(entries) => Some(entries.len()),
            _ => None,
        };
        let has_parts = length.map_or_else(|| !paths::parts(value.now).is_empty(), |length| length > 0);
        let shown = self.open.get(&path).copied().filter(|_| has_parts);
        rows.push(json!({
            "name": name,
            "path": path,
            "depth": depth,
            "value": show(Some(value.now)),
            "was": was,
            "other": other,
            "length": length,
            "open": has_parts.then_some(shown.is_some()),
        }));
        if let Some(shown) = shown {
            self.add_parts(rows, &path, depth + 1, value, shown);
        }
    }

    fn add_parts(&self, rows: &mut Vec<Json>, path: &str, depth: usize, whole: &Versions<'_, Value>, shown: usize) {
        let (parts, mut notable) = (paths::parts(whole.now), 0);
        // Maps are in order, so a key lies near the last that was found, however many others have come or gone.
        let (mut place_before, mut place_in_other) = (0, 0);
        for (place, (step, now)) in parts.iter().enumerate() {
            let [before, other] = [(whole.before, &mut place_before), (whole.other, &mut place_in_other)]
                .map(|(version, near)| version.map(|whole| whole.and_then(|whole| paths::part(whole, *step, near))));
            let [before, other] = [&before, &other].map(|version| version.as_ref().map(Option::as_deref));
            if place >= shown {
                if [before, other].iter().flatten().all(|&version| version == Some(now)) {
                    continue;
                } else if notable == MOST_NOTABLE_PARTS {
                    break;
                }
                notable += 1;
            }
            let name = if let Step::Field(name) = step { name.to_string() } else { step.to_string() };
            self.add_rows(rows, &name, format!("{path}{step}"), depth, &Versions { now, before, other });
        }
        if parts.len() > shown + notable {
            rows.push(json!({ "path": path, "depth": depth, "shown": shown, "more": parts.len() - shown - notable }));
        }
    }
}
