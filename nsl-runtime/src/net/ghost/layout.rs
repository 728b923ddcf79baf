//! The shared fields of a class, cut into parts that change on their own.

use crate::codec::{Data, Malformed, Reader, Writer};
use crate::recode::{Recoder, Recoding, Skip};
use crate::schema::{Class, Execute, Field, Schema, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Float,
    Int,
    /// A `bool` or an enum. Unlike the two above, it is never extrapolated.
    Choice,
    /// A string, a reference or a client.
    Whole(Type),
    /// An array's element, or a map's key and value.
    List(Type, Option<Type>),
}

pub(crate) struct Layout {
    pub schema: &'static Schema,
    pub shapes: Vec<Shape>,
    /// Before each part and after the last, how many bytes the fields that are not shared take when blank.
    pub gaps: Vec<usize>,
}

/// A part, as it is in canonical bytes.
#[derive(Clone, Copy)]
pub(super) enum Piece<'a> {
    Number(i64),
    Bytes(&'a [u8]),
}

impl Layout {
    /// By class.
    pub fn all(schema: &'static Schema) -> Vec<Layout> {
        schema.classes.iter().map(|class| Layout::of(class, schema)).collect()
    }

    fn of(class: &Class, schema: &'static Schema) -> Layout {
        let (mut layout, mut gap) = (Layout { schema, shapes: Vec::new(), gaps: Vec::new() }, 0);
        for (place, &Field(_, ty)) in (0..).zip(class.fields) {
            let is_shared = class.shared.binary_search(&place).is_ok();
            flatten(ty, schema, &mut |shape| {
                if is_shared {
                    layout.shapes.push(shape);
                    layout.gaps.push(std::mem::take(&mut gap));
                } else {
                    gap += if shape == Shape::Float { 8 } else { 1 };
                }
            });
        }
        // An `execute` that has not begun is one byte, and so is a class with nothing in it.
        layout.gaps.push(gap + usize::from(matches!(class.execute, Execute::Routine(_)) || class.fields.is_empty()));
        layout
    }

    /// Takes the next part from bytes that a class wrote.
    pub(super) fn take<'a>(&self, shape: Shape, from: &mut Reader<'a>) -> Piece<'a> {
        let piece = match shape {
            Shape::Float => from.word().map(|bits| Piece::Number(bits as i64)),
            Shape::Int => i64::read(from).map(Piece::Number),
            Shape::Choice => from.count().map(|number| Piece::Number(number as i64)),
            Shape::Whole(_) => span(from, |from| self.skip(shape, from)).map(Piece::Bytes),
            Shape::List(..) => {
                span(from, |from| (0..from.length()?).try_for_each(|_| self.skip(shape, from))).map(Piece::Bytes)
            }
        };
        piece.expect("the schema describes what the classes write")
    }

    /// The elements of a list.
    pub(super) fn elements<'a>(&self, shape: Shape, list: &'a [u8]) -> Result<Vec<&'a [u8]>, Malformed> {
        Reader::plain(list).sequence(|from| span(from, |from| self.skip(shape, from)))
    }

    /// Passes over one element of a list, or over a whole value.
    fn skip(&self, shape: Shape, from: &mut Reader<'_>) -> Result<(), Malformed> {
        shape.element(&mut Recoding { schema: self.schema, from, out: &mut Writer::default(), recoder: &mut Skip })
    }
}

/// The bytes that `pass` takes.
fn span<'a>(
    from: &mut Reader<'a>,
    pass: impl FnOnce(&mut Reader<'a>) -> Result<(), Malformed>,
) -> Result<&'a [u8], Malformed> {
    let before = from.rest();
    pass(from).map(|()| &before[..before.len() - from.rest().len()])
}

impl Shape {
    /// Passes over one element of a list, or over a whole value.
    pub fn element(self, recoding: &mut Recoding<'_, '_, impl Recoder>) -> Result<(), Malformed> {
        match self {
            Shape::Whole(ty) | Shape::List(ty, None) => recoding.value(ty),
            Shape::List(key, Some(value)) => recoding.value(key).and_then(|()| recoding.value(value)),
            Shape::Float | Shape::Int | Shape::Choice => unreachable!("a number has no elements"),
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Shape::Float | Shape::Int | Shape::Choice)
    }
}

fn flatten(ty: Type, schema: &Schema, add: &mut dyn FnMut(Shape)) {
    match ty {
        Type::Bool | Type::Enum(_) => add(Shape::Choice),
        Type::Int => add(Shape::Int),
        Type::Float => add(Shape::Float),
        Type::Vec2 => (0..2).for_each(|_| add(Shape::Float)),
        Type::Vec3 => (0..3).for_each(|_| add(Shape::Float)),
        Type::String | Type::Bytes | Type::Client | Type::Ref(_) => add(Shape::Whole(ty)),
        Type::Array(&element) => add(Shape::List(element, None)),
        Type::Map(&key, &value) => add(Shape::List(key, Some(value))),
        Type::Record(number) => match schema.record(number).expect("the type is from this schema").fields {
            [] => add(Shape::Choice),
            fields => fields.iter().for_each(|&Field(_, ty)| flatten(ty, schema, add)),
        },
    }
}
