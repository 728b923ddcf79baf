//! The sections that open every snapshot and replay: which program it is, and how it was set up.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use nsl_std::Float;

use super::container::{Section, SectionReader, SectionWriter};
use super::envelope::{Unpacker, pack, unpack};
use super::{FORMAT_VERSION, FileKind, Identity, LoadError};
use crate::codec::Malformed;
use crate::program::Program;
use crate::schema::{BUILT_IN_RECORDS, Class, ClassKind, Execute, Field, RecordKind, Schema};
use crate::settings::{Limits, ParamValue, Settings};

pub(super) fn begin(kind: FileKind, program: &Program, settings: &Settings) -> SectionWriter {
    let mut out = SectionWriter::new(kind, FORMAT_VERSION, program.fingerprint());
    out.section(Section::NAME, &pack(program.name()));
    out.section(Section::SOURCES, &pack(program.sources()));
    out.section(Section::SCHEMA, &pack_schema(program.schema()));
    out.section(Section::SETTINGS, &pack_settings(settings));
    out
}

/// Reads what [`begin`] wrote, if `program` wrote it.
pub(super) fn open<'a>(
    kind: FileKind,
    program: &Program,
    bytes: &'a [u8],
) -> Result<(SectionReader<'a>, Settings), LoadError> {
    let (mut from, fingerprint) = SectionReader::open(kind, bytes)?;
    let name: &str = unpack(from.expect(Section::NAME)?)?;
    if fingerprint != program.fingerprint() {
        return Err(LoadError::OtherProgram {
            stored: Identity { name: name.into(), fingerprint },
            running: Identity { name: program.name().into(), fingerprint: program.fingerprint() },
        });
    }
    let settings = unpack_settings(from.expect(Section::SETTINGS)?)?;
    Ok((from, settings))
}

pub(crate) fn pack_settings(settings: &Settings) -> Vec<u8> {
    let Limits { steps, depth, size, mailbox, objects } = settings.limits;
    let mut bytes = pack((settings.seed, steps, depth, size, mailbox, objects, settings.region_delay.get()));
    bytes.extend(pack(settings.params.len() as u64));
    for (name, value) in &settings.params {
        bytes.extend(match value {
            ParamValue::Bool(value) => pack((name, 0_u8, value)),
            ParamValue::Int(value) => pack((name, 1_u8, value)),
            ParamValue::Float(value) => pack((name, 2_u8, value.to_bits())),
            ParamValue::String(value) => pack((name, 3_u8, &**value)),
        });
    }
    bytes
}

pub(crate) fn unpack_settings(bytes: &[u8]) -> Result<Settings, Malformed> {
    let mut from = Unpacker(bytes);
    let (seed, steps, depth, size, mailbox, objects, delay) = from.take()?;
    let region_delay = NonZeroU32::new(delay).ok_or(Malformed("crossings that take no time"))?;
    if depth > Limits::DEEPEST {
        return Err(Malformed("an impossible limit on call depth"));
    }
    let mut settings =
        Settings { seed, limits: Limits { steps, depth, size, mailbox, objects }, region_delay, ..Settings::default() };
    for _ in 0..from.take::<u64>()? {
        let (name, ty): (&str, u8) = from.take()?;
        let value = match ty {
            0 => ParamValue::Bool(from.take()?),
            1 => ParamValue::Int(from.take()?),
            2 => ParamValue::Float(Float::from_bits(from.take()?)),
            3 => ParamValue::String(from.take::<&str>()?.into()),
            _ => return Err(Malformed("a param of an unknown type")),
        };
        settings.params.insert(name.into(), value);
    }
    from.finish().map(|()| settings)
}

/// Everything refers to everything else by name, and types are spelled as in NSL.
fn pack_schema(schema: &Schema) -> Vec<u8> {
    let fields = |fields: &[Field]| fields.iter().map(|&Field(name, ty)| (name, schema.spell(ty))).collect::<Vec<_>>();
    let routine_name = |place: u32| schema.routines[place as usize].name;
    let classes: Vec<_> = schema.classes.iter().take_while(|class| class.kind != ClassKind::Test).collect();

    let enums = schema.enums.iter().map(|declared| (declared.name, declared.members));
    let records = BUILT_IN_RECORDS.iter().chain(schema.records);
    let records = records.map(|record| (record.name, record.number, keyword(record.kind), fields(record.fields)));
    let routines = routines_of(&classes, schema).into_iter().map(|place| {
        let routine = &schema.routines[place as usize];
        let points = routine.points.iter().map(|point| {
            let operands: Vec<_> = point.operands.iter().map(|&ty| schema.spell(ty)).collect();
            (point.line, fields(point.locals), operands, point.callee.map(routine_name))
        });
        (routine.name, routine.file, list(points))
    });
    let classes = classes.iter().map(|class| {
        let (has_execute, routine) = (class.execute != Execute::None, routine_of(class).map(routine_name));
        (class.name, class.kind == ClassKind::Server, fields(class.fields), class.receives, has_execute, routine)
    });
    pack((list(enums), list(records), list(classes), list(routines)))
}

fn list<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect()
}

fn keyword(kind: RecordKind) -> &'static str {
    match kind {
        RecordKind::Struct => "struct",
        RecordKind::Message => "message",
        RecordKind::Input => "input",
        RecordKind::Event => "event",
        RecordKind::Exception => "exception",
    }
}

fn routine_of(class: &Class) -> Option<u32> {
    if let Execute::Routine(place) = class.execute { Some(place) } else { None }
}

/// The routines in which objects of these classes can be suspended.
fn routines_of(classes: &[&Class], schema: &Schema) -> BTreeSet<u32> {
    let mut found = BTreeSet::new();
    let mut unseen = list(classes.iter().filter_map(|class| routine_of(class)));
    while let Some(place) = unseen.pop() {
        if found.insert(place) {
            unseen.extend(schema.routines[place as usize].points.iter().filter_map(|point| point.callee));
        }
    }
    found
}
