//! Reads any object through the schema, with no help from its class.

use std::fmt;

use nsl_std::{Float, Str, Stream, Vec2, Vec3};

use crate::client::Client;
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::{Handle, Ref};
use crate::output::Location;
use crate::record::member;
use crate::schema::{Execute, Field, Schema, Type};
use crate::store::{Envelope, Store};

/// The whole state of one object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Its identity.
    pub id: Ref,
    /// The name of its class.
    pub class: &'static str,
    /// Whether it ended in the last frame.
    pub ended: bool,
    /// Its random stream.
    pub stream: Stream,
    /// The frame in which it runs next, unless mail wakes it sooner.
    pub wake: Option<u64>,
    /// If it is waiting, the numbers of the messages that end the wait; empty for all of them.
    pub heeds: Option<Vec<u16>>,
    /// Whether its mailbox has overflowed, so that it faults in the next frame.
    pub overflowed: bool,
    /// The messages that wait for it, in order.
    pub mailbox: Vec<Value>,
    /// The objects that it watches.
    pub watches: Vec<Ref>,
    /// Its fields, as declared.
    pub fields: Vec<(&'static str, Value)>,
    /// Its suspended calls, `execute` first.
    pub calls: Vec<Call>,
}

/// A suspended call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// Where it is suspended.
    pub location: Location,
    /// The number of that resume point in its function, from 1.
    pub point: u32,
    /// The parameters and locals in scope.
    pub locals: Vec<(&'static str, Value)>,
    /// What the enclosing loops and expressions have evaluated so far.
    pub operands: Vec<Value>,
}

/// A value of any NSL type. It displays as NSL prints it, except that strings are quoted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(Float),
    /// A `string`.
    String(Str),
    /// A `vec2`.
    Vec2(Vec2),
    /// A `vec3`.
    Vec3(Vec3),
    /// The elements of an array.
    Array(Vec<Value>),
    /// The entries of a map, in order.
    Map(Vec<(Value, Value)>),
    /// The name of an enum's member.
    Member(&'static str),
    /// The name and the fields of a record.
    Record(&'static str, Vec<(&'static str, Value)>),
    /// A reference and the name of its class, which is empty for `null`.
    Ref(Ref, &'static str),
    /// A `client`.
    Client(Client),
}

impl Store {
    pub(crate) fn inspect(&self, handle: Handle) -> Object {
        let mut out = Writer::default();
        self.write_object(handle, &mut out);
        let mut from = Reader::plain(&out.bytes);
        let object = self.program.schema().read_object(self.directory.id(handle), &mut from);
        object.expect("the schema describes what the classes write")
    }
}

impl Schema {
    pub(crate) fn read_object(&self, id: Ref, from: &mut Reader<'_>) -> Result<Object, Malformed> {
        let class = &self.classes[usize::from(id.class())];
        let Envelope { ended, stream, wake, heeds, overflowed, mailbox, watches } = Envelope::read(from, |from| {
            let number = from.number()?;
            self.read_value(Type::Record(number), from)
        })?;
        let fields = self.read_fields(class.fields, from)?;
        let calls =
            if let Execute::Routine(execute) = class.execute { self.read_calls(execute, from)? } else { vec![] };
        Ok(Object { id, class: class.name, ended, stream, wake, heeds, overflowed, mailbox, watches, fields, calls })
    }

    fn read_calls(&self, execute: u32, from: &mut Reader<'_>) -> Result<Vec<Call>, Malformed> {
        let (mut calls, mut next) = (Vec::new(), Some(execute));
        while let Some(routine) = next.map(|place| &self.routines[place as usize]) {
            let number = from.count()? as u32;
            let Some(place) = number.checked_sub(1) else { break };
            let point = routine.points.get(place as usize).ok_or(Malformed::UNKNOWN_VARIANT)?;
            calls.push(Call {
                location: Location { function: routine.name, file: routine.file, line: point.line },
                point: number,
                locals: self.read_fields(point.locals, from)?,
                operands: point.operands.iter().map(|&ty| self.read_value(ty, from)).collect::<Result<_, _>>()?,
            });
            next = point.callee;
        }
        Ok(calls)
    }

    fn read_fields(&self, fields: &[Field], from: &mut Reader<'_>) -> Result<Vec<(&'static str, Value)>, Malformed> {
        fields.iter().map(|&Field(name, ty)| Ok((name, self.read_value(ty, from)?))).collect()
    }

    pub(crate) fn read_value(&self, ty: Type, from: &mut Reader<'_>) -> Result<Value, Malformed> {
        Ok(match ty {
            Type::Bool => Value::Bool(Data::read(from)?),
            Type::Int => Value::Int(Data::read(from)?),
            Type::Float => Value::Float(Data::read(from)?),
            Type::String => Value::String(Data::read(from)?),
            Type::Vec2 => Value::Vec2(Data::read(from)?),
            Type::Vec3 => Value::Vec3(Data::read(from)?),
            Type::Client => Value::Client(Data::read(from)?),
            Type::Bytes => Value::Array(from.blob()?.iter().map(|&byte| Value::Int(byte.into())).collect()),
            Type::Array(&element) => Value::Array(from.sequence(|from| self.read_value(element, from))?),
            Type::Map(&key, &value) => {
                Value::Map(from.sequence(|from| Ok((self.read_value(key, from)?, self.read_value(value, from)?)))?)
            }
            Type::Enum(place) => Value::Member(member(self.enums[place as usize].members, from)?),
            Type::Record(number) => {
                let record = self.record(number).ok_or(Malformed("an unknown record"))?;
                if record.fields.is_empty() {
                    from.count()?;
                }
                Value::Record(record.name, self.read_fields(record.fields, from)?)
            }
            Type::Ref(_) => {
                let id = Ref::read(from)?;
                Value::Ref(id, self.classes.get(usize::from(id.class())).map_or("", |class| class.name))
            }
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Bool(value) => value.fmt(out),
            Value::Int(value) => value.fmt(out),
            Value::Float(value) => value.fmt(out),
            Value::String(value) => write!(out, "{:?}", &**value),
            Value::Vec2(Vec2 { x, y }) => write!(out, "({x}, {y})"),
            Value::Vec3(Vec3 { x, y, z }) => write!(out, "({x}, {y}, {z})"),
            Value::Array(elements) => write!(out, "[{}]", list(elements.iter().map(Value::to_string))),
            Value::Map(entries) => write!(out, "{{{}}}", list(entries.iter().map(|(key, to)| format!("{key}: {to}")))),
            Value::Member(name) => name.fmt(out),
            Value::Record(name, fields) => write!(out, "{name}({})", list(fields.iter().map(|(_, v)| v.to_string()))),
            Value::Ref(id, class) => write!(out, "{class}{id}"),
            Value::Client(client) => client.name().unwrap_or("null").fmt(out),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
