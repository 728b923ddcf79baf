//! The other built-in functions that need the running object.

use nsl_std::{Array, Error, Float, Printer, Str, Value};

use super::{Cx, Raised};
use crate::client::Client;
use crate::id::Ref;
use crate::object::Status;
use crate::output::OutputKind;
use crate::record::{Parcel, Record};

/// Any value, for printing.
pub trait Show {
    /// Prints it.
    fn show_in(&self, out: &mut Printer<'_>);
}

impl<T: Value> Show for T {
    fn show_in(&self, out: &mut Printer<'_>) {
        self.show(out);
    }
}

/// `str(x)`, or the line that `print` makes of several values.
pub fn text(values: &[&dyn Show], cx: &mut Cx<'_>) -> Result<Str, Error> {
    let rules = cx.environment.rules;
    let mut printer = Printer::new(rules.limits.size, &rules.class_names);
    for (place, value) in values.iter().enumerate() {
        if place > 0 {
            printer.text(" ");
        }
        value.show_in(&mut printer);
    }
    printer.finish(cx)
}

/// `print(…)`.
pub fn print(values: &[&dyn Show], cx: &mut Cx<'_>) -> Result<(), Error> {
    text(values, cx).map(|line| cx.output(OutputKind::Line(line)))
}

/// `emit`.
pub fn emit(event: impl Record, cx: &mut Cx<'_>) {
    cx.output(OutputKind::Event(Parcel::new(event)));
}

/// `alive(id)`.
#[inline]
pub fn alive(id: Ref, cx: &mut Cx<'_>) -> bool {
    let directory = cx.environment.directory;
    let Some(handle) = directory.find(id) else { return is_alive_elsewhere(id, cx) };
    cx.lane.reads.note(handle, false);
    matches!(directory.status(handle), Status::Alive | Status::Ghost)
}

/// For an object that the directory lacks.
fn is_alive_elsewhere(id: Ref, cx: &mut Cx<'_>) -> bool {
    if let Some(birth) = cx.birth_of(id) {
        return cx.lane.births[birth].place().is_some();
    }
    let status = if id.is_null() { Some(Status::Vacant) } else { cx.status_of_absent(id) };
    if status.is_none() {
        cx.lack(id);
    }
    status == Some(Status::Alive)
}

/// `rand(bound)` for an `int`.
#[inline]
pub fn rand_int(bound: i64, cx: &mut Cx<'_>) -> Result<i64, Error> {
    cx.stream().int(bound)
}

/// `rand(bound)` for a `float`.
#[inline]
pub fn rand_float(bound: Float, cx: &mut Cx<'_>) -> Result<Float, Error> {
    cx.stream().float(bound)
}

/// `array.shuffle()`.
pub fn shuffle<T: Value>(array: &mut Array<T>, cx: &mut Cx<'_>) -> Result<(), Error> {
    array.shuffle(cx.headers[cx.place].stream_mut(cx.running), &mut cx.budget)
}

/// `client.name`.
pub fn client_name(client: &Client) -> Result<Str, Raised> {
    client.0.clone().ok_or(Raised::NullReference)
}
