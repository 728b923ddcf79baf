//! A small program, written against the interface that generated code uses.
//!
//! ```text
//! message Add { int amount; }
//! class Counter {
//!     var int total;
//!     void execute() {
//!         loop {
//!             wait Add timeout 1000;
//!             receive all Add as add { total += add.amount; }
//!             print(total);
//!             if total < 0 { new Counter(); }
//!         }
//!     }
//! }
//! test "idles" { yield; }
//! print("born"); new Counter();
//! ```

use crate::abi::v1::schema::{self, ClassKind, Execute, Field, RecordKind, ResumePoint, Routine, Schema, Type};
use crate::abi::v1::*;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Add {
    pub amount: i64,
}

crate::nsl_record_v1!(Add, 64, "Add", amount: i64);

#[derive(Clone, Default)]
struct Counter {
    total: i64,
    /// Its bytes are those of resume point 0 or 1.
    is_waiting: bool,
}

crate::nsl_data_v1!(Counter, total, is_waiting);

#[derive(Default)]
struct Shared {
    counters: Table<Counter>,
}

impl Globals for Shared {
    fn compute(&mut self, _: &Settings, _: &mut Cx<'_>, _: Depth) -> Result {
        Ok(())
    }

    fn populate(&self, cx: &mut Cx<'_>, _: Depth) -> Result {
        let _ = print(&[&Str::from("born")], cx);
        create::<Counter>(cx, |_, _, _| Ok(())).map(drop)
    }

    fn fps(&self) -> i64 {
        30
    }
}

impl Class for Counter {
    type Globals = Shared;
    type View = ();
    const NUMBER: u16 = 0;

    fn table(shared: &mut Shared) -> &mut Table<Counter> {
        &mut shared.counters
    }

    fn publish(&self, (): &mut ()) {}

    fn resume(&mut self, _: &Shared, cx: &mut Cx<'_>, _: Depth) -> Result<Run<(), ()>> {
        while take(&mut self.is_waiting) || !cx.wait(Heed::list(0), Some(1000)) {
            while let Some(mut mail) = Some(cx.receive(&[Add::NUMBER])).filter(Mail::is::<Add>) {
                self.total += mail.open::<Add>().amount;
            }
            let _ = print(&[&self.total], cx);
            if self.total < 0 {
                create::<Counter>(cx, |_, _, _| Ok(()))?;
            }
        }
        self.is_waiting = true;
        Ok(Run::Paused(()))
    }
}

const POINTS: &[ResumePoint] = &[ResumePoint { line: 6, locals: &[], operands: &[], callee: None }];

const SCHEMA: Schema = Schema {
    enums: &[],
    records: &[schema::Record {
        name: "Add",
        number: Add::NUMBER,
        kind: RecordKind::Message,
        fields: &[Field("amount", Type::Int)],
    }],
    classes: &[
        schema::Class {
            name: "Counter",
            kind: ClassKind::Ordinary,
            fields: &[Field("total", Type::Int)],
            shared: &[],
            interfaces: &[],
            receives: &[Add::NUMBER],
            execute: Execute::Routine(0),
        },
        schema::Class {
            name: "idles",
            kind: ClassKind::Test,
            fields: &[],
            shared: &[],
            interfaces: &[],
            receives: &[],
            execute: Execute::Routine(1),
        },
    ],
    routines: &[
        Routine { name: "Counter.execute", file: "counter.nsl", points: POINTS },
        Routine { name: "idles.execute", file: "counter.nsl", points: POINTS },
    ],
};

const fn program(name: &'static str, fingerprint: u128) -> Program {
    Definition {
        name,
        fingerprint,
        sources: &[("counter.nsl", "// The source.")],
        params: &[Field("B", Type::Bool), Field("F", Type::Float), Field("I", Type::Int), Field("S", Type::String)],
        schema: SCHEMA,
        tests: &[],
        wait_lists: &[&[Add::NUMBER]],
        messages: &[(Add::NUMBER, Parcel::read::<Add>)],
        initial_records: &[],
        columns: &[new_column::<Counter>, new_column::<Counter>],
        globals: new_globals::<Shared>,
        travels: false,
        deep_calls: false,
    }
    .program()
}

pub static COUNTER: Program = program("counter", 0xc0);
pub static RENAMED: Program = program("tally", 0xc0);
pub static OTHER: Program = program("other", 0xd1);
