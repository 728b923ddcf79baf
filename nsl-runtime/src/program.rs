//! A compiled program.

use std::fmt;

use crate::border::Place;
use crate::codec::{Malformed, Reader, Writer};
use crate::exec::{Column, Cx, Globals, Rules, Trap};
use crate::id::Ref;
use crate::record::{BUILT_IN_MESSAGES, Parcel, ReadParcel};
use crate::schema::{Field, Schema};
use crate::settings::Limits;

/// A compiled NSL program: the `PROGRAM` of a generated module.
pub struct Program(pub(crate) Definition);

/// All that generated code tells the runtime. It can gain no field; see `abi`.
pub struct Definition {
    /// The name of the main file, without `.nsl`.
    pub name: &'static str,
    /// A hash of the program's meaning.
    pub fingerprint: u128,
    /// The name and text of each source file.
    pub sources: &'static [(&'static str, &'static str)],
    /// What the host may set, in order of name.
    pub params: &'static [Field],
    /// Its types and resume points.
    pub schema: Schema,
    /// The `test` blocks, in source order.
    pub tests: &'static [Test],
    /// The types that each `wait` names, in order of number.
    pub wait_lists: &'static [&'static [u16]],
    /// How to read each of its messages, inputs and events, in order of number. With `await`, its exceptions too.
    pub messages: &'static [(u16, ReadParcel)],
    /// How to write each record whose default is not blank. A program without inputs needs none.
    pub initial_records: &'static [(u16, WriteInitial)],
    /// Makes an empty column for each class.
    pub columns: &'static [fn() -> Column],
    /// Makes its blank globals.
    pub globals: fn() -> Box<dyn Globals>,
    /// Whether calls can nest so deeply that they need a stack of their own.
    pub deep_calls: bool,
    /// Whether it uses `migrate`, `transfer` or `await`. If not, its mail takes a shorter way.
    pub travels: bool,
}

/// Writes the default of one type of record.
pub type WriteInitial = fn(&dyn Globals, &mut Writer);

/// A `test` block.
#[derive(Debug)]
pub struct Test {
    /// The text after `test`.
    pub title: &'static str,
    /// Its file, relative to the main one.
    pub file: &'static str,
    /// Its first line.
    pub line: u32,
    /// Makes the object that runs it.
    #[doc(hidden)]
    pub create: fn(&mut Cx<'_>) -> Result<Ref, Trap>,
}

impl Definition {
    /// The program that this defines.
    pub const fn program(self) -> Program {
        Program(self)
    }
}

impl Program {
    /// The name of the main file, without `.nsl`.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// A hash of the program's meaning. Comments, layout, paths, tests and the compiler's version are no part of it.
    pub fn fingerprint(&self) -> u128 {
        self.0.fingerprint
    }

    /// The name and text of each source file.
    pub fn sources(&self) -> &'static [(&'static str, &'static str)] {
        self.0.sources
    }

    /// The params that the host may set, in order of name.
    #[doc(hidden)]
    pub fn params(&self) -> &'static [Field] {
        self.0.params
    }

    /// Its types, classes and resume points.
    #[doc(hidden)]
    pub fn schema(&self) -> &Schema {
        &self.0.schema
    }

    /// Its `test` blocks, in source order.
    #[doc(hidden)]
    pub fn tests(&self) -> &'static [Test] {
        self.0.tests
    }

    /// The same program without its text and its tests, which a constant then leaves out of the executable.
    #[doc(hidden)]
    pub const fn for_players(&self) -> Program {
        Program(Definition { sources: &[], tests: &[], schema: Schema { ..self.0.schema }, ..self.0 })
    }

    /// A record as NSL prints it under the default limits, for when there is no world to ask.
    pub fn describe(&'static self, record: &Parcel) -> String {
        Rules::new(self, Limits::default(), Place::main()).describe(record)
    }

    /// Reads a message, an input or an event, after its number.
    pub(crate) fn read_message(&self, from: &mut Reader<'_>) -> Result<Parcel, Malformed> {
        let number = from.number()?;
        let read = [BUILT_IN_MESSAGES, self.0.messages].into_iter().find_map(|readers| {
            readers.binary_search_by_key(&number, |&(number, _)| number).ok().map(|found| readers[found].1)
        });
        read.ok_or(Malformed("an unknown message"))?(from)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Program({}, {:032x})", self.name(), self.fingerprint())
    }
}
