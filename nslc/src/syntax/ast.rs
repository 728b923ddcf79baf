//! The syntax tree.
//!
//! It holds what a file says, not how it is spelled: there are no nodes for parentheses, and `and` is `&&`.
//! Every `Error` variant and every `complete: false` stands for a mistake that has already been reported.
//! Nesting and the depth of expressions are bounded by [`crate::limits`], so passes may recurse.

pub use crate::program::{BinaryOp, RecordKind, UnaryOp};
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct File {
    pub items: Vec<Item>,
    /// Every comment, in order, `///` included.
    pub comments: Vec<Span>,
    /// False if declarations may be missing from `items`, so that an unknown global name proves nothing.
    pub complete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A string literal that is not an expression, with its escapes decoded.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

/// The `///` comment before a declaration: one entry a line, without the slashes and one space after them.
pub type Docs = Vec<String>;

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: ItemKind,
    pub docs: Docs,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    /// `import "units/archer.nsl";`
    ImportFile(Text),
    /// `import std.grid;`, holding `grid`.
    ImportStandard(Name),
    /// Each has a value.
    Const(Vec<Variable>),
    /// Each has a value.
    Param(Vec<Variable>),
    Alias(Name, Type),
    Enum(Enum),
    Record(Record),
    /// Has a body.
    Function(Function),
    Native(Native),
    Interface(Interface),
    Class(Class),
    Test(Text, Block),
    /// A top-level `new` statement, in whichever file: [`ExprKind::New`] or [`ExprKind::Error`].
    New(Expr),
    /// A broken declaration, with the names that it seems to declare. They may be types, functions or values.
    Error(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Name,
    /// Not empty if `complete`.
    pub members: Vec<EnumMember>,
    /// False if members may be missing.
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct EnumMember {
    pub name: Name,
    pub docs: Docs,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub kind: RecordKind,
    pub name: Name,
    /// Only [`MemberKind::Fields`] (typed, without modifiers) and [`MemberKind::Error`].
    pub members: Vec<Member>,
    /// False if fields may be missing.
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct Native {
    pub path: Text,
    /// The Rust file's place in [`Loaded::natives`](super::Loaded::natives); `None` if it could not be read.
    pub file: Option<usize>,
    /// Only [`MemberKind::Method`] (without a body) and [`MemberKind::Error`].
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub struct Interface {
    pub name: Name,
    /// Only [`MemberKind::Fields`] (public, without values), [`MemberKind::Method`] (without a body),
    /// [`MemberKind::Receives`] and [`MemberKind::Error`].
    pub members: Vec<Member>,
    /// False if members may be missing.
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub name: Name,
    pub server: bool,
    pub implements: Vec<Name>,
    /// Anything but [`MemberKind::Receives`]. Methods and constructors have bodies.
    pub members: Vec<Member>,
    /// False if implemented interfaces may be missing, or members of which not even the name was saved.
    /// See also each body's [`Block::complete`].
    pub complete: bool,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub kind: MemberKind,
    pub docs: Docs,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum MemberKind {
    Fields {
        public: bool,
        transient: bool,
        variables: Vec<Variable>,
    },
    /// Each has a value.
    Const(Vec<Variable>),
    /// `execute` is a method like any other.
    Method(Function),
    /// Its name is the word `constructor` and its result `void`. A leading class name has been checked.
    Constructor(Function),
    /// `draw { … }`, as a function with that name, no parameters and the result `void`.
    Draw(Function),
    /// `receives Hit, Heal;`
    Receives(Vec<Name>),
    /// A broken member, with the names that it seems to declare (`constructor` among them).
    Error(Vec<Name>),
}

/// One name of a `var`, `const`, `param` or field declaration.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: VariableType,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum VariableType {
    Written(Type),
    /// The last type written in this declaration, as for `b` in `var int a, b;`.
    Repeated,
    /// No type has been written so far in this declaration. The variable has a value.
    Inferred,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// `None` in an interface or a `native` block.
    pub body: Option<Block>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub inout: bool,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Bool,
    Int,
    Float,
    String,
    /// Parsed wherever a type may stand; the checker says where it makes no sense.
    Void,
    /// Includes `vec2`, `vec3`, `object` and `client`, which a program may hide.
    Named(Name),
    Array(Box<Type>),
    Map(Box<Type>, Box<Type>),
    Error,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    /// False if code was lost anywhere inside, at any depth: it may have used any name or had any effect.
    pub complete: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Var(Vec<Variable>),
    /// Each has a value.
    Const(Vec<Variable>),
    /// `target` is any expression. `operator` is an arithmetic, bit or shift operator, as in `+=`.
    Assign {
        target: Expr,
        operator: Option<BinaryOp>,
        value: Expr,
    },
    /// `target++` with [`BinaryOp::Add`], `target--` with [`BinaryOp::Subtract`].
    Step {
        target: Expr,
        operator: BinaryOp,
    },
    /// A call, a method call, `new`, `await` or an error.
    Expr(Expr),
    Block(Block),
    /// The `if` and each `else if`, then the `else`.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Loop(Block),
    /// `start` is a `Var`, `Assign`, `Step`, `Expr` or `Error`; so is `advance`, but never a `Var`.
    For {
        start: Option<Box<Stmt>>,
        condition: Option<Expr>,
        advance: Option<Box<Stmt>>,
        body: Block,
    },
    ForRange {
        variable: Name,
        from: Expr,
        to: Expr,
        body: Block,
    },
    /// `for value in collection` or `for key, value in collection`.
    ForEach {
        key: Option<Name>,
        value: Name,
        collection: Expr,
        body: Block,
    },
    Switch {
        subject: Expr,
        cases: Vec<Case>,
        default: Option<Block>,
    },
    Try {
        body: Block,
        handlers: Vec<Handler>,
        catch_all: Option<Block>,
    },
    Throw(Expr),
    Assert {
        condition: Expr,
        message: Option<Expr>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Quit,
    Yield(Option<Expr>),
    /// With a `binding` there is exactly one type and no timeout.
    Wait {
        types: Vec<Name>,
        timeout: Option<Expr>,
        binding: Option<Name>,
    },
    Receive {
        all: bool,
        handlers: Vec<Handler>,
        otherwise: Option<Block>,
    },
    Emit {
        event: Expr,
        to: Option<Expr>,
    },
    Migrate {
        region: Expr,
        companions: Option<Expr>,
    },
    /// A broken statement, which may do anything, with the locals that it seems to declare. Such a name may
    /// also turn out to be one that is already in scope.
    Error(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub labels: Vec<Expr>,
    pub body: Block,
    pub span: Span,
}

/// One arm of a `receive`, or a `catch` with a type.
#[derive(Clone, Debug)]
pub struct Handler {
    pub ty: Name,
    pub binding: Option<Name>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// A minus sign directly before a number is part of it.
    Int(i64),
    /// The raw Q32.32 bits.
    Float(i64),
    String(String),
    Null,
    This,
    Previous,
    Name(Name),
    Array(Vec<Expr>),
    /// `a.b`: a field, a component, an enum's member or a class's constant.
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    /// `f(…)`: a function, an own method, a record or a vector. `int(…)` and `float(…)` have those names.
    Call(Name, Vec<Expr>),
    MethodCall {
        target: Box<Expr>,
        method: Name,
        arguments: Vec<Expr>,
    },
    New(Name, Vec<Expr>),
    /// An argument marked `inout`. It stands only directly in a list of arguments.
    Inout(Box<Expr>),
    /// Holds any expression; the checker demands a method call.
    Await(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Is(Box<Expr>, Type),
    As(Box<Expr>, Type),
    Error,
}
