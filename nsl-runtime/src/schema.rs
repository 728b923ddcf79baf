//! What a compiled program says about its own data, so that one piece of code can read any world.
//!
//! Published crates write literals of these structs, so none can gain a field; see `abi`.

/// Every type, class and resume point of a program.
#[derive(Debug)]
pub struct Schema {
    /// In order of name.
    pub enums: &'static [Enum],
    /// The program's own records, in order of number.
    pub records: &'static [Record],
    /// In order of number: by name, with the classes of `test` blocks last.
    pub classes: &'static [Class],
    /// The functions that can suspend.
    pub routines: &'static [Routine],
}

/// The type of a stored value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// `bool`.
    Bool,
    /// `int`.
    Int,
    /// `float`.
    Float,
    /// `string`.
    String,
    /// `vec2`.
    Vec2,
    /// `vec3`.
    Vec3,
    /// An array of this element.
    Array(&'static Type),
    /// A map from a key to a value.
    Map(&'static Type, &'static Type),
    /// The enum with this place in [`Schema::enums`].
    Enum(u32),
    /// The record with this number.
    Record(u16),
    /// A reference, with the name of its class or interface, or `object`.
    Ref(&'static str),
    /// `client`.
    Client,
    /// The result of an awaited method, or how it failed. No script has a value of this type.
    Bytes,
}

/// A field or a local: its name and type.
#[derive(Clone, Copy, Debug)]
pub struct Field(pub &'static str, pub Type);

/// An enum.
#[derive(Debug)]
pub struct Enum {
    /// Its name in NSL.
    pub name: &'static str,
    /// As declared.
    pub members: &'static [&'static str],
}

/// A struct, message, input, event or exception.
#[derive(Debug)]
pub struct Record {
    /// Its name in NSL.
    pub name: &'static str,
    /// What stands for it in stored data. Built-in records have those below 64.
    pub number: u16,
    /// The word that declares it.
    pub kind: RecordKind,
    /// As declared. An input has `sender` last.
    pub fields: &'static [Field],
}

/// The word that declares a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordKind {
    /// `struct`.
    Struct,
    /// `message`.
    Message,
    /// `input`.
    Input,
    /// `event`.
    Event,
    /// `exception`.
    Exception,
}

/// A class.
#[derive(Debug)]
pub struct Class {
    /// Its name in NSL, or the title of a test.
    pub name: &'static str,
    /// The word that declares it.
    pub kind: ClassKind,
    /// As declared.
    pub fields: &'static [Field],
    /// The places of the fields that code on a client can reach through a reference, in order.
    pub shared: &'static [u32],
    /// The names of the interfaces that it implements.
    pub interfaces: &'static [&'static str],
    /// The numbers of the messages that it receives, in order.
    pub receives: &'static [u16],
    /// What its objects do once they are born.
    pub execute: Execute,
}

/// The word that declares a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClassKind {
    /// `class`.
    Ordinary,
    /// `server class`.
    Server,
    /// `test`.
    Test,
}

/// The `execute` method of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execute {
    /// There is none: the object lives on and does nothing.
    None,
    /// It runs to its end in one frame, so it has no state to store.
    Once,
    /// It can suspend, and has this place in [`Schema::routines`].
    Routine(u32),
}

/// A function that can suspend.
#[derive(Debug)]
pub struct Routine {
    /// `function` or `Class.method`.
    pub name: &'static str,
    /// Its file, relative to the main one.
    pub file: &'static str,
    /// In source order. Stored data numbers them from 1, and 0 means not started.
    pub points: &'static [ResumePoint],
}

/// A place where a function can be suspended, and what is stored there.
#[derive(Debug)]
pub struct ResumePoint {
    /// Its line in the routine's file.
    pub line: u32,
    /// Every parameter and local in scope, in order of declaration.
    pub locals: &'static [Field],
    /// What the enclosing loops and expressions have evaluated so far, in order.
    pub operands: &'static [Type],
    /// If the point is a call, the place of the callee in [`Schema::routines`].
    pub callee: Option<u32>,
}

const fn built_in(name: &'static str, number: u16, kind: RecordKind, fields: &'static [Field]) -> Record {
    Record { name, number, kind, fields }
}

/// The records that every program has, in order of number.
pub const BUILT_IN_RECORDS: &[Record] = {
    use RecordKind::{Exception, Message};
    const WHO: Field = Field("who", Type::Client);
    &[
        built_in("NullReference", 0, Exception, &[]),
        built_in("MissingObject", 1, Exception, &[]),
        built_in("NotReady", 2, Exception, &[]),
        built_in("IndexOutOfBounds", 3, Exception, &[]),
        built_in("MissingKey", 4, Exception, &[]),
        built_in("DivideByZero", 5, Exception, &[]),
        built_in("BadArgument", 6, Exception, &[]),
        built_in("Unreachable", 7, Exception, &[]),
        built_in("Ended", 8, Message, &[Field("who", Type::Ref("object"))]),
        built_in("ClientJoined", 9, Message, &[WHO]),
        built_in("ClientLeft", 10, Message, &[WHO]),
        built_in("ClientDeparted", 11, Message, &[WHO, Field("to", Type::String)]),
        built_in("ClientArrived", 12, Message, &[WHO, Field("controls", Type::Array(&Type::Ref("object")))]),
        built_in("await answer", 14, Message, &[Field("asked", Type::Int), Field("outcome", Type::Bytes)]),
    ]
};

impl Schema {
    /// A type as NSL writes it.
    pub fn spell(&self, ty: Type) -> String {
        match ty {
            Type::Bool => "bool".into(),
            Type::Int => "int".into(),
            Type::Float => "float".into(),
            Type::String => "string".into(),
            Type::Vec2 => "vec2".into(),
            Type::Vec3 => "vec3".into(),
            Type::Array(&element) => format!("{}[]", self.spell(element)),
            Type::Map(&key, &value) => format!("map<{}, {}>", self.spell(key), self.spell(value)),
            Type::Enum(place) => self.enums[place as usize].name.into(),
            Type::Record(number) => self.record(number).expect("the type is from this schema").name.into(),
            Type::Ref(name) => name.into(),
            Type::Client => "client".into(),
            Type::Bytes => "bytes".into(),
        }
    }

    /// Whether an object of a class fits a reference to the class or interface of this name, or to `object`.
    pub fn is_a(&self, class: u16, declared: &str) -> bool {
        let fits =
            |class: &Class| declared == "object" || declared == class.name || class.interfaces.contains(&declared);
        self.classes.get(usize::from(class)).is_some_and(fits)
    }

    /// The record with this number, built-in ones included.
    pub fn record(&self, number: u16) -> Option<&'static Record> {
        [BUILT_IN_RECORDS, self.records].into_iter().find_map(|records| {
            records.binary_search_by_key(&number, |record| record.number).ok().map(|found| &records[found])
        })
    }
}
