//! Statements and expressions.

use super::{Builtin, Change, ClassId, ConstantId, EnumId, FunctionId, InterfaceId, LocalId, RecordId, Type};
use crate::source::Span;

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    /// One for each name declared. Without a value, the local has its type's default.
    Declare(LocalId, Option<Expr>),
    /// `target` is a [place](Expr::place_root). With an operator, `target operator value` is a well-typed
    /// [`ExprKind::Binary`] of the target's type. `a++` is `a += 1`.
    Assign {
        target: Expr,
        operator: Option<BinaryOp>,
        value: Expr,
    },
    Expr(Expr),
    Block(Block),
    /// The `if` and each `else if`, then the `else`.
    If {
        arms: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    /// `loop`, `while` and the three-part `for`. The locals of `start` last until the loop ends.
    Loop {
        start: Vec<Stmt>,
        condition: Option<Expr>,
        advance: Vec<Stmt>,
        body: Block,
    },
    ForRange {
        variable: LocalId,
        from: Expr,
        to: Expr,
        body: Block,
    },
    /// Over an array, where `key` is the optional index, or over a map.
    ForEach {
        key: Option<LocalId>,
        value: LocalId,
        collection: Expr,
        body: Block,
    },
    /// Each label is a literal, an enum member or an expression over constants.
    Switch {
        subject: Expr,
        cases: Vec<(Vec<Expr>, Block)>,
        default: Option<Block>,
    },
    Try {
        body: Block,
        handlers: Vec<Handler>,
        catch_all: Option<Block>,
    },
    Throw(Expr),
    /// The message is a string, evaluated only when the condition is false.
    Assert {
        condition: Expr,
        message: Option<Expr>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Quit,
    Yield(Option<Expr>),
    /// With no types and no timeout it heeds every message; with only a timeout, likewise.
    Wait {
        types: Vec<RecordId>,
        timeout: Option<Expr>,
        binding: Option<LocalId>,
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
    /// A statement that was already reported. It may do anything, returning included.
    Error,
}

/// One arm of a `receive` or a `catch`.
#[derive(Debug)]
pub struct Handler {
    /// `None` is a reported error.
    pub record: Option<RecordId>,
    pub binding: Option<LocalId>,
    pub body: Block,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Bool(bool),
    Int(i64),
    /// The raw Q32.32 bits.
    Float(i64),
    String(String),
    /// Has the reference or `client` type of its context, else `object`.
    Null,
    Member(EnumId, usize),
    Local(LocalId),
    /// A field of the object that the code belongs to, by its place in the class.
    OwnField(usize),
    Constant(ConstantId),
    Previous,
    Array(Vec<Expr>),
    /// The arguments as written. The fields left out take their initialisers.
    Record(RecordId, Vec<Expr>),
    /// `vec2(…)` or `vec3(…)`, of floats.
    Vector(Vec<Expr>),
    /// A field of a record or a component of a vector.
    Part(Box<Expr>, usize),
    /// An element of an array or a map.
    Index(Box<Expr>, Box<Expr>),
    /// A field read through a reference, by its place in the class or interface that is the target's type.
    ReadField(Box<Expr>, usize),
    Unary(UnaryOp, Box<Expr>),
    /// Both sides have one type, except that a vector is multiplied (on either side) or divided by a
    /// `float`. Joining text has strings on both sides, by [`Conversion::ToString`].
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Convert(Conversion, Box<Expr>),
    /// The type is a class, an interface or `object`.
    Is(Box<Expr>, Type),
    /// Casts to the type of this expression.
    As(Box<Expr>),
    /// A free function, or a method of the object that the code belongs to.
    Call(FunctionId, Vec<Expr>),
    /// A method called through a reference.
    CallThrough {
        target: Box<Expr>,
        method: Method,
        arguments: Vec<Expr>,
    },
    Await {
        target: Box<Expr>,
        method: Method,
        arguments: Vec<Expr>,
    },
    New(ClassId, Vec<Expr>),
    /// An argument marked `inout`: a [place](Expr::place_root) of exactly the parameter's type.
    Inout(Box<Expr>),
    /// A built-in that changes no variable. For a method, the receiver is the first argument.
    Builtin(Builtin, Vec<Expr>),
    /// A method that changes the collection in a [place](Expr::place_root).
    Change {
        place: Box<Expr>,
        change: Change,
        arguments: Vec<Expr>,
    },
    /// An expression that was already reported, with whatever parts of it could be checked.
    Error(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    Class(FunctionId),
    Interface(InterfaceId, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    BitAnd,
    BitXor,
    BitOr,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    IntToFloat,
    FloatToInt,
    EnumToInt,
    /// `str(x)`, for anything but a string.
    ToString,
    /// A reference, or an array of them, seen as a wider type. The value does not change.
    Widen,
}

/// The variable at the start of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Local(LocalId),
    OwnField(usize),
}

impl Expr {
    /// If this is a *place* (a local or an own field, followed by any parts and indices), its variable.
    pub fn place_root(&self) -> Option<Root> {
        match &self.kind {
            ExprKind::Local(local) => Some(Root::Local(*local)),
            ExprKind::OwnField(field) => Some(Root::OwnField(*field)),
            ExprKind::Part(whole, _) | ExprKind::Index(whole, _) => whole.place_root(),
            _ => None,
        }
    }
}
