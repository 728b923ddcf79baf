//! Lets a constant stand for a value that nothing can change, in place of a copy.
//!
//! A copy of an array or a map counts a reference, and threads that copy the same one take turns at that counter.

use super::builder::Builder;
use super::ir::{Expr, ExprKind, Holds, Op, Stmt, VarId, is_plain};

impl Builder<'_> {
    /// Whether a value is worth borrowing, and stays as it is for the rest of the function's run.
    pub fn is_borrowable(&self, value: &Expr) -> bool {
        !is_plain(&value.ty) && self.is_frozen(value)
    }

    /// Declares a constant for a [borrowable](Builder::is_borrowable) value. Where a resume point needs the constant, it
    /// becomes a copy after all.
    pub fn borrow(&mut self, var: VarId, value: Expr) {
        self.code.vars[var].holds = Holds::Borrowed;
        self.out.push(Stmt::Let(var, value));
    }

    fn is_frozen(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Constant(_) | ExprKind::Apply(Op::ReadField(_), _) => true,
            ExprKind::Var(var) => self.code.vars[*var].holds == Holds::Borrowed,
            ExprKind::Apply(Op::Part(_) | Op::Index, operands) => self.is_frozen(&operands[0]),
            _ => false,
        }
    }
}
