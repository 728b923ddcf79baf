//! Random records that fit a schema.

use fastrand::Rng;
use nsl_runtime::raw::{Draft, Simulation};
use nsl_runtime::schema::{Field, RecordKind, Schema, Type};
use nsl_runtime::{Client, Float, Parcel, Ref, Str};

const WORDS: [&str; 4] = ["", "north", "größe ✓", "a rather longer piece of text"];

/// A record of this kind, if the program has any. Its references are among `objects`.
pub(crate) fn record(kind: RecordKind, world: &Simulation, objects: &[Ref], random: &mut Rng) -> Option<Parcel> {
    let schema = world.program().schema();
    let record = random.choice(Vec::from_iter(schema.records.iter().filter(|record| record.kind == kind)))?;
    let mut maker = Maker { schema, objects, random, draft: Draft::new(record.number) };
    maker.value(Type::Record(record.number));
    Some(maker.draft.finish(world).expect("the record follows the schema"))
}

struct Maker<'a> {
    schema: &'a Schema,
    objects: &'a [Ref],
    random: &'a mut Rng,
    draft: Draft,
}

impl Maker<'_> {
    fn value(&mut self, ty: Type) {
        let Maker { schema, objects, random, draft } = self;
        match ty {
            Type::Bool => draft.value(&random.bool()),
            Type::Int => draft.value(&if random.u8(..10) == 0 { random.i64(..) } else { random.i64(-2..32) }),
            Type::Float => {
                let bits = if random.u8(..10) == 0 { random.i64(..) } else { random.i64(-4 << 32..4 << 32) };
                draft.value(&Float::from_bits(bits));
            }
            Type::String => draft.value(&Str::from(WORDS[random.usize(..WORDS.len())])),
            Type::Client => draft.value(&if random.bool() { Client::NULL } else { Client::named("ann") }),
            Type::Enum(place) => draft.count(random.usize(..schema.enums[place as usize].members.len())),
            Type::Ref(declared) => {
                let fitting = objects.iter().copied().filter(|id| schema.is_a(id.class(), declared));
                draft.value(&random.choice(Vec::from_iter(fitting.chain([Ref::NULL]))).unwrap_or_default());
            }
            Type::Vec2 => (0..2).for_each(|_| self.value(Type::Float)),
            Type::Vec3 => (0..3).for_each(|_| self.value(Type::Float)),
            Type::Array(&element) => self.list(3, &[element]),
            // With one entry at most, the keys are in order.
            Type::Map(&key, &value) => self.list(1, &[key, value]),
            Type::Record(number) => match schema.record(number).expect("the type is from this schema").fields {
                [] => draft.count(0),
                fields => fields.iter().for_each(|&Field(_, ty)| self.value(ty)),
            },
            _ => unreachable!("no value of {ty:?} can be made"),
        }
    }

    fn list(&mut self, longest: usize, element: &[Type]) {
        let length = self.random.usize(..=longest);
        self.draft.count(length);
        element.repeat(length).into_iter().for_each(|ty| self.value(ty));
    }
}
