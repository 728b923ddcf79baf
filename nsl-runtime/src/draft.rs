//! Builds a record from outside, without its Rust type.

use crate::codec::{Data, Malformed, Reader, Writer};
use crate::recode::{Recoding, Verbatim};
use crate::record::Parcel;
use crate::schema::{Field, Type};
use crate::simulation::Simulation;
use crate::store::Store;

/// The canonical bytes of a message or an input, with gaps for the fields that take their default.
///
/// An initialiser may depend on params, so only a world can fill the gaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    bytes: Vec<u8>,
    gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Gap {
    /// How many bytes come before it.
    at: usize,
    record: u16,
    field: usize,
}

impl Draft {
    /// Begins the record with this number. Its fields follow in the order of the schema.
    pub fn new(record: u16) -> Draft {
        let mut draft = Draft { bytes: Vec::new(), gaps: Vec::new() };
        draft.count(record.into());
        draft
    }

    /// Adds a value.
    pub fn value(&mut self, value: &impl Data) {
        self.write(|out| value.write(out));
    }

    /// Adds the length of an array or a map, the place of an enum's member, or 0 for a record without fields.
    pub fn count(&mut self, count: usize) {
        self.write(|out| out.count(count as u64));
    }

    /// Adds the default of the field with this place in a record.
    pub fn leave_out(&mut self, record: u16, field: usize) {
        self.gaps.push(Gap { at: self.bytes.len(), record, field });
    }

    /// The record, if what was added fits the world's schema.
    pub fn finish(&self, world: &Simulation) -> Result<Parcel, Malformed> {
        let (store, mut out, mut copied) = (world.store(), Writer::default(), 0);
        for &Gap { at, record, field } in &self.gaps {
            out.bytes.extend_from_slice(&self.bytes[copied..at]);
            write_default_field(store, record, field, &mut out)?;
            copied = at;
        }
        out.bytes.extend_from_slice(&self.bytes[copied..]);
        let mut from = Reader::plain(&out.bytes);
        let parcel = store.program.read_message(&mut from)?;
        from.finish().map(|()| parcel)
    }

    fn write(&mut self, write: impl FnOnce(&mut Writer)) {
        let mut out = Writer { bytes: std::mem::take(&mut self.bytes) };
        write(&mut out);
        self.bytes = out.bytes;
    }
}

fn write_default_field(store: &Store, record: u16, place: usize, out: &mut Writer) -> Result<(), Malformed> {
    let schema = store.program.schema();
    let fields = schema.record(record).and_then(|record| record.fields.get(..=place));
    let mut whole = Writer::default();
    write_default(store, Type::Record(record), &mut whole);
    let (from, mut field) = (&mut Reader::plain(&whole.bytes), Writer::default());
    for &Field(_, ty) in fields.ok_or(Malformed("an unknown field"))? {
        field.bytes.clear();
        Recoding { schema, from, out: &mut field, recoder: &mut Verbatim }.value(ty)?;
    }
    out.bytes.append(&mut field.bytes);
    Ok(())
}

fn write_default(store: &Store, ty: Type, out: &mut Writer) {
    match ty {
        Type::Float => out.word(0),
        Type::Vec2 => (0..2).for_each(|_| out.word(0)),
        Type::Vec3 => (0..3).for_each(|_| out.word(0)),
        Type::Record(number) => {
            let initial = store.program.0.initial_records.iter().find(|&&(record, _)| record == number);
            match (initial, store.program.schema().record(number).map_or(&[][..], |record| record.fields)) {
                (Some((_, write)), _) => write(&*store.globals, out),
                (None, []) => out.count(0),
                (None, fields) => fields.iter().for_each(|&Field(_, ty)| write_default(store, ty, out)),
            }
        }
        // False, zero, empty, the first member or null.
        _ => out.count(0),
    }
}
