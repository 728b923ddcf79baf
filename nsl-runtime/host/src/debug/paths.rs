//! Names for the parts of an object that stay the same from frame to frame.
//!
//! A path is a root and then steps, as in `items[3].count`. A root is a field's name, `DEPTH:FUNCTION:LOCAL` for a local
//! of a suspended call, or `:mailbox`.

use std::borrow::Cow;
use std::fmt;

use nsl_runtime::inspect::{Call, Object, Value};

pub const MAILBOX: &str = ":mailbox";

/// From a value to one of its parts.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Field(&'static str),
    Index(usize),
    Key(&'a Value),
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Step::Field(name) => write!(out, ".{name}"),
            Step::Index(index) => write!(out, "[{index}]"),
            Step::Key(key) => write!(out, "[{key}]"),
        }
    }
}

/// Each part of a value, in order.
pub fn parts(value: &Value) -> Vec<(Step<'_>, Cow<'_, Value>)> {
    let axes = |floats: &[_]| {
        let named = ["x", "y", "z"].into_iter().zip(floats);
        named.map(|(name, &float)| (Step::Field(name), Cow::Owned(Value::Float(float)))).collect()
    };
    match value {
        Value::Vec2(vector) => axes(&[vector.x, vector.y]),
        Value::Vec3(vector) => axes(&[vector.x, vector.y, vector.z]),
        Value::Array(elements) => (0..).map(Step::Index).zip(elements.iter().map(Cow::Borrowed)).collect(),
        Value::Map(entries) => entries.iter().map(|(key, value)| (Step::Key(key), Cow::Borrowed(value))).collect(),
        Value::Record(_, fields) => fields.iter().map(|(name, it)| (Step::Field(name), Cow::Borrowed(it))).collect(),
        _ => Vec::new(),
    }
}

/// One part. In a map, the search begins near `place`, which moves to what is found.
pub fn part<'a>(value: &'a Value, step: Step<'_>, place: &mut usize) -> Option<Cow<'a, Value>> {
    match (value, step) {
        (Value::Array(elements), Step::Index(index)) => elements.get(index).map(Cow::Borrowed),
        (Value::Map(entries), Step::Key(wanted)) => {
            let start = entries.len().min(*place);
            let outward = (0..entries.len()).flat_map(|far| [Some(start + far), start.checked_sub(far + 1)]);
            *place = outward.flatten().find(|&at| entries.get(at).is_some_and(|(key, _)| key == wanted))?;
            Some(Cow::Borrowed(&entries[*place].1))
        }
        (Value::Array(_) | Value::Map(_), _) => None,
        (_, Step::Field(wanted)) => parts(value)
            .into_iter()
            .find(|(step, _)| matches!(step, Step::Field(name) if *name == wanted))
            .map(|it| it.1),
        _ => None,
    }
}

pub fn local(depth: usize, call: &Call, name: &str) -> String {
    format!("{depth}:{}:{name}", call.location.function)
}

/// The value at a path, if the object has one there.
pub fn resolve<'a>(object: &'a Object, path: &str) -> Option<Cow<'a, Value>> {
    if let Some(rest) = path.strip_prefix(MAILBOX) {
        return descend(&Value::Array(object.mailbox.clone()), rest).map(|found| Cow::Owned(found.into_owned()));
    }
    let in_call = path.split_once(':').and_then(|(depth, rest)| Some((depth.parse::<usize>().ok()?, rest)));
    let (roots, path) = match in_call {
        Some((depth, rest)) => {
            let call = object.calls.get(depth)?;
            (&call.locals, rest.strip_prefix(call.location.function)?.strip_prefix(':')?)
        }
        None => (&object.fields, path),
    };
    roots.iter().find_map(|(name, value)| descend(value, path.strip_prefix(name)?))
}

fn descend<'a>(value: &'a Value, path: &str) -> Option<Cow<'a, Value>> {
    if path.is_empty() {
        return Some(Cow::Borrowed(value));
    }
    if let Value::Array(elements) = value {
        let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
        return descend(elements.get(index.parse::<usize>().ok()?)?, rest);
    }
    parts(value).into_iter().find_map(|(step, part)| match (path.strip_prefix(&step.to_string())?, part) {
        (rest, Cow::Borrowed(part)) => descend(part, rest),
        (rest, part) => rest.is_empty().then_some(part),
    })
}

#[cfg(test)]
mod tests {
    use nsl_runtime::{Client, vec2};

    use super::*;

    #[test]
    fn a_path_leads_through_every_kind_of_value() {
        let item = |count| Value::Record("Item", vec![("at", Value::Vec2(vec2(1, 2))), ("atk", Value::Int(count))]);
        let named = |name| Value::Client(Client::named(name));
        let map =
            Value::Map(vec![(named("a"), item(1)), (named("a].b"), item(2)), (Value::String("\"".into()), item(3))]);
        let value = Value::Array(vec![Value::Int(0), map]);
        let found = |path| descend(&value, path).map(|found| found.to_string());
        assert_eq!(found("[1][a].atk").as_deref(), Some("1"));
        assert_eq!(found("[1][a].b].atk").as_deref(), Some("2"));
        assert_eq!(found(r#"[1]["\""].at.y"#), Some(vec2(1, 2).y.to_string()));
        assert_eq!(["[2]", "[1][b]", "[0].x", "[1][a].at.x.x", "[-1]", "1"].map(found), [const { None }; 6]);
    }

    #[test]
    fn a_key_is_found_wherever_the_search_begins() {
        let map = Value::Map((0..5).map(|key| (Value::Int(key), Value::Int(-key))).collect());
        for (key, mut place) in (0..6).flat_map(|key| (0..8).map(move |place| (key, place))) {
            let found = part(&map, Step::Key(&Value::Int(key)), &mut place).map(Cow::into_owned);
            assert_eq!(found, (key < 5).then_some(Value::Int(-key)));
            assert!(found.is_none() || place == key as usize);
        }
    }
}
