//! Finds the first place in which two worlds of one program differ.

use std::fmt;

use crate::id::Ref;
use crate::inspect::{Call, Object, Value};
use crate::output::{Output, OutputKind};
use crate::simulation::Simulation;

/// A longer value is shown only this far.
const SHOWN_CHARACTERS: usize = 200;

/// The first place in which two worlds differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The object that differs or put out something else; `null` for the outputs of frame 0.
    pub object: Ref,
    /// The name of its class, which is empty for `null`.
    pub class: &'static str,
    /// The part of it, in words: ``field `items[3].count` `` or `the random stream`.
    pub place: String,
    /// What the first world has there.
    pub left: String,
    /// What the second world has there.
    pub right: String,
}

impl Simulation {
    /// The first object, in object order, whose state is not the same in `other`.
    pub fn first_difference(&self, other: &Simulation) -> Option<Difference> {
        let mut ids = [self.objects(), other.objects()].concat();
        ids.sort();
        ids.dedup();
        ids.into_iter().find_map(|id| {
            let found = match (self.inspect(id), other.inspect(id)) {
                (Some(left), Some(right)) => in_objects(&left, &right),
                (left, right) => unless_equal("its existence", left.is_some(), right.is_some()),
            };
            found.map(|found| self.difference(id, found))
        })
    }

    /// The first line, event or fault that is not the same in two runs of a frame.
    pub fn first_difference_in_outputs(&self, left: &[Output], right: &[Output]) -> Option<Difference> {
        let place = (0..left.len().max(right.len())).find(|&place| left.get(place) != right.get(place))?;
        let outputs = [left.get(place), right.get(place)];
        let by = outputs.iter().flatten().map(|output| output.by).min()?;
        let [left, right] = outputs.map(|output| match output.filter(|output| output.by == by) {
            None => "nothing".to_owned(),
            Some(Output { kind: OutputKind::Line(line), .. }) => format!("the line {:?}", &**line),
            Some(Output { kind: OutputKind::Event(event), .. }) => format!("the event {}", self.describe(event)),
            Some(Output { kind: OutputKind::Fault(fault), .. }) => format!("a fault ({})", fault.cause),
        });
        Some(self.difference(by, Found { place: "its output".into(), left, right }))
    }

    fn difference(&self, object: Ref, Found { place, left, right }: Found) -> Difference {
        let class = self.program().schema().classes.get(usize::from(object.class())).map_or("", |class| class.name);
        Difference { object, class, place, left: shorten(left), right: shorten(right) }
    }
}

/// The first place in which two copies of one object differ.
pub fn between(left: &Object, right: &Object) -> Option<Difference> {
    let Found { place, left: ours, right: theirs } = in_objects(left, right)?;
    Some(Difference { object: left.id, class: left.class, place, left: shorten(ours), right: shorten(theirs) })
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Difference { object, class, place, left, right } = self;
        if object.is_null() { write!(out, "the top level") } else { write!(out, "{class}{object}") }?;
        write!(out, ", {place}: {left} against {right}")
    }
}

fn shorten(text: String) -> String {
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

#[derive(Debug)]
struct Found {
    place: String,
    left: String,
    right: String,
}

impl Found {
    fn within(self, place: impl FnOnce(&str) -> String) -> Found {
        Found { place: place(&self.place), ..self }
    }
}

fn unless_equal<T: PartialEq + fmt::Display>(place: &str, left: T, right: T) -> Option<Found> {
    (left != right).then(|| Found { place: place.into(), left: left.to_string(), right: right.to_string() })
}

/// What an author wrote comes first, since the rest mostly follows from it.
fn in_objects(left: &Object, right: &Object) -> Option<Found> {
    let shown = |place, show: fn(&Object) -> String| unless_equal(place, show(left), show(right));
    let mail = || in_lists(&left.mailbox, &right.mailbox);
    (in_fields(&left.fields, &right.fields).map(|found| found.within(|path| format!("field `{path}`"))))
        .or_else(|| unless_equal("whether it has ended", left.ended, right.ended))
        .or_else(|| left.calls.iter().zip(&right.calls).find_map(|(left, right)| in_calls(left, right)))
        .or_else(|| unless_equal("the number of suspended calls", left.calls.len(), right.calls.len()))
        .or_else(|| mail().map(|found| found.within(|path| format!("`mailbox{path}`"))))
        .or_else(|| unless_equal("whether its mailbox has overflowed", left.overflowed, right.overflowed))
        .or_else(|| shown("the wake frame", |object| object.wake.map_or("none".into(), |frame| frame.to_string())))
        .or_else(|| shown("the messages that it waits for", |object| format!("{:?}", object.heeds)))
        .or_else(|| shown("the objects that it watches", |object| format!("{:?}", object.watches)))
        .or_else(|| shown("the random stream", |object| format!("{} draws", object.stream.draws())))
        .or_else(|| shown("the random stream", |object| format!("key {:x?}", object.stream.key())))
}

fn in_calls(left: &Call, right: &Call) -> Option<Found> {
    let point = |call: &Call| format!("point {} of {}", call.point, call.location);
    let at = left.location;
    unless_equal("where it is suspended", point(left), point(right))
        .or_else(|| Some(in_fields(&left.locals, &right.locals)?.within(|path| format!("local `{path}` of {at}"))))
        .or_else(|| Some(in_lists(&left.operands, &right.operands)?.within(|path| format!("`operands{path}` of {at}"))))
}

fn in_fields(left: &[(&str, Value)], right: &[(&str, Value)]) -> Option<Found> {
    let mut pairs = left.iter().zip(right);
    pairs.find_map(|((name, left), (_, right))| Some(in_values(left, right)?.within(|path| format!("{name}{path}"))))
}

fn in_lists(left: &[Value], right: &[Value]) -> Option<Found> {
    (0..left.len().max(right.len())).find_map(|index| {
        Some(in_entries(left.get(index), right.get(index))?.within(|path| format!("[{index}]{path}")))
    })
}

fn in_maps(left: &[(Value, Value)], right: &[(Value, Value)]) -> Option<Found> {
    let place = (0..left.len().max(right.len())).find(|&place| left.get(place) != right.get(place))?;
    let mut keys = [left.get(place), right.get(place)].into_iter().flatten().map(|(key, _)| key);
    keys.find_map(|key| {
        let [left, right] = [left, right].map(|map| map.iter().find(|entry| entry.0 == *key).map(|entry| &entry.1));
        Some(in_entries(left, right)?.within(|path| format!("[{key}]{path}")))
    })
}

fn in_entries(left: Option<&Value>, right: Option<&Value>) -> Option<Found> {
    if let (Some(left), Some(right)) = (left, right) {
        return in_values(left, right);
    }
    let [left, right] = [left, right].map(|entry| entry.map_or("nothing".into(), Value::to_string));
    Some(Found { place: String::new(), left, right })
}

/// The place that it gives is a path from these values, such as `[3].count`.
fn in_values(left: &Value, right: &Value) -> Option<Found> {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => in_lists(left, right),
        (Value::Map(left), Value::Map(right)) => in_maps(left, right),
        (Value::Record(left_name, left), Value::Record(right_name, right)) if left_name == right_name => {
            Some(in_fields(left, right)?.within(|path| format!(".{path}")))
        }
        _ => unless_equal("", left, right),
    }
}

#[cfg(test)]
mod tests {
    use nsl_std::Stream;

    use super::*;
    use crate::output::Location;

    fn item(count: i64) -> Value {
        Value::Record("Item", vec![("name", Value::String("rope".into())), ("count", Value::Int(count))])
    }

    fn prices(keys: &[i64]) -> Value {
        Value::Map(keys.iter().map(|&key| (Value::Int(key), item(key))).collect())
    }

    fn after(change: impl FnOnce(&mut Object)) -> Option<String> {
        let location = Location { function: "Shop.execute", file: "shop.nsl", line: 7 };
        let left = Object {
            id: Ref::NULL,
            class: "Shop",
            ended: false,
            stream: Stream::from_parts([1, 2], 3),
            wake: Some(9),
            heeds: None,
            overflowed: false,
            mailbox: vec![item(1)],
            watches: vec![],
            fields: vec![("items", Value::Array(vec![item(1), item(2)])), ("prices", prices(&[1, 3]))],
            calls: vec![Call { location, point: 1, locals: vec![("sold", item(4))], operands: vec![Value::Int(0)] }],
        };
        let mut right = left.clone();
        change(&mut right);
        in_objects(&left, &right).map(|found| format!("{}: {} / {}", found.place, found.left, found.right))
    }

    #[track_caller]
    fn check(change: impl FnOnce(&mut Object), wanted: &str) {
        assert_eq!(after(change).as_deref(), Some(wanted));
    }

    #[test]
    fn equal_objects_have_no_difference() {
        assert_eq!(after(|_| {}), None);
    }

    #[test]
    fn a_path_leads_to_the_smallest_part() {
        check(|shop| shop.fields[0].1 = Value::Array(vec![item(1), item(5)]), "field `items[1].count`: 2 / 5");
        check(|shop| shop.fields[0].1 = Value::Array(vec![item(1)]), "field `items[1]`: Item(\"rope\", 2) / nothing");
        check(|shop| shop.fields[1].1 = prices(&[1, 2, 3]), "field `prices[2]`: nothing / Item(\"rope\", 2)");
        check(|shop| shop.fields[1].1 = prices(&[3]), "field `prices[1]`: Item(\"rope\", 1) / nothing");
        check(|shop| shop.mailbox[0] = item(8), "`mailbox[0].count`: 1 / 8");
    }

    #[test]
    fn suspended_calls_are_compared() {
        check(|shop| shop.calls[0].locals[0].1 = item(6), "local `sold.count` of Shop.execute (shop.nsl:7): 4 / 6");
        check(|shop| shop.calls[0].operands[0] = Value::Int(1), "`operands[0]` of Shop.execute (shop.nsl:7): 0 / 1");
        check(|shop| shop.calls.clear(), "the number of suspended calls: 1 / 0");
        assert!(after(|shop| shop.calls[0].point = 2).is_some_and(|text| text.starts_with("where it is suspended")));
    }

    #[test]
    fn state_that_no_script_names_is_compared() {
        check(|shop| shop.wake = None, "the wake frame: 9 / none");
        check(|shop| shop.ended = true, "whether it has ended: false / true");
        check(|shop| shop.overflowed = true, "whether its mailbox has overflowed: false / true");
        check(|shop| shop.watches.push(Ref::NULL), "the objects that it watches: [] / [null]");
        check(|shop| shop.stream = Stream::from_parts([1, 2], 4), "the random stream: 3 draws / 4 draws");
        check(|shop| shop.stream = Stream::from_parts([1, 5], 3), "the random stream: key [1, 2] / key [1, 5]");
    }
}
