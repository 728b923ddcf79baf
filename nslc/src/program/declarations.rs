//! Types and declarations.

use std::rc::Rc;

use la_arena::{Arena, Idx};

use super::{Block, Expr};
use crate::source::Span;

pub type EnumId = Idx<Enum>;
pub type RecordId = Idx<Record>;
pub type InterfaceId = Idx<Interface>;
pub type ClassId = Idx<Class>;
pub type FunctionId = Idx<Function>;
pub type ConstantId = Idx<Constant>;
pub type LocalId = Idx<Local>;

#[derive(Debug)]
pub struct Program {
    pub enums: Arena<Enum>,
    /// Includes the built-in exceptions and messages.
    pub records: Arena<Record>,
    pub interfaces: Arena<Interface>,
    /// Includes one class for each `test` block.
    pub classes: Arena<Class>,
    /// Free functions, methods, constructors and native functions.
    pub functions: Arena<Function>,
    /// Params, and global and class constants. `PI` and its kin become literals instead.
    pub constants: Arena<Constant>,
    /// The top-level `new` statements, in order.
    pub roots: Vec<Expr>,
    /// The frame rate: the program's own `int` named `FPS`, or the built-in param.
    pub fps: ConstantId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int,
    Float,
    String,
    Vec2,
    Vec3,
    Array(Rc<Type>),
    Map(Rc<Type>, Rc<Type>),
    Enum(EnumId),
    Record(RecordId),
    Class(ClassId),
    Interface(InterfaceId),
    Object,
    Client,
    Void,
    /// Something that was already reported. It fits everywhere, so that errors do not cascade.
    Error,
}

impl Type {
    pub fn is_reference(&self) -> bool {
        matches!(self, Type::Class(_) | Type::Interface(_) | Type::Object)
    }

    /// The names of the fields that no declaration lists.
    pub fn built_in_parts(&self) -> &'static [&'static str] {
        match self {
            Type::Vec2 => &["x", "y"],
            Type::Vec3 => &["x", "y", "z"],
            Type::Client => &["name"],
            _ => &[],
        }
    }
}

impl Program {
    /// A type as a program would write it.
    pub(crate) fn describe(&self, ty: &Type) -> String {
        let name = match ty {
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::String => "string",
            Type::Vec2 => "vec2",
            Type::Vec3 => "vec3",
            Type::Array(element) => return format!("{}[]", self.describe(element)),
            Type::Map(key, value) => return format!("map<{}, {}>", self.describe(key), self.describe(value)),
            Type::Enum(id) => &self.enums[*id].name.text,
            Type::Record(id) => &self.records[*id].name.text,
            Type::Class(id) => &self.classes[*id].name.text,
            Type::Interface(id) => &self.interfaces[*id].name.text,
            Type::Object => "object",
            Type::Client => "client",
            Type::Void => "void",
            Type::Error => "?",
        };
        name.to_owned()
    }
}

/// A declared name, with where it stands and its `///` comment.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
    /// One entry a line, without the slashes.
    pub docs: Vec<String>,
    pub origin: Origin,
}

/// Who declared a name. A later origin hides an earlier one, so only origin and text together are unique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    BuiltIn,
    Standard,
    Program,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    /// Never empty in a program without errors.
    pub members: Vec<Name>,
}

#[derive(Debug)]
pub struct Record {
    pub name: Name,
    pub kind: RecordKind,
    /// The last field of an input is `sender`, with `null` as its initialiser.
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Struct,
    Message,
    Input,
    Event,
    Exception,
}

impl RecordKind {
    pub fn keyword(self) -> &'static str {
        match self {
            RecordKind::Struct => "struct",
            RecordKind::Message => "message",
            RecordKind::Input => "input",
            RecordKind::Event => "event",
            RecordKind::Exception => "exception",
        }
    }
}

/// A field of a record, a class or an interface.
#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub initialiser: Option<Expr>,
    pub public: bool,
    pub transient: bool,
}

#[derive(Debug)]
pub struct Interface {
    pub name: Name,
    pub fields: Vec<Field>,
    pub methods: Vec<Signature>,
    pub receives: Vec<RecordId>,
}

/// A method that an interface lists.
#[derive(Debug)]
pub struct Signature {
    pub name: Name,
    pub parameters: Vec<Local>,
    pub result: Type,
}

#[derive(Debug)]
pub struct Class {
    /// For a test, its title.
    pub name: Name,
    pub kind: ClassKind,
    pub implements: Vec<Implementation>,
    pub fields: Vec<Field>,
    pub constructor: Option<FunctionId>,
    pub execute: Option<FunctionId>,
    pub draw: Option<FunctionId>,
    /// Without the constructor, `execute` and the `draw` block.
    pub methods: Vec<FunctionId>,
    /// The types that its code names in a `receive` or a `wait`.
    pub receives: Vec<RecordId>,
}

impl Class {
    /// The places of the fields by which it is drawn for want of a `draw` block: its position, and perhaps its radius.
    pub fn marker(&self) -> Option<(usize, Option<usize>)> {
        let public = |name: &str, ty: Type| {
            self.fields.iter().position(|field| field.public && field.name.text == name && field.ty == ty)
        };
        let at = public("pos", Type::Vec2).or_else(|| public("position", Type::Vec2))?;
        self.draw.is_none().then(|| (at, public("radius", Type::Float)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    Ordinary,
    Server,
    /// A `test` block: a server class whose `execute` is the block.
    Test,
}

/// How a class meets an interface. Both lists follow the interface's order; `None` is a reported error.
#[derive(Debug)]
pub struct Implementation {
    pub interface: InterfaceId,
    /// The interface's name after `implements`.
    pub span: Span,
    pub fields: Vec<Option<usize>>,
    pub methods: Vec<Option<FunctionId>>,
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub class: Option<ClassId>,
    pub parameters: Vec<LocalId>,
    /// `Void` for a constructor.
    pub result: Type,
    /// Parameters and locals, in order of declaration.
    pub locals: Arena<Local>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Block(Block),
    /// Written in Rust, in the file with this place among the program's native files.
    Native(usize),
    /// The body had a syntax error, so nothing is known of what it does.
    Broken,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    pub ty: Type,
    pub kind: LocalKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    Parameter,
    InoutParameter,
    Variable,
    /// A `const`, a loop variable, or a name after `as`.
    Constant,
}

#[derive(Debug)]
pub struct Constant {
    pub name: Name,
    pub class: Option<ClassId>,
    pub is_param: bool,
    pub ty: Type,
    pub value: Expr,
}
