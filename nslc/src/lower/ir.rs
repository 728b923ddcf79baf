//! Lowered code: structured like the source, with every decision made, so that the emitter only spells.
//!
//! An expression never changes a variable, except at the very top of a statement. So whatever one part of it
//! borrows, no other part disturbs.

use la_arena::{Arena, Idx};

use crate::effects::Precomputed;
pub use crate::program::Literal;
use crate::program::{BinaryOp, Builtin, Change, ClassId, Conversion, FunctionId, Method, RecordId, Type, UnaryOp};
use crate::source::FileId;

pub type VarId = Idx<Var>;

/// A function, a constructor with its field initialisers, a constant's value or the top-level statements.
#[derive(Debug)]
pub struct Code {
    /// As a fault's stack names it.
    pub title: String,
    pub file: FileId,
    pub line: u32,
    pub class: Option<ClassId>,
    pub vars: Arena<Var>,
    pub parameters: Vec<VarId>,
    pub result: Type,
    pub body: Vec<Stmt>,
    /// The point at place `n` has the number `n + 1`.
    pub points: Vec<Point>,
}

#[derive(Debug)]
pub struct Var {
    /// The NSL name of a local, or what a temporary is for.
    pub name: String,
    pub is_temporary: bool,
    pub ty: Type,
    pub holds: Holds,
    pub mutable: bool,
    /// Declared at the top of its function, where resuming can restore it.
    pub hoisted: bool,
}

impl Var {
    pub fn is_constant(&self) -> bool {
        !self.mutable && self.holds != Holds::Inout
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Value,
    /// A value that belongs to the caller or to the collection being looped over.
    Borrowed,
    /// The caller's variable for an `inout` argument.
    Inout,
    /// What a `receive` took.
    Mail,
    /// What left a `try`.
    Caught,
}

/// A place where the function can be suspended. What it holds is fixed by the language: saves depend on it.
#[derive(Debug)]
pub struct Point {
    pub kind: PointKind,
    pub line: u32,
    /// Every parameter and local in scope, in order of declaration.
    pub locals: Vec<VarId>,
    /// What the enclosing loops and expressions have evaluated and not yet used, in order.
    pub operands: Vec<VarId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointKind {
    Yield,
    Wait,
    Call(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub purpose: &'static str,
    pub number: u32,
}

#[derive(Debug)]
pub enum Stmt {
    Let(VarId, Expr),
    /// Evaluates the value, and then the place. No step of the place can add a key to a map.
    Store(Expr, Expr),
    Eval(Expr),
    Block(Option<Label>, Vec<Stmt>),
    /// A block that is compiled as a function of its own. Nothing but a failure leaves it early.
    Apart(Vec<Stmt>),
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    /// Without a last block, the cases cover every value.
    Match(Expr, Vec<(Vec<Literal>, Vec<Stmt>)>, Option<Vec<Stmt>>),
    Loop(Option<Label>, LoopHead, Vec<Stmt>),
    /// Runs the block, and declares a variable for the trap that left it, if any did.
    Try(VarId, Label, Vec<Stmt>),
    Break(Label),
    Continue(Label),
    Return(Option<Expr>),
    Raise(Raise, u32),
    /// Returns the state for the point with this number.
    Suspend(u32),
    /// Where the point with this number carries on.
    Land(u32),
}

/// Only `Forever` has resume points inside it.
#[derive(Debug)]
pub enum LoopHead {
    Forever,
    While(Expr),
    Range(VarId, Expr, Expr),
    Each { key: Option<VarId>, value: VarId, collection: Expr },
}

#[derive(Debug)]
pub enum Raise {
    Throw(Expr),
    Assertion(Option<Expr>),
    Quit,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    /// The zero of the type: no record's initialisers are applied.
    Blank,
    /// A record whose fields have their initialisers.
    Initial(RecordId),
    Var(VarId),
    /// The last use of a variable.
    Take(VarId),
    OwnField(usize),
    Constant(Precomputed),
    Previous,
    /// Evaluates the operands in order, and then the operation.
    Apply(Op, Vec<Expr>),
    /// Binds the variables in order, for the sake of the last expression.
    With(Vec<(VarId, Expr)>, Box<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Array,
    Record(RecordId),
    Vector,
    Part(usize),
    Index,
    ReadField(usize),
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// A `float` times itself.
    Square,
    /// The length of a vector, or any greater number if that is beyond a bound.
    LengthUpTo,
    /// Likewise, its square.
    SquareUpTo,
    And,
    Or,
    Conditional,
    Convert(Conversion),
    Is(Type),
    As(Type),
    Builtin(Builtin),
    /// A copy, where the operand could have been borrowed but is about to change.
    Copy,
    /// A place, lent to an `inout` parameter.
    Lend,

    Call(FunctionId),
    /// Starts the call, or resumes it if the point with this number is being resumed.
    CallSuspending(FunctionId, u32),
    /// The first operand is the target. For a method of a class, the rest have no effects and cannot fail.
    CallThrough(Method),
    New(ClassId),

    // The first operand of these is a place.
    Change(Change),
    /// `map[key] = value`.
    Set,
    /// `+=` on an array or a string.
    Append,
    /// Adds the other operands to an array, as further elements of its literal.
    ContinueLiteral,
    /// Removes a map's first entry, and gives its value.
    TakeFirst,

    FirstKey,
    /// Counts a loop iteration.
    Step,
    /// An event, and perhaps the one client that gets it.
    Emit,
    Sleep,
    /// Whether a `wait` has to suspend. It heeds the wait list with this place, or else everything.
    Wait(Option<usize>),
    /// A region, and perhaps companions.
    Migrate,
    /// Begins an `await`, of a target and arguments.
    Ask(Method),
    /// Ends it, with a result of this type.
    Answer(Type),
    Receive(Vec<RecordId>),
    /// Whether mail, or what was caught, is this record.
    Holds(RecordId),
    Open(RecordId),
    CaughtAny,
    CaughtFatal,
    PassOn,
    /// Whether the number of the point being resumed is in this range. It is 0 when none is.
    Resuming(u32, u32),
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, line: u32) -> Expr {
        Expr { kind, ty, line }
    }

    pub fn apply(op: Op, operands: impl Into<Vec<Expr>>, ty: Type, line: u32) -> Expr {
        Expr::new(ExprKind::Apply(op, operands.into()), ty, line)
    }

    pub fn test(op: Op, operands: impl Into<Vec<Expr>>, line: u32) -> Expr {
        Expr::apply(op, operands, Type::Bool, line)
    }

    pub fn literal(literal: Literal) -> Expr {
        let ty = match literal {
            Literal::Bool(_) => Type::Bool,
            Literal::Int(_) => Type::Int,
            Literal::Float(_) => Type::Float,
            Literal::String(_) => Type::String,
            Literal::Member(id, _) => Type::Enum(id),
        };
        Expr::new(ExprKind::Literal(literal), ty, 0)
    }

    pub fn negated(self) -> Expr {
        let line = self.line;
        Expr::test(Op::Unary(UnaryOp::Not), [self], line)
    }

    /// The expressions directly inside it.
    pub fn parts_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            ExprKind::Apply(_, operands) => operands.iter_mut().collect(),
            ExprKind::With(bindings, result) => {
                bindings.iter_mut().map(|(_, value)| value).chain([&mut **result]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The variable or other value that a chain of parts and indices starts from.
    pub fn root(&self) -> &Expr {
        match &self.kind {
            ExprKind::Apply(Op::Part(_) | Op::Index, operands) => operands[0].root(),
            _ => self,
        }
    }

    /// Whether a chain of parts and indices has an index into a collection that `wanted` accepts.
    pub fn indexes(&self, wanted: fn(&Type) -> bool) -> bool {
        match &self.kind {
            ExprKind::Apply(Op::Index, operands) if wanted(&operands[0].ty) => true,
            ExprKind::Apply(Op::Part(_) | Op::Index, operands) => operands[0].indexes(wanted),
            _ => false,
        }
    }
}

impl Stmt {
    pub fn when(condition: Expr, body: Vec<Stmt>) -> Stmt {
        Stmt::If(vec![(condition, body)], Vec::new())
    }

    pub fn perform(op: Op, operands: impl Into<Vec<Expr>>, line: u32) -> Stmt {
        Stmt::Eval(Expr::apply(op, operands, Type::Void, line))
    }

    /// The expressions and the blocks directly inside it.
    pub fn parts_mut(&mut self) -> (Vec<&mut Expr>, Vec<&mut Vec<Stmt>>) {
        match self {
            Stmt::Let(_, value) | Stmt::Eval(value) | Stmt::Raise(Raise::Throw(value), _) => (vec![value], vec![]),
            Stmt::Return(value) | Stmt::Raise(Raise::Assertion(value), _) => (value.iter_mut().collect(), vec![]),
            Stmt::Store(place, value) => (vec![place, value], vec![]),
            Stmt::Block(_, body) | Stmt::Apart(body) | Stmt::Try(_, _, body) => (vec![], vec![body]),
            Stmt::If(arms, otherwise) => {
                let (conditions, mut bodies): (_, Vec<_>) = arms.iter_mut().map(|(test, body)| (test, body)).unzip();
                bodies.push(otherwise);
                (conditions, bodies)
            }
            Stmt::Match(subject, arms, otherwise) => {
                (vec![subject], arms.iter_mut().map(|(_, body)| body).chain(otherwise).collect())
            }
            Stmt::Loop(_, head, body) => match head {
                LoopHead::Forever => (vec![], vec![body]),
                LoopHead::While(only) | LoopHead::Each { collection: only, .. } => (vec![only], vec![body]),
                LoopHead::Range(_, from, to) => (vec![from, to], vec![body]),
            },
            Stmt::Raise(Raise::Quit, _) | Stmt::Break(_) | Stmt::Continue(_) | Stmt::Suspend(_) | Stmt::Land(_) => {
                (vec![], vec![])
            }
        }
    }
}

/// Whether a value is a few words that are copied freely. Others are borrowed where they can be.
pub fn is_plain(ty: &Type) -> bool {
    !matches!(ty, Type::String | Type::Array(_) | Type::Map(..) | Type::Record(_) | Type::Client)
}
