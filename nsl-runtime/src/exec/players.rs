//! The functions with which server code directs players. Each leaves a request for the end of the frame.

use nsl_std::{Array, Error, Str};

use super::Cx;
use crate::client::Client;
use crate::id::Ref;
use crate::input::{Command, Input};
use crate::output::{Output, OutputKind};
use crate::record::{Parcel, Record};

fn request(input: Input, cx: &mut Cx<'_>) {
    cx.lane.requests.push((cx.running, input));
}

/// `control(who, id)`.
pub fn control(who: Client, id: Ref, cx: &mut Cx<'_>) {
    request(Input::Command(who, Command::Control(id)), cx);
}

/// `release(who, id)`.
pub fn release(who: Client, id: Ref, cx: &mut Cx<'_>) {
    request(Input::Command(who, Command::Release(id)), cx);
}

/// `show(who, id)`.
pub fn show(who: Client, id: Ref, cx: &mut Cx<'_>) {
    request(Input::Command(who, Command::Show(id)), cx);
}

/// `hide(who, id)`.
pub fn hide(who: Client, id: Ref, cx: &mut Cx<'_>) {
    request(Input::Command(who, Command::Hide(id)), cx);
}

/// `view(who, ids)`.
pub fn view(who: Client, ids: Array<Ref>, cx: &mut Cx<'_>) -> Result<(), Error> {
    cx.budget.walk(ids.as_slice().len() as u64)?;
    request(Input::Command(who, Command::View(ids)), cx);
    Ok(())
}

/// `viewAll(who)`.
pub fn view_all(who: Client, cx: &mut Cx<'_>) {
    request(Input::Command(who, Command::ViewAll), cx);
}

/// `kick(who, reason)`.
pub fn kick(who: Client, reason: Str, cx: &mut Cx<'_>) {
    request(Input::Command(who, Command::Kick(reason)), cx);
}

/// `transfer(who, region)`.
pub fn transfer(who: Client, region: Str, cx: &mut Cx<'_>) {
    request(Input::Command(who, Command::Transfer(region)), cx);
}

/// `join(name)`, in a test.
pub fn join(name: Str, cx: &mut Cx<'_>) -> Client {
    let who = Client(Some(name));
    request(Input::Join(who.clone()), cx);
    who
}

/// `submit(who, input)`, in a test.
pub fn submit(who: Client, input: impl Record, cx: &mut Cx<'_>) {
    request(Input::Submit { who, to: Ref::NULL, input: Parcel::new(input) }, cx);
}

/// `leave(who)`, in a test.
pub fn leave(who: Client, cx: &mut Cx<'_>) {
    request(Input::Leave(who), cx);
}

/// `emit event to who`.
pub fn emit_to(event: impl Record, who: Client, cx: &mut Cx<'_>) {
    cx.lane.outputs.push(Output { by: cx.running, to: Some(who), kind: OutputKind::Event(Parcel::new(event)) });
}
