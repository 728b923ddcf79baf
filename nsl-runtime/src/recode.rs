//! Copies canonical bytes by the schema, changing only how floats, references, lengths and clients are written.

use crate::client::Client;
use crate::codec::{Data, Malformed, Reader, Writer};
use crate::id::Ref;
use crate::record::{Parcel, member};
use crate::schema::{Class, Execute, Field, RecordKind, Schema, Type};

/// What to do with the values that are not simply copied.
pub(crate) trait Recoder {
    /// Whether the others are.
    const COPIES: bool = true;

    fn float(&mut self, from: &mut Reader<'_>, out: &mut Writer) -> Result<(), Malformed> {
        from.word().map(|bits| out.word(bits))
    }

    /// `declared` is the name of the reference's class or interface, or `object`.
    fn reference(&mut self, _declared: &str, from: &mut Reader<'_>, out: &mut Writer) -> Result<(), Malformed> {
        Ref::read(from).map(|id| id.write(out))
    }

    /// Of an array or a map.
    fn length(&mut self, from: &mut Reader<'_>, out: &mut Writer) -> Result<usize, Malformed> {
        from.length().inspect(|&length| out.count(length as u64))
    }

    /// What to put into the last field of an input, in place of what is there.
    fn sender(&self) -> Option<&Client> {
        None
    }
}

/// Changes nothing.
pub(crate) struct Verbatim;

impl Recoder for Verbatim {}

/// Writes nothing, and allocates nothing.
pub(crate) struct Skip;

impl Recoder for Skip {
    const COPIES: bool = false;

    fn float(&mut self, from: &mut Reader<'_>, _: &mut Writer) -> Result<(), Malformed> {
        from.word().map(drop)
    }

    fn reference(&mut self, _: &str, from: &mut Reader<'_>, _: &mut Writer) -> Result<(), Malformed> {
        from.optional(|from| from.bytes(Ref::BYTES)).map(drop)
    }

    fn length(&mut self, from: &mut Reader<'_>, _: &mut Writer) -> Result<usize, Malformed> {
        from.length()
    }
}

/// One pass over some bytes.
pub(crate) struct Recoding<'a, 'bytes, R> {
    pub schema: &'a Schema,
    pub from: &'a mut Reader<'bytes>,
    pub out: &'a mut Writer,
    pub recoder: &'a mut R,
}

impl<R: Recoder> Recoding<'_, '_, R> {
    pub fn value(&mut self, ty: Type) -> Result<(), Malformed> {
        match ty {
            Type::Bool => self.flag().map(drop),
            Type::Int => self.count().map(drop),
            Type::String => self.text(),
            Type::Client => self.client(),
            Type::Bytes => self.from.blob().map(|bytes| self.put(|out| out.blob(bytes))),
            Type::Float => self.floats(1),
            Type::Vec2 => self.floats(2),
            Type::Vec3 => self.floats(3),
            Type::Array(&element) => self.list(|this| this.value(element)),
            Type::Map(&key, &value) => self.list(|this| this.value(key).and_then(|()| this.value(value))),
            Type::Enum(place) => {
                member(self.schema.enums[place as usize].members, &mut Reader::plain(self.from.rest()))?;
                self.count().map(drop)
            }
            Type::Record(number) => {
                let record = self.schema.record(number).ok_or(Malformed("an unknown record"))?;
                match record.fields {
                    [] => self.count().map(drop),
                    [fields @ .., _] if record.kind == RecordKind::Input => {
                        self.fields(fields).and_then(|()| self.sender())
                    }
                    fields => self.fields(fields),
                }
            }
            Type::Ref(declared) => self.recoder.reference(declared, self.from, self.out),
        }
    }

    /// A record after its number.
    pub fn parcel(&mut self) -> Result<(), Malformed> {
        let number = self.from.number()?;
        self.put(|out| out.count(number.into()));
        self.value(Type::Record(number))
    }

    /// The fields and suspended calls of an object.
    pub fn body(&mut self, class: &Class) -> Result<(), Malformed> {
        self.fields(class.fields)?;
        let Execute::Routine(execute) = class.execute else {
            return if class.fields.is_empty() { self.count().map(drop) } else { Ok(()) };
        };
        let mut next = Some(execute);
        while let Some(routine) = next.map(|place| &self.schema.routines[place as usize]) {
            let Some(place) = self.count()?.checked_sub(1) else { break };
            let point = usize::try_from(place).ok().and_then(|place| routine.points.get(place));
            let point = point.ok_or(Malformed::UNKNOWN_VARIANT)?;
            self.fields(point.locals)?;
            point.operands.iter().try_for_each(|&ty| self.value(ty))?;
            next = point.callee;
        }
        Ok(())
    }

    fn list(&mut self, mut element: impl FnMut(&mut Self) -> Result<(), Malformed>) -> Result<(), Malformed> {
        let length = self.recoder.length(self.from, self.out)?;
        (0..length).try_for_each(|_| element(self))
    }

    fn count(&mut self) -> Result<u64, Malformed> {
        self.from.count().inspect(|&count| self.put(|out| out.count(count)))
    }

    fn fields(&mut self, fields: &[Field]) -> Result<(), Malformed> {
        fields.iter().try_for_each(|&Field(_, ty)| self.value(ty))
    }

    fn floats(&mut self, count: usize) -> Result<(), Malformed> {
        (0..count).try_for_each(|_| self.recoder.float(self.from, self.out))
    }

    fn flag(&mut self) -> Result<bool, Malformed> {
        bool::read(self.from).inspect(|flag| self.put(|out| flag.write(out)))
    }

    fn text(&mut self) -> Result<(), Malformed> {
        self.from.text().map(|text| self.put(|out| out.blob(text.as_bytes())))
    }

    fn client(&mut self) -> Result<(), Malformed> {
        if self.flag()? { self.text() } else { Ok(()) }
    }

    fn sender(&mut self) -> Result<(), Malformed> {
        match self.recoder.sender() {
            Some(sender) => self.from.optional(Reader::text).map(|_| sender.write(self.out)),
            None => self.client(),
        }
    }

    fn put(&mut self, write: impl FnOnce(&mut Writer)) {
        if R::COPIES {
            write(self.out);
        }
    }
}

/// Makes `null` of each reference that has the wrong type or that `keep` does not give back.
struct Screen<'a, F> {
    schema: &'a Schema,
    sender: &'a Client,
    keep: F,
}

impl<F: Fn(Ref) -> bool> Recoder for Screen<'_, F> {
    fn reference(&mut self, declared: &str, from: &mut Reader<'_>, out: &mut Writer) -> Result<(), Malformed> {
        let id = Ref::read(from)?;
        if self.schema.is_a(id.class(), declared) && (self.keep)(id) { id } else { Ref::NULL }.write(out);
        Ok(())
    }

    // Also that of an input inside another, which a script might send on.
    fn sender(&self) -> Option<&Client> {
        Some(self.sender)
    }
}

impl Schema {
    /// The bytes of a player's input as it arrives: from `sender`, and with only the references that it `sees`.
    pub(crate) fn screen(&self, input: &Parcel, sender: &Client, sees: impl Fn(Ref) -> bool) -> Option<Vec<u8>> {
        self.record(input.number()).filter(|record| record.kind == RecordKind::Input)?;
        let (bytes, mut out) = (input.to_bytes(), Writer::default());
        let (from, recoder) = (&mut Reader::plain(&bytes), &mut Screen { schema: self, sender, keep: sees });
        Recoding { schema: self, from, out: &mut out, recoder }.parcel().ok()?;
        Some(out.bytes)
    }
}
