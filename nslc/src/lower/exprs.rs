//! Lowers expressions. Whatever changes a variable or suspends becomes a statement of its own, and the
//! operands before it are evaluated into temporaries first.
//!
//! ```text
//! print(n + bump() * 10);        let operand = n;
//!                                let result = bump();
//!                                print(operand + result * 10);
//! ```

use nsl_std::Float;

use super::builder::Builder;
use super::ir::{Expr, ExprKind, Holds, Literal, Op, Stmt, VarId};
use super::survey::{Disturbance, WIDEST_LITERAL, is_cut, is_wide};
use crate::effects::Precomputed;
use crate::program::{self as source, BinaryOp, Builtin, Conversion, ExprKind as Source, Node, Type};

impl Builder<'_> {
    /// Lowers an expression that is an operand of another. The result changes no variable.
    pub fn expr(&mut self, expr: &source::Expr) -> Expr {
        let lowered = self.whole_expr(expr);
        if self.changes_variables(&lowered) || is_cut(expr) {
            let result = self.temporary("result", lowered);
            return self.take(result);
        }
        lowered
    }

    /// Lowers an expression for a statement that holds no borrow and has no resume point of its own.
    pub fn condition(&mut self, expr: &source::Expr) -> Expr {
        if self.context.expr_suspends(expr) { self.expr(expr) } else { self.whole_expr(expr) }
    }

    /// Lowers an expression that makes up the whole value of a `Let`, `Eval` or `Store`.
    pub fn whole_expr(&mut self, expr: &source::Expr) -> Expr {
        let line = self.context.line(expr.span);
        let kind = self.releasing(|this| this.expr_kind(expr, line));
        Expr::new(kind, expr.ty.clone(), line)
    }

    /// Evaluates an expression for its effects.
    pub fn discard(&mut self, expr: &source::Expr) {
        let value = self.whole_expr(expr);
        if matches!(value.kind, ExprKind::Apply(..) | ExprKind::With(..)) {
            self.out.push(Stmt::Eval(value));
        }
    }

    fn changes_variables(&self, expr: &Expr) -> bool {
        let ExprKind::Apply(op, operands) = &expr.kind else { return false };
        match op {
            Op::Change(_) | Op::CallSuspending(..) => true,
            Op::Call(callee) if !self.context.effects.is_read_only(*callee) => true,
            _ => operands.iter().any(|operand| matches!(operand.kind, ExprKind::Apply(Op::Lend, _))),
        }
    }

    fn expr_kind(&mut self, expr: &source::Expr, line: u32) -> ExprKind {
        match &expr.kind {
            Source::Bool(value) => ExprKind::Literal(Literal::Bool(*value)),
            Source::Int(value) => ExprKind::Literal(Literal::Int(*value)),
            Source::Float(bits) => ExprKind::Literal(Literal::Float(*bits)),
            Source::String(text) => ExprKind::Literal(Literal::String(text.clone())),
            Source::Member(id, member) => ExprKind::Literal(Literal::Member(*id, *member)),
            Source::Null => ExprKind::Blank,
            Source::Local(local) => ExprKind::Var(self.local(*local)),
            Source::OwnField(field) => ExprKind::OwnField(*field),
            Source::Constant(id) => ExprKind::Constant(Precomputed::Constant(*id)),
            Source::Previous => ExprKind::Previous,
            Source::Array(elements) if elements.is_empty() => ExprKind::Blank,
            // A resume point saves each element before it on its own.
            Source::Array(elements) if is_wide(elements) && !self.context.expr_suspends(expr) => {
                self.wide_literal(elements, &expr.ty, line)
            }
            Source::Array(elements) => self.apply(Op::Array, elements),
            Source::Vector(components) => self.apply(Op::Vector, components),
            Source::Record(id, given) => {
                let mut fields = self.operands(given, Disturbance::None);
                let left_out = given.len()..self.context.program.records[*id].fields.len();
                fields.extend(left_out.map(|place| self.context.initial_field(*id, place)));
                ExprKind::Apply(Op::Record(*id), fields)
            }
            Source::Part(whole, part) => self.apply(Op::Part(*part), [&**whole]),
            Source::Index(collection, index) => self.apply(Op::Index, [&**collection, index]),
            Source::ReadField(target, field) => self.apply(Op::ReadField(*field), [&**target]),
            Source::Unary(operator, operand) => self.apply(Op::Unary(*operator), [&**operand]),
            Source::Binary(BinaryOp::Multiply, left, right) if expr.ty == Type::Float && same_variable(left, right) => {
                self.apply(Op::Square, [&**left])
            }
            Source::Binary(operator, left, right) => self.apply(Op::Binary(*operator), [&**left, right]),
            Source::And(left, right) => self.short_circuit(Op::And, left, right),
            Source::Or(left, right) => self.short_circuit(Op::Or, left, right),
            Source::Conditional(condition, yes, no) => self.conditional(condition, yes, no, &expr.ty),
            Source::Convert(conversion, value) => match (conversion, &value.kind) {
                (Conversion::IntToFloat, Source::Int(whole)) => {
                    ExprKind::Literal(Literal::Float(Float::from_int(*whole).to_bits()))
                }
                (Conversion::Widen, _) => self.whole_expr(value).kind,
                _ => self.apply(Op::Convert(*conversion), [&**value]),
            },
            Source::Is(value, ty) => self.apply(Op::Is(ty.clone()), [&**value]),
            Source::As(value) => self.apply(Op::As(expr.ty.clone()), [&**value]),
            Source::Builtin(Builtin::Dot, operands) if same_variable(&operands[0], &operands[1]) => {
                self.apply(Op::Builtin(Builtin::LenSq), &operands[..1])
            }
            Source::Builtin(builtin, operands) => self.apply(Op::Builtin(*builtin), operands),
            Source::Call(callee, arguments) => self.call(Op::Call(*callee), None, arguments, &expr.ty, line),
            Source::New(class, arguments) => self.call(Op::New(*class), None, arguments, &expr.ty, line),
            Source::CallThrough { target, method, arguments } => {
                self.call(Op::CallThrough(*method), Some(target), arguments, &expr.ty, line)
            }
            Source::Change { place, change, arguments } => ExprKind::Apply(
                Op::Change(*change),
                self.place_and_arguments(place, &arguments.iter().collect::<Vec<_>>()),
            ),
            Source::Await { target, method, arguments } => self.awaited(target, *method, arguments, &expr.ty, line),
            Source::Inout(_) | Source::Error(_) => unreachable!("refused by the checks"),
        }
    }

    fn apply<'e>(&mut self, op: Op, operands: impl IntoIterator<Item = &'e source::Expr>) -> ExprKind {
        ExprKind::Apply(op, self.operands(operands, Disturbance::None))
    }

    /// Lowers operands so that each keeps the value that it had in its turn, whatever the later ones do.
    pub fn operands<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e source::Expr>,
        then: Disturbance,
    ) -> Vec<Expr> {
        let operands: Vec<_> = operands.into_iter().collect();
        let after = self.context.disturbances_after(&operands, then);
        operands.into_iter().zip(after).map(|(operand, after)| self.operand(operand, after)).collect()
    }

    /// Lowers one operand, given what may happen before it is used.
    pub fn operand(&mut self, operand: &source::Expr, after: Disturbance) -> Expr {
        if after == Disturbance::None {
            return self.expr(operand);
        }
        let value = self.whole_expr(operand);
        // Even a literal is saved across a suspension, so that the saved form follows from the source alone.
        if after < Disturbance::Suspends && self.is_settled(&value) {
            return value;
        }
        if after < Disturbance::Suspends && self.is_borrowable(&value) {
            let var = self.fresh("operand", value.ty.clone(), Holds::Value);
            self.borrow(var, value);
            self.pending.push(var);
            return self.var(var);
        }
        self.keep("operand", value)
    }

    /// Evaluates a value now, and saves it at every resume point until it is released.
    pub fn keep(&mut self, purpose: &str, value: Expr) -> Expr {
        let var = self.temporary(purpose, value);
        self.pending.push(var);
        self.take(var)
    }

    /// Whether no later code can change what an expression gives.
    pub fn is_settled(&self, value: &Expr) -> bool {
        match value.kind {
            ExprKind::Literal(_) | ExprKind::Blank | ExprKind::Constant(_) | ExprKind::Previous => true,
            ExprKind::Take(_) => true,
            ExprKind::Var(var) => self.code.vars[var].is_constant(),
            _ => false,
        }
    }

    fn wide_literal(&mut self, elements: &[source::Expr], ty: &Type, line: u32) -> ExprKind {
        let array = self.mutable_temporary("elements", Expr::new(ExprKind::Blank, ty.clone(), line));
        for chunk in elements.chunks(WIDEST_LITERAL) {
            let (stmts, ()) = self.nested(|this| {
                let operands = [vec![this.var(array)], this.operands(chunk, Disturbance::None)].concat();
                this.out.push(Stmt::perform(Op::ContinueLiteral, operands, line));
            });
            self.out.push(Stmt::Apart(stmts));
        }
        ExprKind::Take(array)
    }

    fn short_circuit(&mut self, op: Op, left: &source::Expr, right: &source::Expr) -> ExprKind {
        if self.context.disturbance(Node::Expr(right)) == Disturbance::None {
            return self.apply(op, [left, right]);
        }
        let left = self.whole_expr(left);
        let result = self.mutable_temporary("result", left);
        let undecided = if op == Op::And { self.var(result) } else { self.var(result).negated() };
        let decide = self.branch(result, right);
        self.out.push(Stmt::when(undecided, decide));
        ExprKind::Take(result)
    }

    fn conditional(&mut self, condition: &source::Expr, yes: &source::Expr, no: &source::Expr, ty: &Type) -> ExprKind {
        if [yes, no].iter().all(|branch| self.context.disturbance(Node::Expr(branch)) == Disturbance::None) {
            return self.apply(Op::Conditional, [condition, yes, no]);
        }
        let result = self.mutable_temporary("result", Expr::new(ExprKind::Blank, ty.clone(), 0));
        let condition = self.condition(condition);
        let (yes, no) = (self.branch(result, yes), self.branch(result, no));
        self.out.push(Stmt::If(vec![(condition, yes)], no));
        ExprKind::Take(result)
    }

    fn branch(&mut self, result: VarId, value: &source::Expr) -> Vec<Stmt> {
        let (stmts, ()) = self.nested(|this| {
            let value = this.whole_expr(value);
            this.set(result, value);
        });
        stmts
    }
}

fn same_variable(left: &source::Expr, right: &source::Expr) -> bool {
    matches!(left.kind, Source::Local(_) | Source::OwnField(_))
        && matches!(right.kind, Source::Local(_) | Source::OwnField(_))
        && left.place_root() == right.place_root()
}
