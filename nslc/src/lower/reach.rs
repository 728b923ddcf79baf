//! Spares most of the work of a length that is only needed when it is short.
//!
//! Games measure many distances just to find that they are too long. If all that code does with a length is to compare it
//! with some bounds, unless it has turned out to be within one, then any length beyond the greatest bound does as well as the
//! exact one. A glance at the components finds most of those.
//!
//! ```text
//! const float apart = dist(a, b);         let apart = (a - b).length_up_to(RANGE);
//! if apart > RANGE { continue; }          if apart > RANGE { continue; }
//! push(1 / apart);                        push(1 / apart);
//! ```

use la_arena::Arena;

use super::ir::{Code, Expr, ExprKind, Op, Stmt, Var, VarId};
use crate::program::{BinaryOp, Builtin, Conversion, Type, UnaryOp};

/// It comes after the resume tests, so that it knows which variables are saved.
pub(super) fn limit_lengths(code: &mut Code) {
    block(&mut code.body, &code.vars);
}

fn block(mut stmts: &mut [Stmt], vars: &Arena<Var>) {
    while let Some(stmt) = stmts.split_off_first_mut() {
        if let Stmt::Let(var, value) = stmt
            && let Some(measure) = Measure::of(value)
            && vars[*var].is_constant()
            && !vars[*var].hoisted
        {
            let mut uses = Uses { var: *var, measure, vars, is_adjacent: false, bounds: Vec::new(), need_exact: false };
            uses.is_adjacent = matches!(stmts.first(), Some(Stmt::If(..)));
            uses.block(stmts);
            let greater = |a, b| Expr::apply(Op::Builtin(Builtin::Max), [a, b], Type::Float, value.line);
            if let Some(bound) = uses.bounds.into_iter().reduce(greater).filter(|_| !uses.need_exact) {
                limit(value, measure, bound);
            }
        }
        let (exprs, blocks) = stmt.parts_mut();
        exprs.into_iter().for_each(comparisons);
        blocks.into_iter().for_each(|stmts| block(stmts, vars));
    }
}

/// Limits the lengths that are compared at once.
fn comparisons(expr: &mut Expr) {
    if let ExprKind::Apply(Op::Binary(operator), operands) = &mut expr.kind
        && is_within_if(*operator).is_some()
    {
        for (length, bound) in [(0, 1), (1, 0)] {
            if let Some(measure) = Measure::of(&operands[length]).filter(|it| it.accepts(&operands[bound], &|_| true)) {
                let bound = operands[bound].clone();
                limit(&mut operands[length], measure, bound);
            }
        }
    }
    expr.parts_mut().into_iter().for_each(comparisons);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Measure {
    Length,
    Square,
}

impl Measure {
    fn of(expr: &Expr) -> Option<Measure> {
        match &expr.kind {
            ExprKind::Apply(Op::Builtin(Builtin::Len | Builtin::Dist), _) if expr.ty == Type::Float => {
                Some(Measure::Length)
            }
            ExprKind::Apply(Op::Builtin(Builtin::LenSq), _) => Some(Measure::Square),
            _ => None,
        }
    }

    /// Whether a bound can be evaluated once more, given which variables and fields can. That of a square has to be
    /// constant, since its root is taken.
    fn accepts(self, bound: &Expr, is_steady: &impl Fn(&ExprKind) -> bool) -> bool {
        match &bound.kind {
            ExprKind::Literal(_) | ExprKind::Constant(_) => true,
            kind @ (ExprKind::Var(_) | ExprKind::OwnField(_)) => self == Measure::Length && is_steady(kind),
            ExprKind::Apply(Op::Part(_) | Op::Square | Op::Convert(Conversion::IntToFloat), operands)
            | ExprKind::Apply(Op::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply), operands) => {
                operands.iter().all(|operand| self.accepts(operand, is_steady))
            }
            _ => false,
        }
    }
}

fn limit(length: &mut Expr, measure: Measure, bound: Expr) {
    let ExprKind::Apply(op, operands) = &mut length.kind else { unreachable!("a length is an operation") };
    if *op == Op::Builtin(Builtin::Dist) {
        let ty = operands[0].ty.clone();
        *operands = vec![Expr::apply(Op::Binary(BinaryOp::Subtract), std::mem::take(operands), ty, length.line)];
    }
    operands.push(bound);
    *op = if measure == Measure::Length { Op::LengthUpTo } else { Op::SquareUpTo };
}

/// The outcome of `length operator bound` which shows that the length is within the bound.
fn is_within_if(operator: BinaryOp) -> Option<bool> {
    match operator {
        BinaryOp::Less | BinaryOp::LessOrEqual => Some(true),
        BinaryOp::Greater | BinaryOp::GreaterOrEqual => Some(false),
        _ => None,
    }
}

/// Follows the code that can run while a variable's length is beyond all its bounds.
struct Uses<'a> {
    var: VarId,
    measure: Measure,
    vars: &'a Arena<Var>,
    /// Whether nothing can have changed since the variable was declared.
    is_adjacent: bool,
    bounds: Vec<Expr>,
    need_exact: bool,
}

impl Uses<'_> {
    /// Says whether the code can reach its end.
    fn block(&mut self, stmts: &mut [Stmt]) -> bool {
        stmts.iter_mut().all(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &mut Stmt) -> bool {
        let Stmt::If(arms, otherwise) = stmt else {
            let leaves = matches!(stmt, Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_) | Stmt::Raise(..));
            let (exprs, blocks) = stmt.parts_mut();
            exprs.into_iter().for_each(|expr| _ = self.expr(expr));
            blocks.into_iter().for_each(|stmts| _ = self.block(stmts));
            return !leaves && !self.need_exact;
        };
        let mut goes_on = false;
        for (condition, body) in arms {
            let outcome = self.expr(condition);
            self.is_adjacent = false;
            goes_on |= outcome != Some(false) && self.block(body);
            if outcome == Some(true) {
                return goes_on;
            }
        }
        goes_on | self.block(otherwise)
    }

    /// Gives the value of a condition, if that is certain.
    fn expr(&mut self, expr: &mut Expr) -> Option<bool> {
        match &mut expr.kind {
            ExprKind::Var(var) | ExprKind::Take(var) => self.need_exact |= *var == self.var,
            ExprKind::Apply(Op::Unary(UnaryOp::Not), operands) => return self.expr(&mut operands[0]).map(|it| !it),
            ExprKind::Apply(op @ (Op::And | Op::Or), operands) => {
                let (decisive, left) = (Some(*op == Op::Or), self.expr(&mut operands[0]));
                let right = if left == decisive { left } else { self.expr(&mut operands[1]) };
                return right.filter(|_| right == decisive || right == left);
            }
            ExprKind::Apply(Op::Binary(operator), operands) => {
                if let Some(outcome) = self.comparison(*operator, operands) {
                    return Some(outcome);
                }
            }
            _ => {}
        }
        expr.parts_mut().into_iter().for_each(|part| _ = self.expr(part));
        None
    }

    fn comparison(&mut self, operator: BinaryOp, operands: &[Expr]) -> Option<bool> {
        let side = operands.iter().position(|operand| matches!(operand.kind, ExprKind::Var(var) if var == self.var))?;
        let is_steady = |kind: &ExprKind| match *kind {
            ExprKind::Var(var) => var < self.var && (self.is_adjacent || self.vars[var].is_constant()),
            _ => self.is_adjacent,
        };
        let (is_within_if, bound) = (is_within_if(operator)?, &operands[1 - side]);
        self.measure.accepts(bound, &is_steady).then(|| {
            self.bounds.push(bound.clone());
            is_within_if == (side == 1)
        })
    }
}
