//! Numbers the declarations for stored data.
//!
//! They go by name, so that moving a declaration or adding a test changes no number.

use la_arena::{ArenaMap, Idx};

use crate::effects::Effects;
use crate::program::{Class, ClassKind, Enum, Function, Name, Origin, Program, Record, RecordId};

/// The numbers below this are kept for built-in records.
const FIRST_OWN_RECORD: usize = 64;

#[derive(Debug)]
pub struct Numbers {
    pub enums: Order<Enum>,
    pub classes: Order<Class>,
    /// The functions that can suspend.
    pub routines: Order<Function>,
    /// Without the built-in ones.
    pub own_records: Order<Record>,
    /// These go in the order in which the program has them.
    built_in_records: ArenaMap<RecordId, usize>,
}

/// Declarations in order, and the place of each.
#[derive(Debug)]
pub struct Order<T> {
    pub ids: Vec<Idx<T>>,
    places: ArenaMap<Idx<T>, usize>,
}

impl<T> Order<T> {
    fn by<Key: Ord>(ids: impl Iterator<Item = Idx<T>>, key: impl Fn(Idx<T>) -> Key) -> Order<T> {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_by_key(|&id| key(id));
        Order { places: ids.iter().copied().zip(0..).collect(), ids }
    }

    pub fn place(&self, id: Idx<T>) -> usize {
        self.places[id]
    }
}

fn key(name: &Name) -> (&str, Origin) {
    (&name.text, name.origin)
}

impl Numbers {
    pub(super) fn of(program: &Program, effects: &Effects) -> Numbers {
        let class_key = |id: Idx<Class>| (program.classes[id].kind == ClassKind::Test, key(&program.classes[id].name));
        let classes = Order::by(program.classes.iter().map(|(id, _)| id), class_key);
        let suspending = program.functions.iter().map(|(id, _)| id).filter(|&id| effects.suspends(id));
        let routines = Order::by(suspending, |id| {
            let function = &program.functions[id];
            (function.class.map(|class| classes.place(class)), key(&function.name))
        });
        let (built_in, own): (Vec<_>, Vec<_>) =
            program.records.iter().partition(|(_, record)| record.name.origin == Origin::BuiltIn);
        Numbers {
            enums: Order::by(program.enums.iter().map(|(id, _)| id), |id| key(&program.enums[id].name)),
            classes,
            routines,
            own_records: Order::by(own.iter().map(|&(id, _)| id), |id| key(&program.records[id].name)),
            built_in_records: built_in.into_iter().map(|(id, _)| id).zip(0..).collect(),
        }
    }

    pub fn record(&self, id: RecordId) -> usize {
        self.built_in_records.get(id).copied().unwrap_or_else(|| FIRST_OWN_RECORD + self.own_records.place(id))
    }

    /// The same records, each once and in order of number.
    pub fn in_order(&self, records: &[RecordId]) -> Vec<RecordId> {
        let mut records = records.to_vec();
        records.sort_by_key(|&id| self.record(id));
        records.dedup();
        records
    }
}
