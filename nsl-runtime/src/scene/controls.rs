//! From a viewer's keys and pointer to the inputs of `std.controls`.

use std::collections::BTreeSet;

use nsl_std::{Float, Vec2};

use crate::client::Client;
use crate::codec::{Data, Reader, Writer};
use crate::id::Ref;
use crate::program::Program;
use crate::record::Parcel;
use crate::schema::{Field, Record, RecordKind, Schema, Type};

/// Something that a player does in a window. Places are in the world's units, under the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are named for what they are")]
pub enum Gesture<'a> {
    /// `code` is a browser's `KeyboardEvent.code`. Repeats and unknown keys are ignored.
    Key { code: &'a str, is_down: bool },
    /// The pointer has moved, or the camera has moved under it.
    Pointer { at: [f64; 2] },
    /// `button` is a browser's `PointerEvent.button`.
    Button { button: u8, is_down: bool, at: [f64; 2] },
    /// The window has lost the keyboard, so everything is let go.
    Blur,
}

const BUTTONS: [&str; 3] = ["Left", "Middle", "Right"];

/// One player's keys and pointer.
///
/// An input is known by its name and its fields, and is made only if some class receives it.
#[derive(Debug)]
pub struct Controls {
    program: &'static Program,
    keys: BTreeSet<String>,
    buttons: [bool; BUTTONS.len()],
    pointer: Option<Vec2>,
    /// What the controlled objects have been told.
    told_pointer: Option<Vec2>,
    told_arrows: Option<Vec2>,
    controlled: Vec<Ref>,
    ready: Vec<Parcel>,
    /// What is held after the gestures that have been deferred.
    deferred: Option<Box<Controls>>,
}

/// The value of a field.
#[derive(Clone, Copy)]
enum Part<'a> {
    Vector(Vec2),
    Member(&'a str),
}

impl Controls {
    /// With nothing held down.
    pub fn new(program: &'static Program) -> Controls {
        Controls {
            program,
            keys: BTreeSet::new(),
            buttons: Default::default(),
            pointer: None,
            told_pointer: None,
            told_arrows: Some(Vec2::ZERO),
            controlled: Vec::new(),
            ready: Vec::new(),
            deferred: None,
        }
    }

    /// Whether the program receives any standard input, and so can be played in a viewer.
    pub fn is_playable(&self) -> bool {
        let (at, key) = (Part::Vector(Vec2::ZERO), [("key", Part::Member("Space"))]);
        let click = [("at", at), ("button", Part::Member(BUTTONS[0]))];
        let inputs: [(_, &[_]); 6] = [
            ("Arrows", &[("direction", at)]),
            ("KeyDown", &key),
            ("KeyUp", &key),
            ("PointerMove", &click[..1]),
            ("PointerDown", &click),
            ("PointerUp", &click),
        ];
        inputs.iter().any(|(name, parts)| self.build(name, parts).is_some())
    }

    /// Notes what the player has done.
    pub fn handle(&mut self, gesture: Gesture<'_>) {
        self.catch_up();
        match gesture {
            Gesture::Key { code, is_down } => self.key(key_name(code), is_down),
            Gesture::Pointer { at } => self.pointer = Some(place(at)),
            Gesture::Button { button, is_down, at } => {
                self.pointer = Some(place(at));
                self.button(button.into(), is_down);
            }
            Gesture::Blur => {
                self.keys.clone().iter().for_each(|key| self.key(key, false));
                (0..BUTTONS.len()).for_each(|button| self.button(button, false));
            }
        }
    }

    /// Notes what the player has done while no input can be sent. Only the keys and buttons that end up otherwise than
    /// they were make inputs, so a lost connection is not followed by a burst of stale ones.
    pub fn defer(&mut self, gesture: Gesture<'_>) {
        let (program, buttons, pointer) = (self.program, self.buttons, self.pointer);
        let copy = || Box::new(Controls { keys: self.keys.clone(), buttons, pointer, ..Controls::new(program) });
        let deferred = self.deferred.get_or_insert_with(copy);
        deferred.handle(gesture);
        deferred.ready.clear();
    }

    /// The inputs since the last call, each to be submitted to `null`. Call it about once a frame, with the objects that
    /// the player controls: when there is a new one, the arrows and the pointer are told again.
    pub fn take(&mut self, controlled: &[Ref]) -> Vec<Parcel> {
        self.catch_up();
        if self.controlled != controlled {
            if controlled.iter().any(|id| !self.controlled.contains(id)) {
                (self.told_arrows, self.told_pointer) = (None, None);
                self.tell_arrows();
            }
            self.controlled = controlled.to_vec();
        }
        self.tell_pointer();
        std::mem::take(&mut self.ready)
    }

    fn catch_up(&mut self) {
        let Some(now) = self.deferred.take() else { return };
        self.pointer = now.pointer;
        (&self.keys ^ &now.keys).iter().for_each(|key| self.key(key, now.keys.contains(key)));
        now.buttons.iter().enumerate().for_each(|(button, &is_down)| self.button(button, is_down));
    }

    fn key(&mut self, name: &str, is_down: bool) {
        // More than a keyboard has can only come from a page that has gone wrong.
        let has_room = self.keys.len() < 256 && name.len() < 32;
        if if is_down { has_room && self.keys.insert(name.to_owned()) } else { self.keys.remove(name) } {
            self.tell_pointer();
            self.tell_arrows();
            self.tell(if is_down { "KeyDown" } else { "KeyUp" }, &[("key", Part::Member(name))]);
        }
    }

    fn button(&mut self, button: usize, is_down: bool) {
        if self.buttons.get_mut(button).is_some_and(|was_down| std::mem::replace(was_down, is_down) != is_down) {
            let at = Part::Vector(self.pointer.unwrap_or_default());
            self.tell_pointer();
            let name = if is_down { "PointerDown" } else { "PointerUp" };
            self.tell(name, &[("at", at), ("button", Part::Member(BUTTONS[button]))]);
        }
    }

    fn tell_arrows(&mut self) {
        let held = |names: [&str; 2]| i64::from(names.iter().any(|&name| self.keys.contains(name)));
        let axis = |more, less| Float::from_int(held(more) - held(less));
        let direction = Vec2::new(axis(["Right", "D"], ["Left", "A"]), axis(["Down", "S"], ["Up", "W"])).normalize();
        if self.told_arrows.replace(direction) != Some(direction) {
            self.tell("Arrows", &[("direction", Part::Vector(direction))]);
        }
    }

    fn tell_pointer(&mut self) {
        if let Some(at) = self.pointer.filter(|&at| self.told_pointer.replace(at) != Some(at)) {
            self.tell("PointerMove", &[("at", Part::Vector(at))]);
        }
    }

    fn tell(&mut self, name: &str, parts: &[(&str, Part<'_>)]) {
        self.ready.extend(self.build(name, parts));
    }

    fn build(&self, name: &str, parts: &[(&str, Part<'_>)]) -> Option<Parcel> {
        let schema = self.program.schema();
        let is_received = |record: &Record| schema.classes.iter().any(|class| class.receives.contains(&record.number));
        let inputs = schema.records.iter().filter(|record| record.name == name && record.kind == RecordKind::Input);
        let bytes = inputs.filter(|record| is_received(record)).find_map(|record| fill(schema, record, parts))?;
        self.program.read_message(&mut Reader::plain(&bytes)).ok()
    }
}

/// The canonical bytes of an input, if these are its fields.
fn fill(schema: &Schema, record: &Record, parts: &[(&str, Part<'_>)]) -> Option<Vec<u8>> {
    let (_sender, fields) = record.fields.split_last().filter(|(_, fields)| fields.len() == parts.len())?;
    let mut out = Writer::with_room();
    out.count(record.number.into());
    for (&Field(name, ty), &(wanted, part)) in fields.iter().zip(parts) {
        match (name == wanted, ty, part) {
            (true, Type::Vec2, Part::Vector(vector)) => vector.write(&mut out),
            (true, Type::Enum(place), Part::Member(member)) => {
                out.count(schema.enums[place as usize].members.iter().position(|&name| name == member)? as u64);
            }
            _ => return None,
        }
    }
    Client::NULL.write(&mut out);
    Some(out.bytes)
}

/// The member of `Key` for a browser's code.
fn key_name(code: &str) -> &str {
    match code {
        "ShiftLeft" | "ShiftRight" => "Shift",
        "ControlLeft" | "ControlRight" => "Control",
        "AltLeft" | "AltRight" => "Alt",
        "NumpadEnter" => "Enter",
        _ => code.strip_prefix("Key").or(code.strip_prefix("Arrow")).unwrap_or(code),
    }
}

/// Rounds to 1/4096 of a unit, so that a camera's jitter is no movement.
fn place(at: [f64; 2]) -> Vec2 {
    let [x, y] = at.map(|part| Float::from_bits(((part * 4096.0).round() as i64).saturating_mul(1 << 20)));
    Vec2::new(x, y)
}
