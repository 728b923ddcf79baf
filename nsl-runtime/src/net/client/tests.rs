//! Updates that no server would send.

use std::borrow::Cow;

use super::mirror::Mirror;
use crate::abi::v1::schema::{self, ClassKind, Execute, Field, Schema, Type};
use crate::abi::v1::*;
use crate::border::Place;
use crate::id::Family;
use crate::net::ghost::{Edit, Surprise};
use crate::net::wire::Update;
use crate::raw::{Options, Simulation};
use crate::store::{Envelope, Portrait};

/// An object of either of two classes, of which only the second shares its field.
#[derive(Clone, Default)]
struct Cell<const CLASS: u16> {
    value: i64,
}

impl<const CLASS: u16> Data for Cell<CLASS> {
    fn write(&self, out: &mut Writer) {
        self.value.write(out);
    }

    fn read(from: &mut Reader<'_>) -> Decoded<Self> {
        Data::read(from).map(|value| Cell { value })
    }
}

#[derive(Default)]
struct Shared(Table<Cell<0>>, Table<Cell<1>>);

impl Globals for Shared {
    fn compute(&mut self, _: &Settings, _: &mut Cx<'_>, _: Depth) -> Result {
        Ok(())
    }

    fn populate(&self, _: &mut Cx<'_>, _: Depth) -> Result {
        Ok(())
    }

    fn fps(&self) -> i64 {
        30
    }
}

macro_rules! classes {
    ($($number:tt),*) => {$(
        impl Class for Cell<$number> {
            type Globals = Shared;
            type View = ();
            const NUMBER: u16 = $number;

            fn table(shared: &mut Shared) -> &mut Table<Self> {
                &mut shared.$number
            }

            fn publish(&self, (): &mut ()) {}

            fn resume(&mut self, _: &Shared, _: &mut Cx<'_>, _: Depth) -> Result<Run<(), ()>> {
                Ok(Run::Done(()))
            }
        }
    )*};
}

classes!(0, 1);

const CLOSED: schema::Class = schema::Class {
    name: "Closed",
    kind: ClassKind::Ordinary,
    fields: &[Field("value", Type::Int)],
    shared: &[],
    interfaces: &[],
    receives: &[],
    execute: Execute::None,
};
const OPEN: schema::Class = schema::Class { name: "Open", shared: &[0], ..CLOSED };

static CELLS: Program = Definition {
    name: "cells",
    fingerprint: 1,
    sources: &[],
    params: &[],
    schema: Schema { enums: &[], records: &[], classes: &[CLOSED, OPEN], routines: &[] },
    tests: &[],
    wait_lists: &[],
    messages: &[],
    initial_records: &[],
    columns: &[new_column::<Cell<0>>, new_column::<Cell<1>>],
    globals: new_globals::<Shared>,
    travels: false,
    deep_calls: false,
}
.program();

#[test]
fn ghosts_that_are_equal_but_for_their_class_stay_apart() {
    let world = Simulation::empty(
        &CELLS,
        Settings::default(),
        Options { threads: 1, history: 1, stress: false },
        Place::main(),
    );
    let mut mirror = Mirror::new(world.unwrap(), 0);
    let [closed, open] = [0, 1].map(|class| Family::of(Ref::NULL, 0).child(0, class));
    let (stream, mailbox, watches) = Default::default();
    let envelope = Envelope { ended: false, stream, wake: None, heeds: None, overflowed: false, mailbox, watches };
    let portraits = vec![Portrait { id: closed, envelope, body: vec![0] }];
    assert_eq!(mirror.confirm(&mut Update { portraits, ..Update::default() }).trouble, None);

    let grown = Surprise { has_ended: false, edits: vec![(0, Edit::Number { change: 3, slope: 0 })] };
    let ghosts =
        vec![(open, Cow::Borrowed(&grown)), (closed, Cow::Owned(Surprise::default())), (open, Cow::Borrowed(&grown))];
    assert_eq!(mirror.confirm(&mut Update { ghosts, ..Update::default() }).trouble, None);
    let store = mirror.world.store();
    let fields = store.inspect(store.directory.find(open).unwrap()).fields;
    assert_eq!(fields, [("value", crate::inspect::Value::Int(6))]);
}
